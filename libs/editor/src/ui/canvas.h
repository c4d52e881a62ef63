#pragma once

#include "ludus/editor/editor.h"
#include "ludus/viewport/viewport.h"

namespace ludus::editor {

/// Keeps the viewport's picture in step with the editor, and draws only what has changed. While the view moves on a
/// slow device it draws fewer pixels, and during a drag it keeps the sky's shadows; once it rests, it adds samples.
class Canvas {
public:
    explicit Canvas(Viewport viewport) : viewport_(std::move(viewport)) {}

    /// Returns the texture to show. `now` is in seconds.
    [[nodiscard]] unsigned paint(Editor& editor, double now);
    /// `place` runs from 0 to 1 over the picture.
    [[nodiscard]] std::optional<Pick> pick(Vec2 place) const;
    [[nodiscard]] bool settled() const { return settled_; }
    /// Of the selection; empty if it has no geometry.
    [[nodiscard]] const DBounds& selected_bounds() const { return selected_bounds_; }
    /// A line for the status bar.
    [[nodiscard]] std::string describe(const Editor& editor) const;

private:
    [[nodiscard]] bool follow_scene(Editor& editor);
    [[nodiscard]] bool follow_selection(const Editor& editor, bool scene_changed);
    void draw(Editor& editor, std::uint32_t divisor, bool keeps_sky_shadows = false);
    void adapt_to_picture(Editor& editor) const;

    Viewport viewport_;
    std::uint64_t revision_ = 0;
    Selection selection_;
    DBounds selected_bounds_;
    Digest view_;
    double changed_at_ = 0;
    glm::uvec2 size_{0};
    std::uint32_t samples_ = 0;  ///< At full size.
    double frame_seconds_ = 0;   ///< Of the last full-size frame, or an estimate.
    FrameStats stats_;
    std::shared_ptr<const Picture> traced_;
    float exposure_ = 0;
    unsigned texture_ = 0;
    bool settled_ = false;
};

}  // namespace ludus::editor
