#include "output/glb/node_tree.h"

#include <cmath>

#include <glm/gtc/quaternion.hpp>

#include "ludus/core/direction.h"

namespace ludus::glb {
namespace {

// Rotations that were stored as floats are this far from perpendicular.
constexpr double kShearTolerance = 1e-6;
constexpr int kMaxSweeps = 32;

/// Makes the columns of `basis` perpendicular by Hestenes's one-sided Jacobi rotations, and returns the rotation
/// that gives the original when it is applied first.
DMat3 split_off_shear(DMat3& basis) {
    DMat3 turned(1);
    for (int step = 0, settled = 0; settled < 3 && step < 3 * kMaxSweeps; ++step) {
        const int i = step % 3;
        const int j = (i + 1) % 3;
        const double overlap = dot(basis[i], basis[j]);
        const double tolerance = turned == DMat3(1) ? kShearTolerance : kShearTolerance * kShearTolerance;
        settled = std::abs(overlap) > tolerance * length(basis[i]) * length(basis[j]) ? 0 : settled + 1;
        if (settled > 0) continue;
        const double angle = std::atan(2 * overlap / (dot(basis[i], basis[i]) - dot(basis[j], basis[j]))) / 2;
        DMat3 rotation(1);
        rotation[i][i] = rotation[j][j] = std::cos(angle);
        rotation[i][j] = std::sin(angle);
        rotation[j][i] = -std::sin(angle);
        basis *= rotation;
        turned *= rotation;
    }
    return transpose(turned);
}

/// The rotation whose axes are those of `axes` that are not zero.
DMat3 complete(DMat3 axes) {
    for (int i = 0; i < 6; ++i) {
        DVec3& axis = axes[i % 3];
        const DVec3& next = axes[(i + 1) % 3];
        if (axis == DVec3(0)) axis = cross(next, axes[(i + 2) % 3]);
        if (axis == DVec3(0))
            axis = unit_or_zero(cross(next, std::abs(next.x) < 0.9 ? DVec3(1, 0, 0) : DVec3(0, 1, 0)));
    }
    return axes == DMat3(0) ? DMat3(1) : axes;
}

void write_transform(JsonWriter& json, const Affine& transform) {
    const double sign = mirrors(transform) ? -1 : 1;
    const DVec3 scale(sign * length(transform[0]), length(transform[1]), length(transform[2]));
    const DMat3 axes =
        complete({unit_or_zero(sign * transform[0]), unit_or_zero(transform[1]), unit_or_zero(transform[2])});
    const glm::dquat rotation = normalize(quat_cast(axes));
    if (transform[3] != DVec3(0)) json.member("translation", transform[3]);
    if (axes != DMat3(1)) json.member("rotation", glm::dvec4(rotation.x, rotation.y, rotation.z, rotation.w));
    if (scale != DVec3(1)) json.member("scale", scale);
}

bool nearly_equal(const Affine& a, const Affine& b) {
    constexpr double kRounding = 1e-12;
    bool equal = true;
    for (int i = 0; i < 4; ++i) equal = equal && distance(a[i], b[i]) <= kRounding * length(a[i]);
    return equal;
}

void write_list(JsonWriter& json, std::string_view name, std::span<const Index> nodes) {
    if (nodes.empty()) return;
    json.key(name).array([&] {
        for (const Index node : nodes) json.value(node);
    });
}

}  // namespace

NodeTree::NodeTree(Asset& asset) : asset_(asset) {
    for (Node node : asset.tables.nodes) {
        to_world_.push_back(to_world(node.parent) * DMat4(node.to_parent));
        if (node.parent != kNone) node.parent = entry_of_[node.parent];
        entry_of_.push_back(add(node));
    }
}

Affine NodeTree::to_world(Index bundle_node) const { return bundle_node == kNone ? Affine(1) : to_world_[bundle_node]; }

/// A glTF node cannot shear, but a rotation under a scale can. Two nodes keep the mesh shared, where baking would not.
Index NodeTree::add(Node node) {
    const auto append = [&](const Node& plain) {
        const auto index = static_cast<Index>(entries_.size());
        (plain.parent == kNone ? roots_ : entries_[plain.parent].children).push_back(index);
        entries_.push_back({.node = plain});
        return index;
    };
    DMat3 basis(node.to_parent);
    if (const DMat3 inner = split_off_shear(basis); inner != DMat3(1)) {
        node.parent = append({.to_parent = {basis[0], basis[1], basis[2], node.to_parent[3]}, .parent = node.parent});
        node.to_parent = Affine(inner);
    }
    return append(node);
}

void NodeTree::attach(Content content, Index row, Index bundle_node, const Affine& where, StringRef name) {
    Index holder = bundle_node == kNone ? kNone : entry_of_[bundle_node];
    const Affine frame = to_world(bundle_node);
    if (!std::isnormal(determinant(DMat3(frame)))) {
        holder = add({.to_parent = where, .name = name});
    } else if (holder == kNone || entries_[holder].contents[content] != kNone || !nearly_equal(frame, where)) {
        holder = add({.to_parent = Affine(inverse(DMat4(frame)) * DMat4(where)), .name = name, .parent = holder});
    }
    entries_[holder].contents[content] = row;
}

void NodeTree::write(JsonWriter& json, const Entry& entry) {
    asset_.label(json, entry.node.name, entry.node.extras);
    write_transform(json, entry.node.to_parent);
    write_list(json, "children", entry.children);
    if (entry.contents[Mesh] != kNone) json.member("mesh", entry.contents[Mesh]);
    if (entry.contents[Camera] != kNone) json.member("camera", entry.contents[Camera]);
    if (entry.contents[Light] == kNone) return;
    json.key("extensions").object([&] {
        asset_.extension(json, "KHR_lights_punctual").object([&] { json.member("light", entry.contents[Light]); });
    });
}

void NodeTree::finish() {
    for (const Entry& entry : entries_) asset_.add("nodes", [&](JsonWriter& json) { write(json, entry); });
    asset_.add("scenes", [&](JsonWriter& json) {
        asset_.label(json, asset_.tables.info.name, asset_.tables.info.extras);
        write_list(json, "nodes", roots_);
    });
}

}  // namespace ludus::glb
