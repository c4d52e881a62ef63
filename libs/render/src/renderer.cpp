#include "ludus/render/renderer.h"

#include <bit>
#include <chrono>

#include <fmt/format.h>

#include "film_storage.h"
#include "plan.h"

namespace ludus {

class Renderer::State {
public:
    explicit State(Bundle bundle) : bundle_(std::move(bundle)) {}

    void restart(const RenderSettings& settings) {
        const Plan plan = make_plan(bundle_.tables(), settings);
        if (plan.neutral_sky != plan_.neutral_sky || settings.estimator != settings_.estimator ||
            settings.device != settings_.device) {
            backend_.reset();
        }
        settings_ = settings;
        plan_ = plan;
        done_ = {plan_.samples.first, plan_.samples.first};
        needed_for_error_ = 0;
        resumed_.reset();
        notes_.clear();
        if (plan_.neutral_sky && settings.sky == NeutralSky::Auto) {
            notes_.emplace_back("The scene has no light, so it is shown under a neutral sky.");
        }
        if (!settings.checkpoint.empty()) resume();
        if (backend_) {
            backend_->restart(assignment());
        } else {
            scene_.emplace(bundle_, settings.estimator, plan_.neutral_sky);
            backend_ = make_backend(assignment());
        }
    }

    [[nodiscard]] std::string device() const { return backend_->name(); }
    [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

    RenderStatus run(const std::function<bool(const RenderStatus&)>& observer) {
        const Clock::time_point start = Clock::now();
        RenderStatus status;
        double saved_at = 0;
        for (bool go_on = true; go_on && done_.end < plan_.samples.end;) {
            take_pass(next_pass(status), start, status);
            status.fraction = fraction_done(status);
            go_on = (!observer || observer(status)) && status.fraction < 1;
            if (!settings_.checkpoint.empty() &&
                (!go_on || status.seconds - saved_at >= settings_.checkpoint_seconds)) {
                write_file(settings_.checkpoint, unwrap(to_exr(picture())));
                saved_at = status.seconds;
            }
        }
        return status;
    }

    RenderStatus add_samples(std::uint32_t count) {
        RenderStatus status;
        take_pass(std::min(count, plan_.samples.end - done_.end), Clock::now(), status);
        status.fraction = share_of_samples();
        return status;
    }

    [[nodiscard]] Picture picture() const {
        Picture result = blank_picture();
        result.layers = develop(backend_->film(), plan_.size, done_.end - done_.first);
        if (done_.end > done_.first) result.samples = {done_};
        if (resumed_) unwrap(merge(result, *resumed_, settings_.checkpoint.string()));
        return result;
    }

private:
    using Clock = std::chrono::steady_clock;

    void take_pass(std::uint32_t count, Clock::time_point start, RenderStatus& status) {
        status.rays += backend_->add_samples({done_.end, done_.end + count});
        done_.end += count;
        status.samples += count;
        status.seconds = std::chrono::duration<double>(Clock::now() - start).count();
    }

    [[nodiscard]] double share_of_samples() const {
        return static_cast<double>(done_.end - plan_.samples.first) / (plan_.samples.end - plan_.samples.first);
    }

    [[nodiscard]] Picture blank_picture() const {
        return {.scene = to_string(bundle_.digest()), .settings = plan_.description, .exposure = plan_.camera.exposure};
    }

    [[nodiscard]] bool needs_variance() const { return settings_.layers || settings_.target_error; }

    [[nodiscard]] Assignment assignment() const {
        const transport::Job job{scene_->view(),   scene_->camera(plan_.camera, plan_.size.x, plan_.size.y),
                                 plan_.size.x,     plan_.size.y,
                                 plan_.max_depth,  settings_.seed,
                                 settings_.filter, settings_.estimator};
        return {*scene_,
                job,
                needs_variance(),
                settings_.layers,
                plan_.expected_paths,
                settings_.gpu_bytes,
                settings_.gpu_index};
    }

    std::unique_ptr<Backend> make_backend(const Assignment& assignment) {
        if (settings_.device == Device::Cuda) return make_cuda_backend(assignment);
        if (settings_.device == Device::Auto) {
            auto gpu = guarded([&] { return make_cuda_backend(assignment); });
            if (gpu) return std::move(*gpu);
            if (gpu.error().code != code::kDeviceUnavailable)
                notes_.push_back("Rendering on the CPU: " + gpu.error().message + ".");
        }
        return make_cpu_backend(assignment);
    }

    void resume() {
        const std::string name = settings_.checkpoint.string();
        const OutputFile writable(settings_.checkpoint);
        if (!exists(settings_.checkpoint)) return;
        resumed_ = unwrap(from_exr(InputFile(settings_.checkpoint).read_all(), name));
        Picture blank = blank_picture();
        unwrap(merge(blank, *resumed_, name));
        const std::vector<SampleRange>& held = resumed_->samples;
        if (held.size() != 1 || held[0].first != plan_.samples.first || held[0].end > plan_.samples.end) {
            fail(code::kInvalidArgument, {name}, "holds other samples than this render takes");
        }
        if ((needs_variance() && !resumed_->layers.contains(Layer::Variance)) ||
            (settings_.layers && !resumed_->layers.contains(Layer::Albedo))) {
            fail(code::kInvalidArgument, {name}, "lacks layers that this render needs");
        }
        done_ = {held[0].end, held[0].end};
        notes_.push_back(fmt::format("Resuming from {}, which holds {} sample{} a pixel.", name,
                                     resumed_->sample_count(), resumed_->sample_count() == 1 ? "" : "s"));
    }

    /// With a fixed number of samples the passes are fixed too, and so is every bit of the picture.
    [[nodiscard]] std::uint32_t next_pass(const RenderStatus& status) const {
        const std::uint64_t pixels = std::uint64_t{plan_.size.x} * plan_.size.y;
        std::uint64_t count = std::bit_ceil(backend_->paths_per_pass() / pixels);
        if (settings_.seconds || settings_.target_error) count = std::min<std::uint64_t>(count, status.samples);
        if (settings_.seconds && status.samples > 0) {
            const double affordable = (*settings_.seconds - status.seconds) / status.seconds * status.samples;
            count = static_cast<std::uint64_t>(std::min(static_cast<double>(count), affordable + 0.5));
        }
        return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(count, 1, plan_.samples.end - done_.end));
    }

