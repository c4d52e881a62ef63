#include "ludus/scene/animation/deform.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "ludus/core/direction.h"
#include "ludus/core/parallel.h"
#include "ludus/scene/pose.h"

namespace ludus::animation {
namespace {

constexpr std::size_t kVerticesPerTask = 16384;

using Float4 [[gnu::vector_size(16)]] = float;
using Float8 [[gnu::vector_size(32)]] = float;

/// A JointMatrix in two registers, so that a joint costs two loads, two products and two sums.
struct Columns {
    Float8 x_and_y;
    Float8 z_and_origin;
};

Float8 load_two(const Vec4* columns) {
    Float8 both;
    std::memcpy(&both, columns, sizeof both);
    return both;
}

/// The matrices of a mesh's vertices.
class Blender {
public:
    Blender(const Deformer& deformer, std::span<const JointMatrix> palette)
        : influences_(deformer.influences.data()),
          sets_(deformer.influence_sets),
          palette_(palette.data()),
          last_joint_(palette.size() - 1) {}

    [[nodiscard]] Columns at(std::size_t vertex) const {
        const Influences* sets = influences_ + vertex * sets_;
        Columns sum = weigh(sets[0]);
        for (std::size_t i = 1; i < sets_; ++i) sum = add(sum, weigh(sets[i]));
        return sum;
    }

private:
    static Columns add(const Columns& a, const Columns& b) {
        return {a.x_and_y + b.x_and_y, a.z_and_origin + b.z_and_origin};
    }

    // A weight of 0 costs less to multiply by than to test for.
    [[nodiscard]] Columns weigh(const Influences& set) const {
        const auto term = [&](float weight, std::size_t joint) -> Columns {
            const std::array<Vec4, 4>& columns = palette_[std::min(joint, last_joint_)].columns;
            return {load_two(columns.data()) * weight, load_two(columns.data() + 2) * weight};
        };
        return add(add(term(set.weights.x, set.joints.x), term(set.weights.y, set.joints.y)),
                   add(term(set.weights.z, set.joints.z), term(set.weights.w, set.joints.w)));
    }

    const Influences* influences_;
    std::size_t sets_;
    const JointMatrix* palette_;
    std::size_t last_joint_;
};

Vec3 move_point(const Columns& matrix, const Vec3& p) {
    const Float8 halves = matrix.x_and_y * Float8{p.x, p.x, p.x, p.x, p.y, p.y, p.y, p.y} +
                          matrix.z_and_origin * Float8{p.z, p.z, p.z, p.z, 1, 1, 1, 1};
    const Float4 sum =
        __builtin_shufflevector(halves, halves, 0, 1, 2, 3) + __builtin_shufflevector(halves, halves, 4, 5, 6, 7);
    return {sum[0], sum[1], sum[2]};
}

// `in` may be a view of `out`.
void skin_positions(Blender blender, std::span<const Vec3> in, std::span<Vec3> out, std::size_t begin,
                    std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) out[i] = move_point(blender.at(i), in[i]);
}

void skin_frames(Blender blender, const MeshView& in, VertexBuffers& out, std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
        const auto [x, y, z, origin] = std::bit_cast<std::array<Vec4, 4>>(blender.at(i));
        const Affine transform(DVec3{x}, DVec3{y}, DVec3{z}, DVec3{origin});
        out.normals[i] = unit_or_zero(normal_matrix(transform) * DVec3(in.normals[i]));
        if (in.tangents.empty()) continue;
        const Vec4 tangent = in.tangents[i];
        out.tangents[i] = {DMat3(transform) * DVec3(tangent), mirrors(transform) ? -tangent.w : tangent.w};
    }
}

void skin(const Blender& blender, MeshView& view, VertexBuffers& out) {
    out.positions.resize(view.positions.size());
    out.normals.resize(view.normals.size());
    out.tangents.resize(view.tangents.size());
    parallel_ranges(view.positions.size(), kVerticesPerTask, [&](std::size_t begin, std::size_t end) {
        skin_positions(blender, view.positions, out.positions, begin, end);
        if (!view.normals.empty()) skin_frames(blender, view, out, begin, end);
    });
    view.positions = out.positions;
    if (view.normals.empty()) return;
    view.normals = out.normals;
    view.tangents = out.tangents;
}

/// Makes `values` a view of `own`, which holds a copy of them.
template <class Value>
void adopt(std::span<const Value>& values, Array<Value>& own) {
    if (values.data() != own.data()) own.assign(values.begin(), values.end());
    values = own;
}

void morph(const MeshView& target, float weight, MeshView& view, VertexBuffers& out) {
    zip_attributes(
        [&]<class Value>(std::span<const Value> displacements, std::span<const Value>& values, Array<Value>& own) {
            if (displacements.empty()) return;
            adopt(values, own);
            add_morph<Value>(own, displacements, weight);
        },
        target, view, out);
}

void take_face_normals(const MeshView& view, std::span<Vec3> normals) {
    for (const Triangle& t : view.triangles) {
        const DVec3 corner = view.positions[t.x];
        normals[t.x] = normals[t.y] = normals[t.z] =
            unit_or_zero(cross(DVec3(view.positions[t.y]) - corner, DVec3(view.positions[t.z]) - corner));
    }
}

/// Leaves the normals and tangents as MeshView promises them. A normal that has vanished is that of the rest pose.
void straighten_frames(std::span<const Vec3> rest_normals, std::span<Vec3> normals, std::span<Vec4> tangents) {
    parallel_ranges(normals.size(), kVerticesPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const Vec3 normal = unit_or_zero(normals[i]);
            normals[i] = normal == Vec3(0) ? rest_normals[i] : normal;
            if (!tangents.empty()) tangents[i] = orthogonalized(tangents[i], normals[i]);
        }
    });
}

}  // namespace

void make_palette(const Skin& skin, std::span<const Affine> bones, std::vector<JointMatrix>& palette) {
    palette.resize(skin.joints.size());
    for (std::size_t i = 0; i < palette.size(); ++i) {
        const Joint& joint = skin.joints[i];
        const Affine m = chain(chain(skin.to_mesh, bones[joint.bone]), Affine(joint.inverse_bind));
        palette[i] = {{Vec4(m[0], 0), Vec4(m[1], 0), Vec4(m[2], 0), Vec4(m[3], 1)}};
    }
}

MeshView deform(const Deformer& deformer, const MeshView& mesh, std::span<const float> weights,
                std::span<const JointMatrix> palette, VertexBuffers& out) {
    MeshView view = bind_pose(deformer, mesh);
    for (std::size_t i = 0; i < std::min(weights.size(), deformer.targets.size()); ++i) {
        if (weights[i] != 0) morph(deformer.targets[i], weights[i], view, out);
    }
    if (view.colors.data() == out.colors.data()) {
        for (Vec4& color : out.colors) color = clamp(color, 0.0F, 1.0F);  // As glTF asks of morphed colours.
    }
    if (deformer.influence_sets > 0 && !palette.empty()) skin(Blender(deformer, palette), view, out);
    if (view.normals.empty()) return view;
    adopt(view.normals, out.normals);
    adopt(view.tangents, out.tangents);
    if (deformer.faceted) take_face_normals(view, out.normals);
    straighten_frames(mesh.normals, out.normals, out.tangents);
    return view;
}

}  // namespace ludus::animation
