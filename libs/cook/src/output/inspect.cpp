#include "ludus/cook/inspect.h"

#include <fmt/format.h>

#include "expression.h"
#include "ludus/scene/animation/rig.h"
#include "ludus/scene/bundle_layout.h"
#include "output/describe.h"
#include "stages/tables.h"

namespace ludus {
namespace {

constexpr std::size_t kListedRows = 12;

std::string text_of(const DVec3& vector) {
    return fmt::format("({:.6g}, {:.6g}, {:.6g})", vector.x, vector.y, vector.z);
}

std::string label(const SceneTables& tables, StringRef name) {
    return fmt::format("{:<28}", name.size == 0 ? "(unnamed)" : printable(tables.text(name)));
}

std::string line_of(const SceneTables& tables, const Camera& camera) {
    return fmt::format("{} from {} to {}, {}", label(tables, camera.name), text_of(camera.eye), text_of(camera.target),
                       camera.projection == Projection::Orthographic
                           ? fmt::format("orthographic, {:.4g} high", camera.orthographic_height)
                           : fmt::format("{:.4g} degrees high", camera.vertical_fov_degrees));
}

std::string line_of(const SceneTables& tables, const Light& light) {
    std::string line =
        fmt::format("{} {} {}", label(tables, light.name), to_string(light.kind), text_of(light.intensity));
    if (light.kind == LightKind::Luminaire) line += fmt::format(", {:g} m across", 2 * light.half_extent);
    if (light.image != kNone) line += " x " + printable(tables.text(tables.images[light.image].source));
    return line;
}

std::string line_of(const SceneTables& tables, const Material& material) {
    std::string line = fmt::format("{} {} {}", label(tables, material.name), to_string(material.model),
                                   text_of(constant_part(tables.textures, material.base_color)));
    if (const TextureNode* map = first_image(tables.textures, material.base_color.texture)) {
        line += " x " + printable(tables.text(tables.images[map->image].source));
    }
    const Vec3 emission = constant_part(tables.textures, material.emission);
    if (emission != Vec3(0)) line += ", emits " + text_of(emission);
    return line;
}

std::string line_of(const SceneTables& tables, const ImageInfo& image) {
    if (image.level_count == 0) return label(tables, image.source) + " unreadable";
    const ImageLevel& level = tables.image_levels[image.first_level];
    return fmt::format("{} {} x {}, {} x {}", label(tables, image.source), level.width, level.height,
                       image.format.channels, to_string(image.format.type));
}

std::string line_of(const SceneTables& tables, const animation::Clip& clip) {
    return fmt::format("{} {:.4g} s, channels: {}, events: {}", label(tables, clip.name), clip.duration,
                       clip.channels.size(), clip.events.size());
}

std::string line_of(const SceneTables& tables, const animation::Skin& skin) {
    return fmt::format("{} joints: {}", label(tables, skin.name), skin.joints.size());
}

template <class Row>
std::string list(const SceneTables& tables, std::string_view title, std::span<const Row> rows) {
    if (rows.empty()) return "";
    std::string text = fmt::format("\n{}\n", title);
    for (const Row& row : rows.first(std::min(rows.size(), kListedRows))) text += "  " + line_of(tables, row) + "\n";
    if (rows.size() > kListedRows)
        text += fmt::format("  and {} more, which --json lists\n", rows.size() - kListedRows);
    return text;
}

}  // namespace

std::string inspect_as_text(const Bundle& bundle) {
    const SceneTables& tables = bundle.tables();
    const animation::Rig rig = animation::rig_of(bundle);
    return fmt::format("Bundle of version {}, {}, digest {}\n  {}\n  from {} to {}\n", layout::kVersion,
                       size_text(bundle.bytes().size()), to_string(bundle.digest()), to_string(count(tables)),
                       text_of(tables.info.bounds.lower), text_of(tables.info.bounds.upper)) +
           list(tables, tables.info.camera_is_framed != 0 ? "Camera (framed; the source has none)" : "Cameras",
                tables.cameras) +
           list(tables, "Lights", tables.lights) + list(tables, "Materials", tables.materials) +
           list(tables, "Images", tables.images) + list(tables, "Skins", std::span(rig.skins)) +
           list(tables, "Clips", std::span(rig.clips));
}

std::string inspect_as_json(const Bundle& bundle) {
    const SceneTables& tables = bundle.tables();
    JsonWriter json;
    json.object([&] {
        json.member("version", layout::kVersion);
        json.member("bytes", bundle.bytes().size());
        json.member("digest", to_string(bundle.digest()));
        json.member("name", tables.text(tables.info.name));
        json.member("triangles", tables.info.placed_triangles);
        json.key("counts").object([&] { describe(json, count(tables)); });
        json.key("bounds").array(
            [&] {
                json.value(tables.info.bounds.lower);
                json.value(tables.info.bounds.upper);
            },
            JsonWriter::Layout::OneLine);
        describe_start_view(json, tables);
        describe_rows(json.key("cameras"), tables, tables.cameras);
        describe_rows(json.key("lights"), tables, tables.lights);
        describe_rows(json.key("materials"), tables, tables.materials);
        describe_rows(json.key("images"), tables, tables.images);
        const animation::Rig rig = animation::rig_of(bundle);
        describe_rows(json.key("skins"), tables, rig.skins);
        describe_rows(json.key("clips"), tables, rig.clips);
        json.member("morph_weights", rig.weights.size());
    });
    return json.text();
}

}  // namespace ludus
