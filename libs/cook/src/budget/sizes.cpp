// Bytes go to geometry first, then to the sky, then to textures. Sizes follow from the images' headers alone.

#include <algorithm>
#include <queue>

#include <fmt/format.h>

#include "budget/layers.h"
#include "budget/stages.h"
#include "ludus/image/resample.h"
#include "ludus/scene/bundle_layout.h"
#include "stages/stages.h"

namespace ludus::budget {
namespace {

// An array may get a section of its own and end the one that small arrays share, each with its padding.
constexpr std::uint64_t kArrayOverhead = 2 * (layout::kSectionAlignment + sizeof(layout::Section));
constexpr std::uint64_t kArraysPerMesh = 7;
constexpr std::uint64_t kTableCount = 14;

using MapList = std::vector<Map*>;

// The hierarchy goes, since no placement is left to hang on it, and with it all the text that nothing refers to.
void drop_hierarchy(ir::Scene& scene) {
    scene.nodes.clear();
    const std::string old = std::exchange(scene.strings, {});
    const auto keep = [&](auto&... texts) {
        ((texts = scene.add_text(std::string_view(old).substr(texts.offset, texts.size))), ...);
    };
    keep(scene.info.name, scene.info.description, scene.info.extras);
    for (Material& material : scene.materials) keep(material.name, material.source_model, material.extras);
    const auto keep_unparented = [&](auto& rows) {
        for (auto& row : rows) {
            keep(row.name);
            row.node = kNone;
        }
    };
    keep_unparented(scene.lights);
    keep_unparented(scene.cameras);
}

/// No fewer than the bundle's bytes, less its vertices, triangles and pixels.
std::uint64_t table_bytes(const Plan& plan) {
    const ir::Scene& scene = plan.job.scene;
    std::uint64_t bytes = layout::kFirstSection + kTableCount * kArrayOverhead + sizeof(SceneInfo) +
                          scene.strings.size() + bytes_of(scene.materials).size() + bytes_of(scene.textures).size() +
                          bytes_of(scene.lights).size() + bytes_of(scene.cameras).size();
    bytes += scene.materials.size() *
             (sizeof(MeshInfo) + sizeof(Part) + sizeof(Object) + sizeof(Placement) + kArraysPerMesh * kArrayOverhead);
    for (const Map& map : plan.maps) bytes += sizeof(ImageInfo) + sizeof(ImageLevel) + map.name.size() + kArrayOverhead;
    return bytes;
}

/// A generous guess at the report's size, which is not known until it tells of this plan.
std::uint64_t report_bytes(const Plan& plan) {
    constexpr std::uint64_t kFixed = 8 << 10U;
    constexpr std::uint64_t kPerRow = 160;  // An input, a diagnostic or a texture, without its names and message.
    constexpr std::uint64_t kRowsPerSlot = 8;
    constexpr std::uint64_t kRowsPerMap = 4;
    const ir::Scene& scene = plan.job.scene;
    std::uint64_t bytes = kFixed;
    const auto add = [&](std::uint64_t rows, std::string_view text) { bytes += rows * (kPerRow + text.size()); };
    for (const Diagnostic& entry : plan.job.log.entries()) add(1, entry.message + entry.location.file);
    for (const ir::Image& image : scene.images) add(1, image.name);
    for (const Map& map : plan.maps) add(kRowsPerMap, map.name);
    std::string_view last_file;
    for (const ir::Mesh& mesh : scene.meshes) {
        if (std::exchange(last_file, mesh.origin.file) != mesh.origin.file) add(1, mesh.origin.file);
    }
    for (const BudgetSlot& slot : plan.report.slots) {
        add(kRowsPerSlot, slot.name);
        for (const std::string& name : slot.merged) add(1, name);
        for (const Location& shape : slot.shapes) add(1, shape.file);
    }
    return bytes;
}

std::uint64_t total_bytes(const MapList& maps) {
    std::uint64_t bytes = 0;
    for (const Map* map : maps) bytes += map->shape.bytes();
    return bytes;
}

/// What the maps take once each is a single texel.
std::uint64_t least_bytes(const MapList& maps) {
    std::uint64_t bytes = 0;
    for (const Map* map : maps) bytes += map->shape.format.pixel_bytes();
    return bytes;
}

std::uint64_t longest_side(const Map& map) { return std::max(map.shape.width, map.shape.height); }

void halve_for(Map& map, std::uint64_t Budget::* limit) {
    map.shape = halved(map.shape);
    map.halved_for = limit_of(limit).option;
}

void halve_oversized(Map& map, const Budget& limits) {
    while (longest_side(map) > limits.texture_side) halve_for(map, &Budget::texture_side);
    while (map.sky == kNone && map.shape.bytes() > limits.bytes_per_texture && longest_side(map) > 1) {
        halve_for(map, &Budget::bytes_per_texture);
    }
}

/// Of equally large maps the last goes first, since those were placed in the order of their worth.
void halve_largest(const MapList& maps, std::uint64_t room, std::uint64_t Budget::* limit) {
    std::priority_queue<std::pair<std::uint64_t, std::size_t>> largest;
    for (std::size_t i = 0; i < maps.size(); ++i) largest.emplace(maps[i]->shape.bytes(), i);
    for (std::uint64_t total = total_bytes(maps); total > room && !largest.empty();) {
        const auto [bytes, i] = largest.top();
        largest.pop();
        if (longest_side(*maps[i]) == 1) continue;
        halve_for(*maps[i], limit);
        total -= bytes - maps[i]->shape.bytes();
        largest.emplace(maps[i]->shape.bytes(), i);
    }
}

void report_losses(const CookJob& job, const Map& map) {
    const std::vector<Index> images = images_of({&map.rgb, &map.blue, &map.alpha});
    if (map.shape != map.unhalved && (map.sky != kNone || !images.empty())) {
        job.log.warn(code::kTextureDownscaled, job.entry,
                     fmt::format("'{}' was halved from {}x{} to {}x{} to fit {}", map.name, map.unhalved.width,
                                 map.unhalved.height, map.shape.width, map.shape.height, map.halved_for));
    }
    for (const Index index : images) {
        const ImageShape& source = job.images[index].shape;
        const Location file{job.scene.images[index].name};
        if (source.width > map.unhalved.width || source.height > map.unhalved.height) {
            job.log.warn(code::kTextureDownscaled, file,
                         "the image takes the smaller size of the colour or normal map that it is packed with");
        }
        if (source.format.type != SampleType::U8) {
            job.log.warn(code::kTextureApproximated, file, "the image's samples are rounded to 8 bits");
        }
    }
}

}  // namespace

void plan_sizes(Plan& plan) {
    const Budget& limits = plan.limits();
    drop_hierarchy(plan.job.scene);
    drop_unused_textures(plan.job);
    MapList skies;
    MapList textures;
    for (Map& map : plan.maps) {
        (map.sky == kNone ? textures : skies).push_back(&map);
        halve_oversized(map, limits);
    }
    halve_largest(textures, limits.texture_bytes, &Budget::texture_bytes);

    const std::uint64_t fixed = plan.report.geometry_bytes + table_bytes(plan);
    const std::uint64_t beside = report_bytes(plan) + plan.licence_bytes;
    const auto admit_bundle = [&](std::uint64_t pixels) {
        constexpr std::string_view kWhat = "the scene's whole geometry, flattened, with its smallest textures";
        plan.admit(&Budget::bundle_bytes, fixed + pixels, kWhat);
        plan.admit(&Budget::closure_bytes, fixed + pixels + beside, kWhat);
    };
    admit_bundle(least_bytes(skies) + least_bytes(textures));

    const std::uint64_t room = std::min(limits.bundle_bytes, limits.closure_bytes - beside) - fixed;
    const auto tightest = room + fixed == limits.bundle_bytes ? &Budget::bundle_bytes : &Budget::closure_bytes;
    // One sky could otherwise leave every texture a single texel.
    const std::uint64_t kept_for_textures = std::max(least_bytes(textures), std::min(total_bytes(textures), room / 2));
    halve_largest(skies, room - kept_for_textures, tightest);
    halve_largest(textures, room - total_bytes(skies), tightest);

    admit_bundle(total_bytes(skies) + total_bytes(textures));
    plan.admit(&Budget::texture_bytes, total_bytes(textures), "textures of one texel each");
    for (const Map& map : plan.maps) {
        plan.admit(&Budget::texture_side, longest_side(map), "a texture's side");
        if (map.sky == kNone) plan.admit(&Budget::bytes_per_texture, map.shape.bytes(), "a texture of one texel");
        report_losses(plan.job, map);
    }
}

}  // namespace ludus::budget
