// Ludus's own scene source, version 1. docs/scene-source.md defines it.

#include <unordered_map>
#include <unordered_set>

#include <fmt/format.h>

#include "luscene/fields.h"
#include "luscene/geometry.h"
#include "luscene/materials.h"
#include "reader.h"
#include "text/text_source.h"

namespace ludus {
namespace luscene {
namespace {

constexpr std::uint64_t kMaxDocumentBytes = std::uint64_t{16} << 20U;
constexpr std::size_t kMaxMaterials = 256;
constexpr std::size_t kMaxObjects = 4096;
constexpr Range kCameraCoordinate{-1e9, 1e9};
// Below this sine, floats no longer tell the picture's right from the view and the up direction.
constexpr double kMinUpSine = 1e-6;

using MaterialsByName = std::unordered_map<std::string_view, Index>;

JsonDocument parse(const SourcePtr& source) {
    if (source->size() > kMaxDocumentBytes) {
        fail(code::kLimitExceeded, {source->name()},
             fmt::format("a scene source may have at most {} MiB; use glTF for more", kMaxDocumentBytes >> 20U));
    }
    return {as_text(text_source(source)->read_all()), source->name()};
}

// Comes before any other check, since a later version's document may break them all.
void check_version(JsonValue root) {
    const JsonValue format = root.at("format");
    if (format.string() != "ludus.scene") format.refuse(R"(must be "ludus.scene")");
    if (root.members().front().name != "format") format.refuse("must be the first member");
    if (root.at("version").number() != 1) root.at("version").refuse("must be 1, the only version that is known");
}

Camera read_camera(JsonValue source) {
    allow_members(source, {"eye", "target", "up", "vertical_fov_degrees"});
    Camera camera;
    camera.eye = triple_in(source.at("eye"), kCameraCoordinate);
    camera.target = triple_in(source.at("target"), kCameraCoordinate);
    const DVec3 view = camera.target - camera.eye;
    if (length(view) == 0) source.at("target").refuse("must be distinct from eye");

    const DVec3 up = triple_in(source.at("up"), kCameraCoordinate);
    if (length(cross(normalize(view), up)) <= kMinUpSine * length(up)) {
        source.at("up").refuse("must not be zero or parallel to the view direction");
    }
    camera.up = normalize(up);

    const JsonValue fov = source.at("vertical_fov_degrees");
    camera.vertical_fov_degrees = fov.number();
    if (fov.number() <= 0 || fov.number() >= 180) fov.refuse("must be in (0, 180)");
    return camera;
}

MaterialsByName read_materials(JsonValue list, ir::Scene& scene) {
    MaterialsByName materials;
    for (const JsonValue source : list_of(list, 1, kMaxMaterials, "materials")) {
        const Index material = add_material(source, scene);
        const JsonValue name = source.at("name");
        if (!materials.try_emplace(name.string(), material).second) {
            name.refuse(fmt::format(R"(must be unique, but an earlier material is "{}" too)", name.string()));
        }
    }
    return materials;
}

Index find_material(JsonValue reference, const MaterialsByName& materials) {
    const auto found = materials.find(name_of(reference));
    if (found == materials.end()) {
        reference.refuse(fmt::format(R"(must name a declared material, and none is "{}")", reference.string()));
    }
    return found->second;
}

void place(std::string_view name, ObjectGeometry geometry, Index material, ir::Scene& scene) {
    Affine to_world(1);
    to_world[3] = geometry.origin;
    const Part part{ir::append(scene.meshes, std::move(geometry.mesh)), material};
    const Index object = scene.add_object(name, {&part, 1});
    scene.placements.push_back({to_world, object, ir::append(scene.nodes, {to_world, scene.objects[object].name})});
}

void read_objects(JsonValue list, const MaterialsByName& materials, const ImportJob& job) {
    const std::vector<JsonValue> objects = list_of(list, 1, kMaxObjects, "objects");
    job.progress.begin("reading objects", objects.size());
    std::unordered_set<std::string_view> names;
    Totals totals;
    for (const JsonValue source : objects) {
        allow_members(source, {"name", "material", "positions", "polygons"});
        const std::string_view name = name_of(source.at("name"));
        if (!names.insert(name).second) {
            source.at("name").refuse(fmt::format(R"(must be unique, but an earlier object is "{}" too)", name));
        }
        const Index material = find_material(source.at("material"), materials);
        ObjectGeometry geometry = read_geometry(source, totals);
        geometry.mesh.name = name;
        geometry.mesh.origin = {job.files.entry()->name()};
        place(name, std::move(geometry), material, job.scene);
        job.progress.advance(1);
    }
}

void read_document(JsonValue root, const ImportJob& job) {
    check_version(root);
    allow_members(root, {"format", "version", "name", "description", "camera", "materials", "objects"});
    ir::Scene& scene = job.scene;
    scene.info.name = scene.add_text(name_of(root.at("name")));
    if (const auto description = root.find("description")) {
        scene.info.description = scene.add_text(text_of(*description));
    }
    if (const auto camera = root.find("camera")) scene.cameras.push_back(read_camera(*camera));
    read_objects(root.at("objects"), read_materials(root.at("materials"), scene), job);
}

}  // namespace
}  // namespace luscene

void read_luscene(const ImportJob& job) { luscene::read_document(luscene::parse(job.files.entry()).root(), job); }

}  // namespace ludus
