#pragma once

#include "canvas.h"
#include "panels.h"

namespace ludus::editor {

/// The picture, and what the pointer does in it: selecting, moving the selection, and steering the camera.
class ViewPanel {
public:
    explicit ViewPanel(Viewport viewport) : canvas_(std::move(viewport)) {}

    /// Fills the rest of the current ImGui window.
    void show(Editor& editor);
    [[nodiscard]] const Canvas& canvas() const { return canvas_; }

private:
    /// A drag of one of the selection's arrows.
    struct Grab {
        int axis;
        world::Transform start;
        ImVec2 per_unit;  ///< How far the arrow's foot moves on the screen for a unit of translation.
    };

    [[nodiscard]] std::optional<ImVec2> to_screen(const Camera& camera, const DVec3& point) const;
    [[nodiscard]] std::optional<Pick> pick_at(const ImVec2& pointer) const;
    /// Draws them, and returns the row of the one under the pointer, or kNone.
    [[nodiscard]] Index light_markers(const Editor& editor) const;
    [[nodiscard]] std::optional<DVec3> handle_origin(const Editor& editor) const;
    /// Draws the arrows, and returns the one under the pointer.
    [[nodiscard]] std::optional<Grab> move_handles(const Editor& editor) const;
    void drag_selection(Editor& editor) const;
    void steer(Editor& editor);
    void click(Editor& editor, Index light) const;

    Canvas canvas_;
    ImVec2 corner_;
    ImVec2 size_;
    std::optional<Grab> grab_;
    bool dragged_ = false;
};

}  // namespace ludus::editor
