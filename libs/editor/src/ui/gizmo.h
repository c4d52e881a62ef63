#pragma once

#include <imgui.h>

#include "ludus/editor/editor.h"
#include "ludus/world/handles.h"

namespace ludus::editor {

/// Where the picture lies in the window.
struct PictureArea {
    ImVec2 corner;
    ImVec2 size;

    /// Nothing for a point behind the eye.
    [[nodiscard]] std::optional<ImVec2> place_of(const Camera& camera, const DVec3& point) const;
};

/// One of the selection's arrows, rings or knobs, and what a drag of it does.
struct Grip {
    static constexpr int kAllAxes = 3;

    Tool tool;
    int axis;
    world::NodeId node;
    world::Handles handles;
    ImVec2 per_unit;  ///< How far the pointer goes for a unit of a move, for a degree, or for twice the size.
    double step;      ///< What Ctrl snaps a move, an angle or a factor to.

    /// Follows the left button's drag.
    void drag(Editor& editor) const;
};

/// Draws the handles of the editor's tool, and returns the one under the pointer. `bounds` are the selection's.
[[nodiscard]] std::optional<Grip> draw_gizmo(const Editor& editor, const PictureArea& area, const DBounds& bounds,
                                             const std::optional<Grip>& held);

/// Whether it lies anywhere, as a sun and a sky do not.
[[nodiscard]] bool has_position(const Light& light);

[[nodiscard]] float length_of(const ImVec2& vector);

}  // namespace ludus::editor
