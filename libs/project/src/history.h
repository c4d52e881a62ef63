#pragma once

#include <filesystem>

#include "ludus/core/array.h"

namespace ludus::project {

/// Keeps the text that a save is about to replace. The caller holds the lock of the World's folder.
void remember_save(const std::filesystem::path& world, ByteSpan replaced);

}  // namespace ludus::project
