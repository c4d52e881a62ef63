// The editor's turn of work, and what it shows.

#include "ludus/editor/editor.h"

#include <algorithm>
#include <cmath>

#include "ludus/editor/play.h"

namespace ludus::editor {

void Editor::update() {
    finish_task();
    finish_writing();
    if (!task_ && !preview_ && !error_ && !waiting_imports_.empty()) {
        post([this, path = waiting_imports_.front()] { begin_import(path); });
        waiting_imports_.pop_front();
    }
    while (!posted_.empty()) {
        const Action action = std::move(posted_.front());
        posted_.pop_front();
        run(action);
    }
    refresh();
    update_pose();
    update_trace();
}

void Editor::run(const Action& action) {
    const Result<> outcome = guarded(action);
    if (outcome) return;
    error_ = outcome.error();
    when_saved_ = {};
}

void Editor::start(std::string title, std::function<Action(Progress&)> work) {
    end_play();
    drop_task();
    task_ = std::make_unique<Task>(std::move(title), std::move(work));
}

void Editor::drop_task() {
    if (task_) cancelled_.emplace_back(std::move(task_))->cancel();
}

void Editor::cancel_task() {
    post([this] {
        if (task_) {
            drop_task();
            waiting_imports_.clear();
            status_ = "Cancelled";
        } else if (writing_) {
            writing_->cancel();
        }
    });
}

void Editor::finish_task() {
    std::erase_if(cancelled_, [](const std::unique_ptr<Task>& task) { return task->done(); });
    // A result waits for a Cancel that is on its way.
    if (task_ && task_->done() && posted_.empty()) run([this] { unwrap(std::exchange(task_, {})->take())(); });
}

void Editor::refresh() {
    if (std::exchange(listed_revision_, document().revision()) == document().revision()) return;
    end_play();
    ++shown_revision_;
    outline_.refresh(document());
    problems_ = session_.problems();
    const auto forget_if_gone = [&](auto& id) {
        if (id && scene().find(*id) == kNone) id.reset();
    };
    forget_if_gone(selection_.node);
    forget_if_gone(selection_.material);
    forget_if_gone(selection_.light);
}

SceneMaker Editor::scene_maker() const {
    if (timeline.posed())
        return [posed = *timeline.posed()](Progress& progress) { return unwrap(to_bundle(posed, {}, progress)); };
    if (preview_) return [bundle = preview_->asset.bundle](Progress& /*progress*/) { return bundle; };
    return [snapshot = scene()](Progress& progress) { return unwrap(world::to_bundle(snapshot, progress)); };
}

void Editor::update_trace() {
    TraceState state;
    if (view.path_trace && !play_ && !shown().tables.placements.empty()) {
        state = {shown_revision_, hash_block(bytes_of(std::span(&camera, 1))), view.size, view.ray_template,
                 view.samples};
    }
    tracer_.set_denoising(view.denoise);
    if (state != trace_state_) {
        if (state.revision != trace_state_.revision) {
            traced_scene_ = state.revision == 0 ? nullptr : std::make_shared<const SceneMaker>(scene_maker());
        }
        trace_state_ = state;
        traced_.reset();
        const RayTemplate& rays = kRayTemplates.at(view.ray_template);
        tracer_.start(traced_scene_, {.camera = camera,
                                      .size = view.size,
                                      .max_depth = rays.max_depth,
                                      .samples = view.samples,
                                      .estimator = rays.estimator,
                                      .layers = true});
    }
    std::optional<Result<TracedFrame>> news = tracer_.take();
    if (news && news->has_value()) {
        traced_ = std::move(**news);
    } else if (news) {
        error_ = news->error();
        view.path_trace = view.denoise = false;
    }
}

void Editor::look_through(const SceneTables& tables) {
    camera = tables.cameras.empty() ? frame_bounds(tables.info.bounds) : tables.cameras[tables.info.camera];
    // The view outlives the rows of this scene, and moves out of its fog and its focus.
    camera.name = {};
    camera.node = camera.medium = kNone;
    camera.lens_radius = 0;
}

float Editor::exposure() const { return camera.exposure * std::exp2(view.exposure_stops); }

bool Editor::busy() const {
    const bool trace_done =
        traced_ && traced_->status.fraction >= 1 && (traced_->shown != traced_->raw) == view.denoise;
    return task_ || writing_ || has_action_to_resume() || !posted_.empty() ||
           (!waiting_imports_.empty() && !preview_ && !error_) || (traced_scene_ && !trace_done);
}

}  // namespace ludus::editor