    [[nodiscard]] double fraction_done(const RenderStatus& status) {
        const std::uint32_t taken = done_.end - plan_.samples.first;
        double fraction = share_of_samples();
        // Stop where one more sample would end further from the time than this.
        if (settings_.seconds)
            fraction = std::max(fraction, status.seconds * (1 + 0.5 / status.samples) / *settings_.seconds);
        // Fewer samples say too little of their own variance. The error falls with the root of their number.
        constexpr std::uint32_t kLeastForError = 16;
        if (settings_.target_error && taken >= kLeastForError) {
            if (taken >= std::min(needed_for_error_, 2 * error_measured_at_)) {
                needed_for_error_ = taken * std::pow(picture().estimated_error() / *settings_.target_error, 2);
                error_measured_at_ = taken;
            }
            fraction = std::max(fraction, taken / std::max(needed_for_error_, 1.0));
        }
        return std::min(fraction, 1.0);
    }

    Bundle bundle_;
    RenderSettings settings_;
    Plan plan_{};
    std::optional<transport::PreparedScene> scene_;
    SampleRange done_;  ///< By the back end.
    std::optional<Picture> resumed_;
    std::vector<std::string> notes_;
    std::unique_ptr<Backend> backend_;
    double needed_for_error_ = 0;
    double error_measured_at_ = 0;
};

Renderer::Renderer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

Result<Renderer> Renderer::create(const Bundle& bundle, const RenderSettings& settings) {
    return guarded([&] {
        auto state = std::make_unique<State>(bundle);
        state->restart(settings);
        return Renderer(std::move(state));
    });
}

Result<> Renderer::restart(const RenderSettings& settings) {
    return guarded([&] { state_->restart(settings); });
}

std::string Renderer::device() const { return state_->device(); }

const std::vector<std::string>& Renderer::notes() const { return state_->notes(); }

Result<RenderStatus> Renderer::run(const std::function<bool(const RenderStatus&)>& observer) {
    return guarded([&] { return state_->run(observer); });
}

Result<RenderStatus> Renderer::add_samples(std::uint32_t count) {
    return guarded([&] { return state_->add_samples(count); });
}

Result<Picture> Renderer::picture() const {
    return guarded([&] { return state_->picture(); });
}

}  // namespace ludus
