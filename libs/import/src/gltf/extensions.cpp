#include "gltf/extensions.h"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

namespace ludus::gltf {
namespace {

constexpr auto kRead = std::to_array<std::string_view>({
    "EXT_mesh_gpu_instancing",    "EXT_meshopt_compression",
    "EXT_texture_webp",           "KHR_draco_mesh_compression",
    "KHR_lights_punctual",        "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",    "KHR_materials_emissive_strength",
    "KHR_materials_ior",          "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",        "KHR_materials_specular",
    "KHR_materials_transmission", "KHR_materials_unlit",
    "KHR_materials_volume",       "KHR_mesh_quantization",
    "KHR_meshopt_compression",    "KHR_node_visibility",
    "KHR_texture_transform",
});

struct Fallback {
    std::string_view name_part;
    std::string_view consequence;
};

/// Extensions are named VENDOR_scope_feature. These scopes leave the geometry as it is. The first match counts.
constexpr auto kFallbacks = std::to_array<Fallback>({
    {"KHR_materials_variants", "each primitive keeps its default material"},
    {"KHR_materials_iridescence", "surfaces have no thin film"},
    {"KHR_materials_dispersion", "all colours are refracted alike"},
    {"KHR_materials_diffuse_transmission", "that light is reflected instead"},
    {"_material", "materials keep their other properties"},
    {"_technique", "materials keep their other properties"},
    {"_texture", "textures use their PNG or JPEG image, or a plain value"},
    {"_light", "its lights are left out"},
    {"_animation", "what it animates stays at rest"},
    {"_interactivity", "the scene is shown at rest"},
    {"_physics", "the scene is shown at rest"},
    {"_audio", "its sounds are left out"},
    {"_xmp", "its metadata is left out"},
    {"_node_hoverability", "the scene is shown at rest"},
    {"_node_selectability", "the scene is shown at rest"},
});

void collect_used(JsonValue object, std::set<std::string_view>& names) {
    const OptionalJson extensions = object.type() == JsonType::Object ? member(object, "extensions") : std::nullopt;
    if (!extensions || extensions->type() != JsonType::Object) return;
    for (const JsonMember& used : extensions->members()) names.insert(used.name);
}

}  // namespace

void check_extensions(const Document& document) {
    std::set<std::string_view> required;
    for (const JsonValue name : list(document.root, "extensionsRequired")) required.insert(name.string());
    std::set<std::string_view> used = required;
    for (const JsonValue name : list(document.root, "extensionsUsed")) used.insert(name.string());
    collect_used(document.root, used);
    for (const Table* table : {&document.materials, &document.nodes, &document.scenes, &document.textures}) {
        for (Index i = 0; i < table->size(); ++i) collect_used((*table)[i], used);
    }
    for (const std::string_view name : used) {
        if (std::ranges::contains(kRead, name)) continue;
        const auto* fallback =
            std::ranges::find_if(kFallbacks, [&](const Fallback& f) { return name.contains(f.name_part); });
        if (fallback == kFallbacks.end() && required.contains(name)) {
            fail(
                code::kExtensionRequired, document.origin,
                fmt::format("the file requires {}, which Ludus does not read; export it without that extension", name));
        }
        document.warn(code::kExtensionIgnored,
                      fmt::format("{} is not read: {}", name,
                                  fallback == kFallbacks.end() ? "its data is left out" : fallback->consequence));
    }
}

}  // namespace ludus::gltf
