#pragma once

#include "ludus/world/document.h"

namespace ludus::world {

/// What dragging a gizmo makes of the transform that an item or a node has now. Each result is for set_transform(),
/// and its changed numbers are rounded to what a person can read.
class Handles {
public:
    /// It turns and scales about `centre`, or else about its own origin. `size` is the gizmo's; a move is rounded to a
    /// hundredth of it, or finer. Both are in the World's space.
    Handles(const Document& document, const NodeId& node, const std::optional<DVec3>& centre, double size);

    /// In the World, a unit along each axis that it moves along and turns about.
    [[nodiscard]] const DMat3& axes() const { return axes_; }
    /// The same for those that it is scaled along, which turn with it.
    [[nodiscard]] DMat3 own_axes() const;

    [[nodiscard]] Transform moved(int axis, double units) const;
    [[nodiscard]] Transform turned(int axis, double degrees) const;
    [[nodiscard]] Transform scaled(const DVec3& factors) const;

private:
    [[nodiscard]] Transform shifted(const DVec3& offset) const;

    Transform start_;
    DMat3 axes_{1};
    DVec3 arm_{0};  ///< From the centre to the transform's origin, along axes_.
    double size_;   ///< Along axes_.
};

}  // namespace ludus::world
