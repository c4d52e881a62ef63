#include "ludus/world/handles.h"

#include <glm/trigonometric.hpp>

#include "assembly/library.h"
#include "editing.h"

namespace ludus::world {
namespace {

DMat3 rotation_by(const DVec3& degrees) { return DMat3(to_affine({.rotation = degrees})); }

/// The angles of `rotation` that end with a turn of `z` degrees, each within half a turn of those of `near`.
DVec3 angles_of(const DMat3& rotation, double z, const DVec3& near) {
    const DMat3 rest = rotation_by({0, 0, -z}) * rotation;
    const DVec3 angles(glm::degrees(std::atan2(-rest[2].y, rest[1].y)), glm::degrees(std::atan2(-rest[0].z, rest[0].x)),
                       z);
    return angles + round((near - angles) / 360.0) * 360.0;
}

/// Two sets of angles give each rotation, or at a right angle about Y a whole family. The nearest keeps a plain turn
/// about one axis plain.
DVec3 nearest_angles(const DMat3& rotation, const DVec3& near) {
    const DVec3 right = rotation[0];
    const double z = std::hypot(right.x, right.y) < 1e-9 ? near.z : glm::degrees(std::atan2(right.y, right.x));
    const DVec3 first = angles_of(rotation, z, near);
    const DVec3 second = angles_of(rotation, z + 180, near);
    return distance(first, near) <= distance(second, near) ? first : second;
}

/// Rounds the components that have changed, and keeps the others to the last digit.
DVec3 tidied(const DVec3& before, DVec3 after, const DVec3& size) {
    for (int i = 0; i < 3; ++i)
        after[i] = std::abs(after[i] - before[i]) < size[i] * 1e-4 ? before[i] : rounded_for(after[i], size[i]);
    return after;
}

/// The space that a node's edit acts in, and the point of it that the edit turns about.
struct Frame {
    Affine to_world{1};
    DVec3 pivot{0};
};

Frame frame_of(const Document& document, const NodeId& node) {
    if (node.path.empty()) return {};
    const World& world = document.world();
    const Item item = value_or_default(world.items, node.item);
    const Asset* asset = asset_of(world, document.assets(), item.uses);
    const Index row = asset == nullptr ? kNone : asset->find_node(node.path);
    if (row == kNone) return {};
    Frame frame{to_affine(item.transform), asset->pivot(row)};
    // A path sorts after those that it starts with, so these come from the top down.
    for_each_edit(world.nodes, node.item, [&](const NodeId& other, const NodeEdit& edit) {
        const bool is_above = node.path.starts_with(other.path) && node.path[other.path.size()] == '/';
        if (const Index above = is_above ? asset->find_node(other.path) : kNone; above != kNone)
            frame.to_world = chain(frame.to_world, about_pivot(edit.transform, asset->pivot(above)));
    });
    return frame;
}

}  // namespace

Handles::Handles(const Document& document, const NodeId& node, const std::optional<DVec3>& centre, double size)
    : start_(transform_of(document.world(), node)), size_(size) {
    const Frame frame = frame_of(document, node);
    axes_ = DMat3(frame.to_world);
    size_ /= std::max({length(axes_[0]), length(axes_[1]), length(axes_[2])});
    if (centre) arm_ = frame.pivot + start_.translation - inverse(axes_) * (*centre - frame.to_world[3]);
}

DMat3 Handles::own_axes() const { return axes_ * rotation_by(start_.rotation); }

Transform Handles::shifted(const DVec3& offset) const {
    return {tidied(start_.translation, start_.translation + offset, DVec3(size_ / 10)), start_.rotation, start_.scale};
}

Transform Handles::moved(int axis, double units) const { return shifted(DMat3(1)[axis] * units); }

Transform Handles::turned(int axis, double degrees) const {
    constexpr double kFineAngle = 0.05;  // Its second digit is a thousandth of a degree.
    const DMat3 turn = rotation_by(DMat3(1)[axis] * degrees);
    Transform result = shifted(turn * arm_ - arm_);
    const DVec3 angles = nearest_angles(turn * rotation_by(start_.rotation), start_.rotation);
    result.rotation = tidied(start_.rotation, angles, DVec3(kFineAngle));
    return result;
}

Transform Handles::scaled(const DVec3& factors) const {
    const DMat3 rotation = rotation_by(start_.rotation);
    Transform result = shifted(rotation * (factors * (transpose(rotation) * arm_)) - arm_);
    result.scale = tidied(start_.scale, start_.scale * factors, abs(start_.scale * factors) / 100.0);
    return result;
}

}  // namespace ludus::world
