#include <algorithm>

#include <fmt/format.h>

#include "budget/budget.h"
#include "output/describe.h"

namespace ludus {

std::string BudgetLimit::text(std::uint64_t value) const {
    return is_bytes ? size_text(value) : fmt::to_string(fmt::group_digits(value));
}

std::string_view to_string(SlotKind kind) {
    constexpr std::array<std::string_view, 3> kNames{"surface", "required_emitter", "decorative_emitter"};
    return kNames.at(std::to_underlying(kind));
}

std::string_view to_string(TextureKind kind) {
    constexpr std::array<std::string_view, 3> kNames{"color", "surface", "environment"};
    return kNames.at(std::to_underlying(kind));
}

namespace budget {
namespace {

constexpr auto kOneLine = JsonWriter::Layout::OneLine;

void write_row(JsonWriter& json, const Location& shape) {
    json.member("file", shape.file);
    json.member("line", shape.line);
}

void write_row(JsonWriter& json, const BudgetTexture& texture) {
    json.member("name", texture.name);
    json.member("kind", to_string(texture.kind));
    json.member("source_width", texture.source_width);
    json.member("source_height", texture.source_height);
    json.member("width", texture.width);
    json.member("height", texture.height);
    json.member("bytes", texture.bytes);
}

void write_row(JsonWriter& json, const BudgetSlot& slot);

template <class Row>
void write_rows(JsonWriter& json, std::string_view key, const std::vector<Row>& rows) {
    json.key(key).array([&] {
        for (const Row& row : rows) json.object([&] { write_row(json, row); }, kOneLine);
    });
}

void write_row(JsonWriter& json, const BudgetSlot& slot) {
    json.member("name", slot.name);
    json.member("kind", to_string(slot.kind));
    json.member("area", static_cast<float>(slot.area));
    json.member("placements", slot.placements);
    json.member("triangles", slot.triangles);
    json.member("vertices", slot.vertices);
    json.member("bytes", slot.bytes);
    json.member("alpha_masked", slot.alpha_masked);
    if (slot.base_texture != kNone) json.member("base_texture", slot.base_texture);
    if (slot.surface_texture != kNone) json.member("surface_texture", slot.surface_texture);
    if (slot.emission_texture != kNone) json.member("emission_texture", slot.emission_texture);
    json.key("merged").array([&] {
        for (const std::string& name : slot.merged) json.value(name);
    });
    if (!slot.shapes.empty()) write_rows(json, "shapes", slot.shapes);
}

}  // namespace

void describe(JsonWriter& json, const BudgetReport& report) {
    json.key("limits").object([&] {
        for (const BudgetLimit& limit : kBudgetLimits) {
            json.key(limit.name)
                .object(
                    [&] {
                        json.member("used", report.used.*limit.amount);
                        json.member("limit", report.limits.*limit.amount);
                    },
                    kOneLine);
        }
    });
    json.member("geometry_bytes", report.geometry_bytes);
    write_rows(json, "slots", report.slots);
    write_rows(json, "textures", report.textures);
}

std::string summarize(const BudgetReport& report) {
    const auto& [limits, used] = std::tie(report.limits, report.used);
    return fmt::format("budget: {} of {} slots, {} of {} textures in {} of {}, {} of {} in all", report.slots.size(),
                       std::min({limits.meshes, limits.materials, limits.objects}), used.textures, limits.textures,
                       size_text(used.texture_bytes), size_text(limits.texture_bytes), size_text(used.bundle_bytes),
                       size_text(limits.bundle_bytes));
}

}  // namespace budget
}  // namespace ludus
