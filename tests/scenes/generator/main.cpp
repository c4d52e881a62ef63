// generate-scenes FOLDER: writes the large test scenes as .luscene.json files.

#include <cstdio>

#include <glm/ext/vector_uint4.hpp>

#include "large_scenes.h"
#include "ludus/core/file.h"
#include "ludus/core/json_writer.h"
#include "ludus/core/result.h"

namespace ludus::test {
namespace {

constexpr auto kOneLine = JsonWriter::Layout::OneLine;

void write_material(JsonWriter& json, const QuadObject& object) {
    json.member("name", object.name);
    json.member("model", object.finish.lambertian ? "diffuse" : "metallic_roughness");
    json.member("base_color", object.color);
    if (!object.finish.lambertian) {
        json.member("metallic", object.finish.metallic);
        json.member("roughness", object.finish.roughness);
    }
    if (object.emits()) json.key("emission").object([&] { json.member("radiance", object.radiance); }, kOneLine);
}

void write_object(JsonWriter& json, const QuadObject& object) {
    json.member("name", object.name);
    json.member("material", object.name);
    const auto positions = [&] {
        for (const Quad& quad : object.quads) {
            for (const DVec3& corner : quad) json.value(corner);
        }
    };
    const auto polygons = [&] {
        for (unsigned i = 0; i < object.quads.size(); ++i) json.value(4 * i + glm::uvec4(0, 1, 2, 3));
    };
    json.key("positions").array(positions, kOneLine);
    json.key("polygons").array(polygons, kOneLine);
}

void write_scene(const std::filesystem::path& path, const QuadScene& scene) {
    JsonWriter json;
    json.object([&] {
        json.member("format", "ludus.scene");
        json.member("version", 1);
        json.member("name", scene.name);
        json.key("camera").object([&] {
            json.member("eye", scene.eye);
            json.member("target", scene.target);
            json.member("up", DVec3(0, 1, 0));
            json.member("vertical_fov_degrees", scene.vertical_fov_degrees);
        });
        json.key("materials").array([&] {
            for (const QuadObject& object : scene.objects) json.object([&] { write_material(json, object); }, kOneLine);
        });
        json.key("objects").array([&] {
            for (const QuadObject& object : scene.objects) json.object([&] { write_object(json, object); });
        });
    });
    create_directories(path.parent_path());
    write_file(path, bytes_of(json.text()));
}

void write_scenes(const std::filesystem::path& folder) {
    write_scene(folder / "many_lights/emitter-field-diffuse.luscene.json",
                emitter_field({.lambertian = false, .metallic = 0, .roughness = 0.8}));
    write_scene(folder / "many_lights/emitter-field-specular.luscene.json",
                emitter_field({.lambertian = false, .metallic = 1, .roughness = 0.2}));
    write_scene(folder / "line_sampling/large-line-grid.luscene.json", large_line_grid());
}

}  // namespace
}  // namespace ludus::test

int main(int argc, char** argv) {
    if (argc != 2) {
        std::fputs("usage: generate-scenes FOLDER\n", stderr);
        return 2;
    }
    const auto written = ludus::guarded([&] { ludus::test::write_scenes(argv[1]); });
    if (!written) std::fputs((to_string(written.error()) + '\n').c_str(), stderr);
    return written ? 0 : 1;
}
