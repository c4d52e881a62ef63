#include "canvas.h"

#include <chrono>

#include <fmt/format.h>

#include "ludus/image/display.h"
#include "ludus/viewport/navigation.h"
#include "widgets.h"

namespace ludus::editor {
namespace {

constexpr double kMovingFrameSeconds = 0.05;
constexpr double kRestSeconds = 0.15;
constexpr double kRefiningSeconds = 1;
constexpr double kMostRasterSamples = 16;
constexpr double kCoarsestDivisor = 4;

Digest view_digest(const Editor& editor) {
    const glm::uvec2 size = editor.view.size;
    const Digest rest{std::uint64_t{size.x} << 32U | size.y, editor.view.fill_light ? 1U : 0U};
    return hash_block(bytes_of(std::array{hash_block(bytes_of(std::span(&editor.camera, 1))), rest}));
}

}  // namespace

bool Canvas::follow_scene(Editor& editor) {
    if (std::exchange(revision_, editor.shown_revision()) == editor.shown_revision()) return false;
    if (const Result<> uploaded = viewport_.set_scene(editor.shown()); !uploaded) {
        // The World may have unsaved changes, so the editor goes on without a picture.
        editor.report(uploaded.error());
        unwrap(viewport_.set_scene({}));
    }
    return true;
}

bool Canvas::follow_selection(const Editor& editor, bool scene_changed) {
    if (std::exchange(selection_, editor.selection()) == editor.selection() && !scene_changed) return false;
    const Index node = editor.preview() != nullptr || editor.play() != nullptr ? kNone : editor.selected_node();
    viewport_.select(node == kNone ? std::vector<Index>() : editor.scene().placements_under(node));
    selected_bounds_ = node == kNone ? DBounds() : editor.shown_bounds(node);
    return true;
}

void Canvas::draw(Editor& editor, std::uint32_t divisor, bool keeps_sky_shadows) {
    const auto begin = std::chrono::steady_clock::now();
    size_ = max(editor.view.size / divisor, 1U);
    const Result<FrameStats> drawn =
        viewport_.draw({editor.camera, size_, editor.view.fill_light, samples_, keeps_sky_shadows});
    if (!drawn) editor.report(drawn.error());
    stats_ = drawn.value_or(FrameStats());
    Viewport::finish();
    if (divisor > 1 || keeps_sky_shadows) return;
    frame_seconds_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count();
    ++samples_;
}

void Canvas::adapt_to_picture(Editor& editor) const {
    Image radiance({size_.x, size_.y, {SampleType::F32, 3}});
    std::vector<Vec3> pixels = viewport_.read_radiance();
    pixels.resize(radiance.shape.pixel_count(), Vec3(0));
    std::ranges::copy(pixels, radiance.samples<Vec3>().begin());
    const float authored = editor.camera.exposure;
    editor.view.exposure_stops = authored > 0 ? std::log2(readable_exposure(radiance, authored) / authored) : 0;
    editor.view.wants_auto_exposure = false;
    // An authored target often lies just ahead of the eye, where it is a poor pivot and a poor centre for shadows.
    if (const std::optional<Pick> middle = pick(Vec2(0.5F)); middle && middle->position)
        pivot_at(editor.camera, *middle->position);
}

unsigned Canvas::paint(Editor& editor, double now) {
    const bool scene_changed = follow_scene(editor);
    bool stale = follow_selection(editor, scene_changed);
    const std::shared_ptr<const Picture> traced =
        editor.view.path_trace && editor.traced() ? editor.traced()->shown : nullptr;
    const bool moved = std::exchange(view_, view_digest(editor)) != view_digest(editor) || scene_changed;
    const double wanted =
        editor.view.path_trace ? 1 : std::clamp(kRefiningSeconds / frame_seconds_, 2.0, kMostRasterSamples);
    const bool is_quick = samples_ > 0 && frame_seconds_ < kMovingFrameSeconds;
    if (moved || (traced_ && !traced)) {
        samples_ = 0;
        changed_at_ = now;
        const double divisor = std::clamp(std::sqrt(frame_seconds_ / kMovingFrameSeconds), 1.0, kCoarsestDivisor);
        const bool is_dragged =
            scene_changed && editor.play() == nullptr && ImGui::IsMouseDragging(ImGuiMouseButton_Left);
        draw(editor, static_cast<std::uint32_t>(divisor), is_dragged);
        traced_.reset();
        stale = true;
    } else if (samples_ + 1 <= wanted && (now - changed_at_ >= kRestSeconds || is_quick)) {
        draw(editor, 1);
        stale = true;
    } else if (traced != traced_ && samples_ > 0) {
        traced_ = traced;
        viewport_.replace_radiance(traced->color().view().samples<Vec3>());
        stale = true;
    }
    settled_ = !stale && samples_ + 1 > wanted;
    if (editor.view.wants_auto_exposure) adapt_to_picture(editor);
    if (std::exchange(exposure_, editor.exposure()) != editor.exposure() || stale)
        texture_ = viewport_.present(exposure_);
    return texture_;
}

std::optional<Pick> Canvas::pick(Vec2 place) const { return viewport_.pick(max(place, 0.0F) * Vec2(size_)); }

std::string Canvas::describe(const Editor& editor) const {
    if (const TracedFrame* frame = editor.traced()) {
        return fmt::format("{} of {} samples  ·  {:.1f} s  ·  {}", frame->status.samples, editor.view.samples,
                           frame->status.seconds, frame->device);
    }
    if (editor.shown().tables.placements.empty()) return Viewport::device();
    if (editor.view.path_trace) return "Starting the path tracer…";
    return fmt::format("{} triangles  ·  {} draw{}  ·  {:.1f} ms", grouped(stats_.triangles), stats_.draw_calls,
                       stats_.draw_calls == 1 ? "" : "s", frame_seconds_ * 1000);
}

}  // namespace ludus::editor
