#pragma once

#include "canvas.h"
#include "gizmo.h"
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
    [[nodiscard]] std::optional<Pick> pick_at(const ImVec2& pointer) const;
    /// Draws them, and returns the row of the one under the pointer, or kNone.
    [[nodiscard]] Index light_markers(const Editor& editor) const;
    void steer(Editor& editor);
    void click(Editor& editor, Index light) const;

    Canvas canvas_;
    PictureArea area_;
    std::optional<Grip> grip_;
    bool dragged_ = false;
};

}  // namespace ludus::editor
