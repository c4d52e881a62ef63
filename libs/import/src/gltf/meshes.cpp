#include "gltf/meshes.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "gltf/parse_primitive.h"
#include "ludus/core/parallel.h"

namespace ludus::gltf {
namespace {

/// Equal for primitives that give the same mesh, whatever their materials.
std::string geometry_key(JsonValue primitive, const PosedMesh& posed, const Surface& surface) {
    std::string key = fmt::format("{} {} {}", posed.skin, posed.weights, surface.uv_sets);
    for (const OptionalJson& part :
         {member(primitive, "attributes"), member(primitive, "indices"), member(primitive, "mode"),
          member(primitive, "targets"), extension(primitive, "KHR_draco_mesh_compression")}) {
        key += ';';
        if (part) key += part->minified();
    }
    return key;
}

/// About how many indices and vertices reading it will touch.
std::uint64_t cost_of(Primitive& primitive) {
    const std::uint64_t all = primitive.position.accessor.count;
    const std::uint64_t corners = primitive.indices ? primitive.indices->count : all;
    std::uint64_t passes = 1 + primitive.influences.size();
    primitive.for_each_attribute([&](const Attribute& attribute) { passes += attribute.morphs.size(); });
    const std::uint64_t targets = sizeof(ir::Mesh) * primitive.target_count;
    if (primitive.draco) return targets + primitive.draco->size() + corners + (passes * all);
    return targets + corners + (passes * (primitive.shares_vertices ? std::min(all, corners) : all));
}

bool has_joints(JsonValue primitive) { return member(member(primitive, "attributes"), "JOINTS_0").has_value(); }

}  // namespace

const Meshes::Skin& Meshes::skin(Index index) {
    const auto [found, is_new] = skins_.try_emplace(index);
    Skin& result = found->second;
    if (!is_new) return result;
    document_.or_warn(code::kAnimationIgnored, "the mesh stays in its bind pose", [&] {
        const JsonValue description = document_.skins[index];
        std::vector<Index> nodes;
        std::vector<Affine> joints;
        for (const JsonValue joint : description.at("joints").elements()) {
            joints.push_back(hierarchy_.to_world(nodes.emplace_back(document_.nodes.index(joint))));
        }
        if (joints.empty()) description.refuse("has no joints");
        if (joints.size() > animation::kMaxJoints) description.refuse("has more joints than a 16-bit index can name");
        const DVec3 origin = joints.front()[3];
        for (Affine& joint : joints) joint[3] -= origin;
        Array<glm::mat4> inverse_binds;
        if (document_.accessors.index(description, "inverseBindMatrices") != kNone) {
            Accessor matrices = buffers_.accessor(description.at("inverseBindMatrices"), 16, 16);
            if (matrices.count < joints.size()) description.refuse("has fewer inverse bind matrices than joints");
            matrices.count = static_cast<Index>(joints.size());
            inverse_binds = read_elements<glm::mat4>(matrices);
            for (std::size_t i = 0; i < joints.size(); ++i)
                joints[i] = chain(joints[i], Affine(DMat4(inverse_binds[i])));
        }
        result = {std::make_shared<std::vector<Affine>>(std::move(joints)), origin, std::move(nodes),
                  std::move(inverse_binds)};
    });
    return result;
}

Surface Meshes::surface(JsonValue primitive) {
    Index index = kNone;
    document_.or_warn(code::kMaterialDefaulted, "glTF's default material is used",
                      [&] { index = document_.materials.index(primitive, "material"); });
    if (index != kNone) return surfaces_[index];
    ir::Scene& scene = document_.job.scene;
    if (default_material_ == kNone) {
        default_material_ = ir::append(scene.materials, default_material(scene));
        scene.materials.back().name = scene.add_text("default");
    }
    return {.material = default_material_};
}

Index Meshes::add_mesh(JsonValue description, std::string label, const PosedMesh& posed, const Surface& surface) {
    const std::uint64_t mode = integer_or(description, "mode", std::to_underlying(Topology::List));
    if (mode > std::to_underlying(Topology::Fan)) description.at("mode").refuse("must be a whole number from 0 to 6");
    const Index positions = document_.accessors.index(description.at("attributes"), "POSITION");
    if (mode < std::to_underlying(Topology::List) || positions == kNone) {
        document_.warn(code::kPrimitiveSkipped, positions == kNone
                                                    ? "a primitive without positions is left out"
                                                    : "points and lines have no surface and are left out");
        return kNone;
    }
    std::string key = geometry_key(description, posed, surface);
    if (const auto known = mesh_by_geometry_.find(key); known != mesh_by_geometry_.end()) return known->second;

    Primitive primitive =
        parse_primitive(description, surface, posed.weights, posed.skin != kNone, document_, buffers_);
    primitive.label = std::move(label);
    primitive.topology = static_cast<Topology>(mode);
    if (posed.skin != kNone) primitive.joints = skin(posed.skin).joints;
    const auto index = static_cast<Index>(primitives_.size());
    const auto [first_user, is_first] = mesh_by_positions_.try_emplace(positions, index);
    if (!is_first) primitive.shares_vertices = primitives_[first_user->second].shares_vertices = true;
    document_.charge(sizeof(Primitive) + cost_of(primitive));
    primitives_.push_back(std::move(primitive));
    mesh_by_geometry_.emplace(std::move(key), index);
    return index;
}

Placement Meshes::add_object(const PosedMesh& posed) {
    ir::Scene& scene = document_.job.scene;
    const JsonValue description = document_.meshes[posed.mesh];
    const std::vector<JsonValue> primitives = list(description, "primitives");
    const StringRef label = document_.name_of(description);
    const std::string name(scene.text(label));
    std::vector<Part> parts;
    Index target_count = 0;
    for (std::size_t i = 0; i < primitives.size(); ++i) {
        document_.or_lose_geometry([&] {
            const Surface look = surface(primitives[i]);
            const Index mesh =
                add_mesh(primitives[i], fmt::format("meshes[{}].primitives[{}]", posed.mesh, i), posed, look);
            if (mesh == scene.meshes.size()) scene.meshes.push_back({.name = name, .origin = document_.origin});
            if (mesh == kNone) return;
            parts.push_back({.mesh = mesh, .material = look.material, .inside = look.inside});
            target_count = std::max(target_count, primitives_[mesh].target_count);
        });
    }
    Placement result{.object = parts.empty() ? kNone : scene.add_object({}, parts)};
    if (result.object != kNone) scene.objects.back().name = label;
    if (posed.skin != kNone) result.to_world[3] = skin(posed.skin).origin;
    if (result.object != kNone && (posed.skin != kNone || target_count > 0)) {
        DeformedMesh& deformed = deformed_[result.object] = {posed.skin, posed.weights};
        deformed.weights.resize(target_count);
    }
    return result;
}

Placement Meshes::place(const PosedMesh& posed, const Affine& node_to_world) {
    // Without joints to follow, a mesh stands where its node puts it.
    if (posed.skin != kNone && (!skin(posed.skin).joints ||
                                std::ranges::none_of(list(document_.meshes[posed.mesh], "primitives"), has_joints))) {
        return place({posed.mesh, kNone, posed.weights}, node_to_world);
    }
    auto known = objects_.find(posed);
    if (known == objects_.end()) known = objects_.emplace(posed, add_object(posed)).first;
    return posed.skin == kNone ? Placement{node_to_world, known->second.object} : known->second;
}

void Meshes::read_geometry() {
    const ImportJob& job = document_.job;
    // A decoded view is now freed as soon as the last primitive that needs it has been read.
    buffers_.forget_views();
    std::vector<Diagnostics> logs(primitives_.size());
    std::vector<std::unique_ptr<Diagnostic>> faults(primitives_.size());
    if (job.scene.animation) job.scene.animation->deformations.resize(primitives_.size());
    job.progress.begin("reading geometry", primitives_.size());
    parallel_for(primitives_.size(), [&](std::size_t i) {
        Result<ReadPrimitive> read = guarded([&] { return read_primitive(std::move(primitives_[i]), logs[i]); });
        if (read) {
            read->mesh.name = std::move(job.scene.meshes[i].name);
            read->mesh.origin = document_.origin;
            job.scene.meshes[i] = std::move(read->mesh);
            if (job.scene.animation) job.scene.animation->deformations[i] = std::move(read->deformation);
        } else {
            faults[i] = std::make_unique<Diagnostic>(std::move(read.error()));
        }
        job.progress.advance(1);
    });
    for (std::size_t i = 0; i < logs.size(); ++i) {
        job.log.append(logs[i]);
        if (faults[i]) document_.lose_geometry(*faults[i]);
    }
    const bool nothing_left =
        std::ranges::all_of(job.scene.meshes, [](const ir::Mesh& mesh) { return mesh.triangles.empty(); });
    if (const std::optional<Diagnostic>& loss = document_.first_loss(); loss && nothing_left) throw Failure(*loss);
}

}  // namespace ludus::gltf
