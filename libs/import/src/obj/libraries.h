#pragma once

#include "obj/model.h"
#include "obj/mtl.h"
#include "reader.h"

namespace ludus::obj {

/// For each of the model's materials, its definition, or nothing if no library has one, which is reported.
[[nodiscard]] std::vector<std::optional<MtlMaterial>> find_materials(const ImportJob& job, const Model& model);

}  // namespace ludus::obj
