#pragma once

// What the report and `inspect` both say of a cooked scene.

#include <string>

#include "ludus/cook/report.h"
#include "ludus/core/json_writer.h"
#include "ludus/scene/animation/rig.h"

namespace ludus {

/// Writes members, into an object that the caller opens.
void describe(JsonWriter& json, const SceneCounts& counts);
void describe(JsonWriter& json, const SceneTables& tables, const ImageInfo& image);
void describe(JsonWriter& json, const SceneTables& tables, const Light& light);
void describe(JsonWriter& json, const SceneTables& tables, const Material& material);
void describe(JsonWriter& json, const SceneTables& tables, const Camera& camera);
void describe(JsonWriter& json, const SceneTables& tables, const animation::Skin& skin);
void describe(JsonWriter& json, const SceneTables& tables, const animation::Clip& clip);

/// Writes the start view as the member "camera".
void describe_start_view(JsonWriter& json, const SceneTables& tables);

/// Writes an array with one line for each row.
template <class Rows>
void describe_rows(JsonWriter& json, const SceneTables& tables, const Rows& rows) {
    json.array([&] {
        for (const auto& row : rows) json.object([&] { describe(json, tables, row); }, JsonWriter::Layout::OneLine);
    });
}

/// `tables` is null for a cook that failed.
[[nodiscard]] std::string report_json(const Report& report, const SceneTables* tables);

/// "u8", "u16", "f16" or "f32".
[[nodiscard]] std::string_view to_string(SampleType type);
/// "1,204 triangles, 3 meshes, ...", without the counts that are 0.
[[nodiscard]] std::string to_string(const SceneCounts& counts);
/// "12.5 MiB", or "640 bytes".
[[nodiscard]] std::string size_text(std::uint64_t bytes);

}  // namespace ludus
