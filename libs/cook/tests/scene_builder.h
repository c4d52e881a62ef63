#pragma once

#include "ludus/cook/cook.h"
#include "ludus/image/encode.h"

namespace ludus {

inline Bytes png(std::uint16_t channels, const std::vector<std::uint8_t>& row) {
    const auto width = static_cast<std::uint32_t>(row.size() / channels);
    return unwrap(encode_png({{width, 1, {SampleType::U8, channels}}, bytes_of(row)}));
}

inline Bytes grey_pfm(std::uint32_t width, const std::vector<float>& samples) {
    const auto height = static_cast<std::uint32_t>(samples.size() / width);
    return unwrap(encode_pfm({{width, height, {SampleType::F32, 1}}, bytes_of(samples)}));
}

/// Builds a scene in which each material has a triangle of its own.
struct Builder {
    ir::Scene scene;

    Index add(const Material& material, const Affine& to_world = Affine(1)) {
        const Index mesh = ir::append(scene.meshes, {.triangles = {{0, 1, 2}},
                                                     .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                                                     .uv0 = {{0, 0}, {1, 0}, {0, 1}}});
        const Part part{mesh, ir::append(scene.materials, material)};
        scene.placements.push_back({to_world, scene.add_object("", {&part, 1})});
        return part.material;
    }
    Index image(Bytes file) {
        const std::string name = "image" + std::to_string(scene.images.size());
        return scene.add_image({name, memory_source(name, std::move(file))});
    }
    Index texture(Bytes file, TextureNode node = {}) {
        node.op = TextureOp::Image;
        node.image = image(std::move(file));
        return scene.add_texture(node);
    }
    Index sky(Index sky_image, SkyMapping mapping) {
        return ir::append(
            scene.lights,
            {.kind = LightKind::Environment, .mapping = mapping, .intensity = Vec3(1), .image = sky_image});
    }
    CookedScene cook(const CookOptions& options = {}) {
        CookedScene cooked = unwrap(cook_to_memory(std::move(scene), options));
        OutputFile copy = OutputFile::in_memory("copy");
        copy.append(cooked.bundle.bytes());
        unwrap(Bundle::open(copy.read_back(), BundleCheck::Full));
        return cooked;
    }
};

}  // namespace ludus
