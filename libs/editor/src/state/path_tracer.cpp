#include "ludus/editor/path_tracer.h"

#include "ludus/render/denoise.h"

namespace ludus::editor {

/// What only the tracer's thread touches.
struct PathTracer::Worker {
    using Clock = std::chrono::steady_clock;

    PathTracer& owner;
    std::shared_ptr<const SceneMaker> scene;
    std::optional<Renderer> renderer;
    RenderStatus status;
    bool denoised = false;
    Clock::time_point next_frame;

    void serve() {
        for (;;) {
            std::unique_lock lock(owner.mutex_);
            owner.changed_.wait(lock, [&] { return owner.closing_ || owner.request_ || owner.denoising_ != denoised; });
            if (owner.closing_) return;
            const std::optional<Request> request = std::exchange(owner.request_, {});
            lock.unlock();
            const Result<> outcome = guarded([&] { request ? trace(*request) : publish(); });
            if (outcome) continue;
            renderer.reset();
            tell(std::unexpected(outcome.error()));
        }
    }

    [[nodiscard]] bool wanted() const {
        const std::scoped_lock lock(owner.mutex_);
        return !owner.closing_ && !owner.request_;
    }

    void tell(Result<TracedFrame> news) const {
        const std::scoped_lock lock(owner.mutex_);
        if (!owner.request_) owner.news_ = std::move(news);
    }

    void trace(const Request& request) {
        if (std::exchange(scene, request.scene) != request.scene) renderer.reset();
        if (!scene) return;
        if (renderer) {
            unwrap(renderer->restart(request.settings));
        } else {
            Progress progress([this](std::string_view /*stage*/, double /*fraction*/) { return wanted(); });
            renderer = unwrap(Renderer::create((*scene)(progress), request.settings));
        }
        next_frame = {};
        if (!wanted()) return;
        unwrap(renderer->run([this](const RenderStatus& so_far) {
            status = so_far;
            if (wanted() && (status.fraction >= 1 || Clock::now() >= next_frame)) publish();
            return wanted();
        }));
    }

    void publish() {
        {
            const std::scoped_lock lock(owner.mutex_);
            denoised = owner.denoising_;
        }
        if (!renderer) return;
        const Clock::time_point begin = Clock::now();
        const auto raw = std::make_shared<const Picture>(unwrap(renderer->picture()));
        TracedFrame frame{raw, raw, status, renderer->device()};
        if (denoised) {
            Picture smooth = *raw;
            unwrap(denoise(smooth));
            frame.shown = std::make_shared<const Picture>(std::move(smooth));
        }
        tell(std::move(frame));
        // Developing and denoising take at most a third of the time.
        next_frame = Clock::now() + 2 * (Clock::now() - begin);
    }
};

PathTracer::PathTracer() : thread_([this] { Worker{*this}.serve(); }) {}

PathTracer::~PathTracer() {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
    changed_.notify_one();
}

void PathTracer::start(std::shared_ptr<const SceneMaker> scene, const RenderSettings& settings) {
    const std::scoped_lock lock(mutex_);
    request_ = {std::move(scene), settings};
    news_.reset();
    changed_.notify_one();
}

void PathTracer::set_denoising(bool on) {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(denoising_, on) != on) changed_.notify_one();
}

std::optional<Result<TracedFrame>> PathTracer::take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(news_, {});
}

}  // namespace ludus::editor
