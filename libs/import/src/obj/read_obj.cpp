#include <algorithm>
#include <cmath>

#include "obj/libraries.h"
#include "obj/materials.h"
#include "obj/meshes.h"
#include "reader.h"
#include "text/text_source.h"

namespace ludus {
namespace obj {
namespace {

float uv_length(const std::vector<const ir::Mesh*>& meshes) {
    double world_area = 0;
    double uv_area = 0;
    for (const ir::Mesh* mesh : meshes) {
        if (mesh->uv0.empty()) continue;
        for (const Triangle& triangle : mesh->triangles) {
            const auto area = [&](const auto& point) {
                return length(cross(point(triangle.y) - point(triangle.x), point(triangle.z) - point(triangle.x)));
            };
            const float in_world = area([&](Index i) { return mesh->positions[i]; });
            const float in_image = area([&](Index i) { return Vec3(mesh->uv0[i], 0); });
            if (!std::isfinite(in_world + in_image)) continue;
            world_area += in_world;
            uv_area += in_image;
        }
    }
    return uv_area > 0 ? static_cast<float>(std::sqrt(world_area / uv_area)) : 1;
}

void add_materials(const ImportJob& job, const Model& model) {
    std::vector<std::vector<const ir::Mesh*>> users(model.materials.size());
    for (std::size_t i = 0; i < model.meshes.size(); ++i)
        users[model.meshes[i].material].push_back(&job.scene.meshes[i]);

    const MtlMaterial undefined{.library = job.files.entry()};
    const std::vector<std::optional<MtlMaterial>> definitions = find_materials(job, model);
    for (std::size_t i = 0; i < definitions.size(); ++i) {
        const std::string& name = model.materials[i].name;
        const MaterialUse use{std::ranges::any_of(users[i], [](const ir::Mesh* mesh) { return !mesh->colors.empty(); }),
                              [&] { return uv_length(users[i]); }};
        add_material(job, name.empty() ? "default" : as_utf8(name), definitions[i] ? *definitions[i] : undefined, use);
    }
}

// Each group is an object at a node of its own, under the node of its o statement.
void place_groups(ir::Scene& scene, const Model& model, const std::vector<DVec3>& origins) {
    std::vector<std::vector<Part>> parts(model.groups.size());
    for (Index i = 0; i < model.meshes.size(); ++i)
        parts[model.meshes[i].group].push_back({i, model.meshes[i].material});

    std::map<std::string, Index> object_nodes;
    for (std::size_t i = 0; i < model.groups.size(); ++i) {
        const Group& group = model.groups[i];
        Index node = kNone;
        if (!group.object.empty()) {
            const auto [known, is_new] = object_nodes.try_emplace(group.object);
            if (is_new) known->second = ir::append(scene.nodes, {.name = scene.add_text(as_utf8(group.object))});
            node = known->second;
        }
        Affine to_world(1);
        to_world[3] = origins[i];
        const std::string name = as_utf8(group.name.empty() ? group.object : group.name);
        if (!group.name.empty() || origins[i] != DVec3(0)) {
            node = ir::append(scene.nodes, {.to_parent = to_world, .name = scene.add_text(name), .parent = node});
        }
        for (const Part& part : parts[i]) scene.meshes[part.mesh].name = name;
        scene.placements.push_back({to_world, scene.add_object(name, parts[i]), node});
    }
}

}  // namespace
}  // namespace obj

void read_obj(const ImportJob& job) {
    const SourcePtr text = text_source(job.files.entry());
    obj::Model model;
    obj::read_model(*text, model, job.log, job.progress);
    obj::Geometry geometry = obj::build_meshes(model, text->name(), job.log, job.progress);
    job.scene.meshes = std::move(geometry.meshes);
    obj::add_materials(job, model);
    obj::place_groups(job.scene, model, geometry.origins);
}

}  // namespace ludus
