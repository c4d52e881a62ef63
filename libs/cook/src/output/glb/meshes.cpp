#include "output/glb/meshes.h"

#include <algorithm>

#include "output/glb/materials.h"
#include "output/glb/rig.h"
#include "output/glb/translate.h"
#include "stages/stages.h"

namespace ludus::glb {
namespace {

/// glTF has no mark for a vertex without a tangent.
Vec4 valid_tangent(const Vec4& tangent, const Vec3& normal) {
    if (tangent.w != 0) return tangent;
    return {normalize(cross(std::abs(normal.y) < 0.9F ? Vec3(0, 1, 0) : Vec3(1, 0, 0), normal)), 1};
}

class MeshWriter {
public:
    MeshWriter(Asset& asset, Textures& textures)
        : asset_(asset), textures_(textures), translated_(translate_materials(asset)) {}

    void write_primitive(JsonWriter& json, const Part& part, const animation::Actor* actor) {
        if (part.outside != kNone)
            asset_.warn(code::kMediumApproximated, "glTF has no medium around a surface; it is left out");
        mesh_ = part.mesh;
        const MeshView view = unposed(asset_, mesh_, actor);
        const WrittenMaterial material = material_of(part, !asset_.bundle.mesh(mesh_).normals.empty());
        json.key("attributes").object([&] {
            write_attributes(json, view, material);
            write_influences(json, asset_, mesh_, actor);
        });
        write_targets(json, asset_, mesh_, actor);
        write_once(json, "indices", [&] {
            return asset_.add_accessor(bytes_of(view.triangles),
                                       {"SCALAR", 3 * view.triangles.size(), kIndexTarget, kUnsignedInt});
        });
        json.member("material", material.index);
    }

private:
    WrittenMaterial material_of(const Part& part, bool has_normals) {
        Material material = translated_.materials[part.material];
        const bool lacks_frame = material.gltf.anisotropy.factor > 0 && !has_normals;
        if (lacks_frame) {
            material.gltf.anisotropy = {};
            asset_.warn(code::kMaterialApproximated,
                        "glTF has no anisotropy on a mesh without normals; it is left out");
        }
        const auto [known, is_new] = materials_.try_emplace({part.material, part.inside, lacks_frame});
        if (is_new) known->second = add_material(translated_, material, part.inside, asset_, textures_);
        return known->second;
    }

    /// Parts that share a mesh share its accessors.
    void write_once(JsonWriter& json, std::string_view name, const std::function<Index()>& add) {
        const auto [known, is_new] = accessors_.try_emplace({mesh_, name});
        if (is_new) known->second = add();
        json.member(name, known->second);
    }

    Index accessor(ByteSpan bytes, std::string_view type, std::size_t count, std::optional<Bounds> bounds = {}) {
        return asset_.add_accessor(bytes, {type, count, kVertexTarget, kFloat, bounds});
    }

    void write_attributes(JsonWriter& json, const MeshView& view, const WrittenMaterial& material) {
        const std::size_t count = view.positions.size();
        write_once(json, "POSITION",
                   [&] { return accessor(bytes_of(view.positions), "VEC3", count, bounds_of(view.positions)); });
        if (!view.normals.empty())
            write_once(json, "NORMAL", [&] { return accessor(bytes_of(view.normals), "VEC3", count); });
        if (!view.normals.empty() && (!view.tangents.empty() || material.needs_tangents)) {
            write_once(json, "TANGENT", [&] {
                std::span<const Vec4> tangents = view.tangents;
                if (tangents.empty() || std::ranges::contains(tangents, Vec4(0))) {
                    tangents = asset_.keep_made(count, [&](std::size_t i) {
                        return valid_tangent(view.tangents.empty() ? Vec4(0) : view.tangents[i], view.normals[i]);
                    });
                }
                return accessor(bytes_of(tangents), "VEC4", count);
            });
        }
        // Sets are numbered without gaps, and each that a material reads must be there.
        const auto write_uvs = [&](std::string_view name, std::span<const Vec2> uvs) {
            write_once(json, name, [&] {
                if (uvs.empty()) uvs = asset_.keep_made(count, [](std::size_t /*vertex*/) { return Vec2(0); });
                return accessor(bytes_of(uvs), "VEC2", count);
            });
        };
        const bool has_second = !view.uv1.empty() || material.uv_sets > 1;
        if (has_second || !view.uv0.empty() || material.uv_sets > 0) write_uvs("TEXCOORD_0", view.uv0);
        if (has_second) write_uvs("TEXCOORD_1", view.uv1);
        if (view.colors.empty()) return;
        write_once(json, "COLOR_0", [&] {
            const auto clamped = [](const Vec4& color) { return clamp(color, 0.0F, 1.0F); };
            std::span<const Vec4> colors = view.colors;
            if (!std::ranges::equal(colors, colors, {}, clamped)) {
                asset_.warn(code::kMaterialApproximated, "vertex colours are clamped to glTF's range of 0 to 1");
                colors = asset_.keep_mapped(colors, clamped);
            }
            return accessor(bytes_of(colors), "VEC4", count);
        });
    }

    Asset& asset_;
    Textures& textures_;
    ir::Scene translated_;
    Index mesh_ = kNone;
    std::map<std::tuple<Index, Index, bool>, WrittenMaterial> materials_;
    std::map<std::pair<Index, std::string_view>, Index> accessors_;
};

}  // namespace

std::vector<Index> add_meshes(Asset& asset, Textures& textures, Progress& progress) {
    MeshWriter writer(asset, textures);
    std::vector<Index> meshes(asset.tables.objects.size(), kNone);
    const std::vector<const animation::Actor*> actors = actors_of_objects(asset);
    progress.begin("writing meshes", meshes.size());
    for (const Placement& placement : asset.tables.placements) {
        const Object& object = asset.tables.objects[placement.object];
        if (meshes[placement.object] != kNone || object.part_count == 0) continue;
        const animation::Actor* actor = actors[placement.object];
        meshes[placement.object] = asset.add("meshes", [&](JsonWriter& json) {
            asset.label(json, object.name);
            json.key("primitives").array([&] {
                for (const Part& part : asset.tables.parts_of(object))
                    json.object([&] { writer.write_primitive(json, part, actor); });
            });
            if (actor == nullptr || actor->weight_count == 0) return;
            json.key("weights").array([&] {
                for (const float weight : actor->run_of(asset.rig.weights)) json.value(weight);
            });
        });
        progress.advance(1);
    }
    return meshes;
}

}  // namespace ludus::glb
