#include "gltf/vertices.h"

#include <algorithm>
#include <cmath>

#include "ludus/core/direction.h"
#include "ludus/scene/pose.h"

namespace ludus::gltf {
namespace {

/// Reads the chosen vertices of one attribute after another.
class VertexReader {
public:
    VertexReader(Index count, Selection chosen) : count_(count), chosen_(chosen) {}

    template <class Vector>
    [[nodiscard]] Array<Vector> read(Accessor accessor, Vector::value_type missing = 0) const {
        accessor.count = count_;
        return read_elements<Vector>(accessor, chosen_, missing);
    }

    /// `deformation` is null only if nothing morphs.
    template <class Vector>
    void read_morphed(const std::optional<Attribute>& attribute, Array<Vector> ir::Mesh::* array, ir::Mesh& mesh,
                      ir::Deformation* deformation) const {
        if (!attribute) return;
        // A colour without alpha is opaque, and a tangent without a sign is right-handed.
        mesh.*array = read<Vector>(attribute->accessor, 1);
        if (deformation == nullptr) return;
        deformation->bind.*array = mesh.*array;
        for (const auto& [accessor, weight, target] : attribute->morphs) {
            Array<Vector> displacements = read<Vector>(accessor);
            if (weight != 0) add_morph<Vector>(mesh.*array, displacements, weight);
            if (std::ranges::any_of(displacements, [](const Vector& value) { return value != Vector(0); }))
                deformation->targets[target].*array = std::move(displacements);
        }
    }

private:
    Index count_;
    Selection chosen_;
};

/// Keeps one vertex's weights as apply_skin() takes them. Returns whether one was for a joint that the skin lacks.
bool keep_influences(std::span<const InfluenceSet> sets, std::size_t vertex, std::size_t joint_count,
                     std::span<animation::Influences> out) {
    bool stray = false;
    double total = 0;
    for (std::size_t i = 0; i < 4 * sets.size(); ++i) {
        const auto slot = static_cast<glm::length_t>(i % 4);
        const float weight = sets[i / 4].weights[vertex][slot];
        const unsigned joint = sets[i / 4].joints[vertex][slot];
        if (!(weight > 0)) continue;
        if (joint >= joint_count) {
            stray = true;
            continue;
        }
        out[i / 4].weights[slot] = weight;
        out[i / 4].joints[slot] = static_cast<std::uint16_t>(joint);
        total += weight;
    }
    if (total == 0) out[0].weights.x = 1;
    for (animation::Influences& set : out) set.weights = glm::dvec4(set.weights) / (total > 0 ? total : 1);
    return stray;
}

void skin(const Primitive& primitive, const VertexReader& vertices, ir::Mesh& mesh, ir::Deformation& deformation,
          Diagnostics& log) {
    const std::vector<Affine>& pose = *primitive.joints;
    std::vector<Array<glm::uvec4>> joints;
    std::vector<Array<Vec4>> weights;
    std::vector<InfluenceSet> sets;
    sets.reserve(primitive.influences.size());
    for (const Primitive::Influences& set : primitive.influences) {
        sets.push_back({joints.emplace_back(vertices.read<glm::uvec4>(set.joints.accessor)),
                        weights.emplace_back(vertices.read<Vec4>(set.weights.accessor))});
    }
    apply_skin({mesh.positions, mesh.normals, mesh.tangents}, sets, pose);
    if (mirrors(pose.front())) ir::reverse_winding(mesh);

    const std::size_t count = std::max<std::size_t>(sets.size(), 1);
    deformation.rest_joints = primitive.joints;
    deformation.influence_sets = static_cast<std::uint32_t>(count);
    deformation.influences.assign(count * mesh.positions.size(), {Vec4(0), glm::u16vec4(0)});
    bool stray = false;
    for (std::size_t i = 0; i < mesh.positions.size(); ++i)
        stray |= keep_influences(sets, i, pose.size(), std::span(deformation.influences).subspan(i * count, count));
    if (stray) log.warn(code::kAttributeIgnored, primitive.origin, "weights of joints that the skin lacks are ignored");
}

/// glTF has colours clamped after their morphs, and has none beyond the range before them.
void clamp_colors(std::span<Vec4> colors, const Primitive& primitive, Diagnostics& log) {
    constexpr float kRounding = 1e-4F;
    std::uint64_t beyond = 0;
    for (Vec4& color : colors) {
        const Vec4 clamped = clamp(color, 0.0F, 1.0F);
        beyond += dot(color - clamped, color - clamped) > kRounding * kRounding ? 1 : 0;
        color = clamped;
    }
    if (beyond > 0 && primitive.color->morphs.empty())
        log.warn(code::kGeometryRepaired, primitive.origin, "a vertex colour outside 0 to 1 is clamped", beyond);
}

}  // namespace

std::unique_ptr<ir::Deformation> read_vertices(const Primitive& primitive, Selection chosen, ir::Mesh& mesh,
                                               Diagnostics& log) {
    std::unique_ptr<ir::Deformation> deformation;
    if (primitive.joints || primitive.target_count > 0) {
        deformation = std::make_unique<ir::Deformation>();
        deformation->targets.resize(primitive.target_count);
    }
    const VertexReader vertices(primitive.position.accessor.count, chosen);
    vertices.read_morphed(primitive.position, &ir::Mesh::positions, mesh, deformation.get());
    vertices.read_morphed(primitive.normal, &ir::Mesh::normals, mesh, deformation.get());
    vertices.read_morphed(primitive.tangent, &ir::Mesh::tangents, mesh, deformation.get());
    vertices.read_morphed(primitive.uv0, &ir::Mesh::uv0, mesh, deformation.get());
    vertices.read_morphed(primitive.uv1, &ir::Mesh::uv1, mesh, deformation.get());
    vertices.read_morphed(primitive.color, &ir::Mesh::colors, mesh, deformation.get());
    clamp_colors(mesh.colors, primitive, log);
    const auto is_weighted = [](const Attribute::Morph& morph) { return morph.weight != 0; };
    if (primitive.normal && std::ranges::any_of(primitive.normal->morphs, is_weighted)) {
        for (Vec3& normal : mesh.normals) normal = unit_or_zero(normal);
    }
    if (primitive.joints) skin(primitive, vertices, mesh, *deformation, log);
    return deformation;
}

}  // namespace ludus::gltf
