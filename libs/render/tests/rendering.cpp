#include "rendering.h"

#include <fmt/format.h>

#include "ludus/cook/cook.h"
#include "scratch.h"

namespace ludus::test {

Bundle cook_file(const std::filesystem::path& entry) {
    Progress progress;
    return unwrap(cook_to_memory(entry, {}, progress)).bundle;
}

Bundle cook_text(const std::string& text) { return cook_file(Scratch().write("scene", text)); }

RenderSettings small(std::uint32_t width, std::uint32_t height, std::uint32_t samples) {
    return {.size = glm::uvec2(width, height),
            .samples = samples,
            .filter = transport::PixelFilter::Box,
            .device = Device::Cpu};
}

Picture render(const Bundle& bundle, const RenderSettings& settings) {
    Renderer renderer = unwrap(Renderer::create(bundle, settings));
    unwrap(renderer.run());
    return unwrap(renderer.picture());
}

std::span<const Vec3> pixels_of(const Picture& picture, Layer layer) {
    return picture.layers.at(layer).view().samples<Vec3>();
}

DVec3 mean_of(const Picture& picture) {
    DVec3 sum(0);
    for (const Vec3& pixel : pixels_of(picture)) sum += pixel;
    return sum / static_cast<double>(pixels_of(picture).size());
}

double largest_deviation(const Picture& a, const Picture& b) {
    constexpr std::size_t kBlock = 8;
    const ImageShape& shape = a.color().shape;
    const std::size_t across = shape.width / kBlock;
    std::vector<DVec3> differences(shape.pixel_count() / (kBlock * kBlock), DVec3(0));
    std::vector<DVec3> variances = differences;
    for (std::size_t i = 0; i < shape.pixel_count(); ++i) {
        const std::size_t block = i / shape.width / kBlock * across + i % shape.width / kBlock;
        differences[block] += pixels_of(a)[i] - pixels_of(b)[i];
        // A block without noise may still differ by rounding.
        const Vec3 rounding = pixels_of(a)[i] * 1e-4F + 1e-5F;
        variances[block] += pixels_of(a, Layer::Variance)[i] + pixels_of(b, Layer::Variance)[i] + rounding * rounding;
    }
    double largest = 0;
    for (std::size_t i = 0; i < differences.size(); ++i) {
        for (int c = 0; c < 3; ++c)
            largest = std::max(largest, std::abs(differences[i][c]) / std::sqrt(variances[i][c]));
    }
    return largest;
}

std::string instanced_scene() {
    std::string text = R"(LookAt 0 9 14  0 0 0  0 1 0
        Camera "perspective" "float fov" 45
        WorldBegin
        LightSource "infinite" "rgb L" [0.5 0.5 0.5]
        LightSource "distant" "point3 from" [1 2 1] "rgb L" [2 2 2]
        Shape "trianglemesh" "integer indices" [0 1 2 0 2 3] "point3 P" [-9 0 -9  -9 0 9  9 0 9  9 0 -9]
        ObjectBegin "piece"
          Shape "sphere" "float radius" 0.3
          Material "conductor" "float roughness" 0.2
          Shape "trianglemesh" "point3 P" [-0.5 0 0.4  0.5 0 0.4  0 0.9 0] "float alpha" 0.5
        ObjectEnd
    )";
    for (int i = 0; i < 400; ++i) {
        text += fmt::format(
            "AttributeBegin Translate {} 0.3 {} Rotate {} 0 1 0 Scale {} 1.2 1 ObjectInstance \"piece\" AttributeEnd\n",
            (i % 20 - 10) * 0.8, (i - i % 20 - 200) * 0.04, i * 37, i % 3 == 0 ? -1 : 1);
    }
    return text;
}

std::string gltf_triangle(const std::string& material, int camera_z) {
    return fmt::format(R"({{"asset": {{"version": "2.0"}}, "materials": [{}],
        "buffers": [{{"byteLength": 36, "uri": "data:;base64,AACAvwAAgL8AAAAAAACAPwAAgL8AAAAAAAAAAAAAgD8AAAAA"}}],
        "bufferViews": [{{"buffer": 0, "byteLength": 36}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "material": 0}}]}}],
        "cameras": [{{"type": "perspective", "perspective": {{"yfov": 0.01, "znear": 0.1}}}}],
        "nodes": [{{"mesh": 0}}, {{"camera": 0, "translation": [0, 0, {}], "rotation": [0, {}, 0, {}]}}]}})",
                       material, camera_z, camera_z < 0 ? 1 : 0, camera_z < 0 ? 0 : 1);
}

}  // namespace ludus::test
