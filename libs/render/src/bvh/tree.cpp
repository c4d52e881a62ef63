#include "bvh/tree.h"

#include "bvh/binary_tree.h"
#include "embree_device.h"
#include "ludus/core/parallel.h"
#include "ludus/core/result.h"

namespace ludus::bvh {
namespace {

using transport::GeometryLayout;
using transport::PreparedScene;

/// What one tree is built over.
struct Contents {
    Array<Primitive> primitives;
    Array<Bounds> bounds;
};

/// A piece without an instance is a prototype's, and stays in object space.
Contents collect_triangles(const PreparedScene& scene, std::span<const GeometryLayout::Piece> pieces,
                           Index first_part) {
    constexpr std::size_t kGrain = 65536;
    std::vector<std::size_t> starts{0};
    for (const auto& piece : pieces) starts.push_back(starts.back() + scene.mesh_of(piece.part).triangles.size());
    Contents contents{Array<Primitive>(starts.back()), Array<Bounds>(starts.back())};
    parallel_for(pieces.size(), [&](std::size_t i) {
        const auto [instance, part] = pieces[i];
        const MeshView mesh = scene.mesh_of(part);
        const transport::Instance placement =
            instance == kNone ? transport::Instance{} : scene.view().instances[instance];
        const std::uint32_t traits = scene.view().parts[part].traits;
        const std::uint32_t flags = ((traits & transport::trait::kCutout) != 0 ? Primitive::kCutout : 0) |
                                    ((traits & transport::trait::kCulled) != 0 ? Primitive::kCulled : 0) |
                                    (placement.handedness < 0 ? Primitive::kMirrored : 0);
        parallel_ranges(mesh.triangles.size(), kGrain, [&](std::size_t begin, std::size_t end) {
            for (std::size_t t = begin; t < end; ++t) {
                const auto corner = [&](int c) {
                    return transport::apply(placement.to_world, mesh.positions[mesh.triangles[t][c]]);
                };
                const Vec3 a = corner(0);
                const Vec3 b = corner(1);
                const Vec3 c = corner(2);
                contents.primitives[starts[i] + t] = {a,       static_cast<Index>(t), b, (part - first_part) | flags, c,
                                                      instance};
                contents.bounds[starts[i] + t] = {min(a, min(b, c)), max(a, max(b, c))};
            }
        });
    });
    return contents;
}

struct Subtree {
    Index root;
    std::uint32_t depth = 1;
    Bounds bounds;
};

Subtree append_subtree(RTCDevice device, const Contents& contents, bool split_triangles, Tree& tree) {
    const auto root = static_cast<Index>(tree.nodes.size());
    if (contents.primitives.empty()) {
        tree.nodes.emplace_back();
        return {root};
    }
    const BinaryTree binary(device, contents.primitives, contents.bounds, split_triangles);
    return {root, append_collapsed(binary.root(), contents.primitives, tree), binary.root().bounds};
}

void add_copy(const transport::Instance& instance, Index index, const Subtree& prototype, Contents& top, Tree& tree) {
    if (prototype.bounds.empty()) return;
    const Affine to_world(instance.to_world);
    const DBounds bounds = transform_bounds(to_world, prototype.bounds);
    top.primitives.push_back({.index = static_cast<Index>(tree.copies.size()), .part_and_flags = Primitive::kCopy});
    top.bounds.push_back({Vec3(bounds.lower) - instance.error, Vec3(bounds.upper) + instance.error});
    tree.copies.push_back({transport::Transform(inverse(DMat4(to_world))), prototype.root, index, instance.first_part});
}

}  // namespace

Tree build_tree(const PreparedScene& scene, bool split_triangles) {
    const GeometryLayout& layout = scene.layout();
    const EmbreeDevice device = new_embree_device();
    Tree tree;
    std::vector<Subtree> prototypes;
    std::uint32_t deepest = 0;
    for (const auto& [first_part, part_count] : layout.prototypes) {
        std::vector<GeometryLayout::Piece> pieces(part_count);
        for (Index i = 0; i < part_count; ++i) pieces[i] = {kNone, first_part + i};
        prototypes.push_back(
            append_subtree(device.get(), collect_triangles(scene, pieces, first_part), split_triangles, tree));
        deepest = std::max(deepest, prototypes.back().depth + 2);
    }
    Contents top = collect_triangles(scene, layout.flattened, 0);
    for (const auto& [instance, prototype] : layout.copies) {
        add_copy(scene.view().instances[instance], instance, prototypes[prototype], top, tree);
    }
    tree.primitives.reserve(tree.primitives.size() + top.primitives.size() * 4 / 3);
    const Subtree whole = append_subtree(device.get(), top, split_triangles, tree);
    if (whole.depth + deepest > kStackSize) fail(code::kLimitExceeded, {}, "the scene's tree is too deep for the GPU");
    tree.root = whole.root;
    return tree;
}

}  // namespace ludus::bvh
