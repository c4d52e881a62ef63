#include "ludus/bench/run.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "ludus/bench/gpu.h"
#include "ludus/core/file.h"
#include "ludus/image/convert.h"
#include "ludus/image/display.h"
#include "ludus/image/encode.h"
#include "ludus/image/resample.h"
#include "recorder.h"
#include "report/svg_plot.h"

namespace ludus::bench {
namespace {

using Kind = Tolerance::Kind;

constexpr std::size_t kKeptObservations = 32;
constexpr std::size_t kKeptSamples = 32;  // From more than this, a plot says more than the list.
constexpr std::size_t kLongestFileStem = 60;
// The page holds every picture, and shows each a few hundred pixels high.
constexpr std::size_t kMostShownPixels = std::size_t{1} << 20U;

[[noreturn]] void refuse_undeclared(const Recorder& recorder, std::string_view name) {
    fail(code::kInternalError, {recorder.chosen->id},
         fmt::format("the case does not declare \"{}\" as it uses it", name));
}

/// Grows as an observation nears its bound and passes it.
double badness(const Tolerance& tolerance, const Observation& observation) {
    const double difference = std::abs(observation.observed - observation.expected);
    switch (tolerance.kind) {
        case Kind::AtMost: return observation.observed;
        case Kind::Absolute: return difference;
        case Kind::Relative: return difference == 0 ? 0 : difference / std::abs(observation.expected);
        default: return -observation.observed;
    }
}

bool observe(Recorder& recorder, const Check& check, std::initializer_list<Kind> kinds, Observation observation) {
    const auto record =
        std::ranges::find(recorder.checks, check.name, [](const auto& made) { return made.check.name; });
    if (record == recorder.checks.end() || !std::ranges::contains(kinds, record->check.tolerance.kind))
        refuse_undeclared(recorder, check.name);
    const Tolerance& tolerance = record->check.tolerance;
    const bool passed = tolerance.accepts(observation.observed, observation.expected);
    observation.passed = passed;
    const bool is_worse =
        passed == record->worst.passed ? badness(tolerance, observation) > badness(tolerance, record->worst) : !passed;
    if (record->count++ == 0 || is_worse) record->worst = observation;
    if (!passed) ++record->failures;
    if (record->count <= kKeptObservations || (!passed && record->failures <= kKeptObservations))
        record->kept.push_back(observation);
    if (!passed && recorder.status != Status::Failed) {
        // Saved at once, in case the process does not get much further.
        recorder.status = Status::Failed;
        recorder.reason = describe(check, observation);
        recorder.save();
    }
    return passed;
}

void add_once(std::vector<std::string>& list, std::string_view text) {
    if (!std::ranges::contains(list, text)) list.emplace_back(text);
}

/// A name that is safe in any folder, and that no earlier artifact has.
std::string file_name_for(const Recorder& recorder, std::string_view caption, std::string_view extension) {
    std::string stem;
    for (const char letter : caption.substr(0, kLongestFileStem)) {
        if (std::isalnum(static_cast<unsigned char>(letter)) != 0) {
            stem += static_cast<char>(std::tolower(letter));
        } else if (!stem.empty() && stem.back() != '-') {
            stem += '-';
        }
    }
    if (stem.ends_with('-')) stem.pop_back();
    return fmt::format("{:02}-{}{}", recorder.artifacts.size() + 1, stem, extension);
}

void keep(Recorder& recorder, std::string_view kind, std::string_view caption, const std::string& file,
          ByteSpan bytes) {
    write_file(recorder.folder / file, bytes);
    recorder.artifacts.push_back({std::string(kind), std::string(caption), file, identify(bytes)});
    // In case the process dies. Saving after each of thousands would take quadratic time.
    constexpr std::size_t kAlwaysSaved = 64;
    if (recorder.artifacts.size() < kAlwaysSaved || std::has_single_bit(recorder.artifacts.size())) recorder.save();
}

Bytes png_for_the_page(const ImageView& image) {
    if (image.shape.pixel_count() <= kMostShownPixels) return unwrap(encode_png(image));
    return png_for_the_page(halve(image, Transfer::Srgb).view());
}

Plot quantile_plot(const Metric& metric, std::vector<double> samples) {
    constexpr std::size_t kPoints = 400;
    std::ranges::sort(samples);
    Series curve{.name = metric.name};
    for (std::size_t i = 0; i <= kPoints; ++i)
        curve.points.push_back({100.0 * static_cast<double>(i) / kPoints, samples[i * (samples.size() - 1) / kPoints]});
    const bool is_wide = samples.front() > 0 && samples.back() > 30 * samples.front();
    return {"Distribution of " + metric.name, {"percentile"}, {metric.unit, is_wide}, {curve}};
}

}  // namespace

std::string_view to_string(Processor processor) { return processor == Processor::Cpu ? "CPU" : "GPU"; }

const Options& Run::options() const { return *recorder_->options; }

std::uint64_t Run::seed() const { return options().seed.value_or(recorder_->chosen->seed); }

std::vector<Processor> Run::processors() const {
    std::vector<Processor> chosen;
    if (options().processor != Processor::Gpu) chosen.push_back(Processor::Cpu);
    if (const auto gpu = options().processor == Processor::Cpu ? std::nullopt : gpu_name()) {
        chosen.push_back(Processor::Gpu);
        recorder_->gpu = *gpu;
        add_once(recorder_->backends, *gpu);
    }
    if (chosen.empty()) throw Unsupported("a GPU");
    return chosen;
}

bool Run::planted(std::string_view fault) const {
    if (!std::ranges::contains(recorder_->chosen->faults, fault, &Fault::name)) refuse_undeclared(*recorder_, fault);
    return options().fault == fault;
}

Path Run::work() const {
    Path folder = recorder_->folder / "work";
    create_directories(folder);
    return folder;
}

double Run::choose(std::string_view name, double usual, bool is_count) {
    if (const auto set = options().settings.find(std::string(name)); set != options().settings.end()) {
        const std::string& text = set->second;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), usual);
        constexpr double kLargest = 2e9;  // Every type that a size has can hold it.
        const bool is_valid = error == std::errc() && end == text.data() + text.size() && usual > 0 &&
                              usual <= kLargest && (!is_count || usual == std::floor(usual));
        if (!is_valid) {
            fail(code::kInvalidArgument, {},
                 fmt::format("{} must be a {}number above 0, up to {}", name, is_count ? "whole " : "", kLargest));
        }
    }
    return recorder_->workload[std::string(name)] = usual;
}

std::optional<std::string> Run::parameter(std::string_view name) {
    if (!std::ranges::contains(recorder_->chosen->parameters, name, &Parameter::name))
        refuse_undeclared(*recorder_, name);
    const auto set = options().settings.find(std::string(name));
    if (set == options().settings.end()) return std::nullopt;
    input(name, bytes_of(set->second));
    return set->second;
}

std::optional<Path> Run::asset(const Asset& asset) {
    std::optional<Path> path = find_asset(asset, options());
    if (!path) return path;
    input(asset.name, *path);
    const std::string& found = recorder_->inputs[asset.name].sha256;
    if (asset.sha256.empty()) {
        limitation(asset.name + " is not pinned: compare only runs that record the same SHA-256 for it.");
    } else if (!std::ranges::contains(asset.sha256, found)) {
        unsupported(fmt::format("the version of {} with SHA-256 {}, but {} has {}", asset.name, asset.sha256.front(),
                                path->string(), found));
    }
    return path;
}

void Run::input(std::string_view name, const Path& path) { recorder_->inputs[std::string(name)] = identify(path); }
void Run::input(std::string_view name, ByteSpan content) { recorder_->inputs[std::string(name)] = identify(content); }
void Run::backend(std::string_view name) { add_once(recorder_->backends, name); }
void Run::limitation(std::string_view text) { add_once(recorder_->limitations, text); }

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): a case says all that it has to say through its run.
void Run::unsupported(std::string_view prerequisite) { throw Unsupported(prerequisite); }

bool Run::require(const Check& check, bool holds, std::string_view where) {
    return observe(*recorder_, check, {Kind::Holds}, {std::string(where), holds ? 1.0 : 0.0});
}

bool Run::check(const Check& check, double observed, std::string_view where) {
    return observe(*recorder_, check, {Kind::AtMost, Kind::AtLeast}, {std::string(where), observed});
}

bool Run::compare(const Check& check, double observed, double expected, std::string_view where) {
    return observe(*recorder_, check, {Kind::Absolute, Kind::Relative}, {std::string(where), observed, expected});
}

Distribution Run::measure(const Metric& metric, std::span<const double> samples) {
    std::vector<double> finite(samples.begin(), samples.end());
    std::erase_if(finite, [](double sample) { return !std::isfinite(sample); });
    if (finite.empty()) {
        limitation(metric.name + " could not be measured.");
        return distribution_of({});
    }
    const Distribution distribution = distribution_of(finite);
    const std::size_t left_out = samples.size() - finite.size();
    const bool has_many = finite.size() > kKeptSamples;
    recorder_->measurements.push_back({metric, distribution, has_many ? std::vector<double>() : finite});
    if (has_many) plot(quantile_plot(metric, std::move(finite)));
    if (left_out == 0) return distribution;
    limitation(fmt::format("{} leaves out {} of {} samples, as not finite.", metric.name, left_out, samples.size()));
    // A check of the result must not pass on the rest.
    return distribution_of({samples.begin(), samples.end()});
}

void Run::plot(const Plot& plot) {
    keep(*recorder_, "plot", plot.title, file_name_for(*recorder_, plot.title, ".svg"), bytes_of(to_svg(plot)));
}

void Run::table(Table table) { recorder_->tables.push_back(std::move(table)); }

void Run::picture(std::string_view caption, const ImageView& image, float exposure) {
    const Path file = file_name_for(*recorder_, caption, ".png");
    if (!image.shape.format.is_float()) {
        keep(*recorder_, "picture", caption, file, png_for_the_page(image));
        if (image.shape.pixel_count() > kMostShownPixels)
            keep(*recorder_, "raw", caption, Path(file).replace_extension(".whole.png"), unwrap(encode_png(image)));
        return;
    }
    LayeredImage raw;
    raw.layers.push_back({{"R", "G", "B"}, to_float(image, Transfer::Linear, 3)});
    keep(*recorder_, "picture", caption, file, png_for_the_page(to_display(raw.layers[0].image, exposure).view()));
    keep(*recorder_, "raw", caption, Path(file).replace_extension(".exr"), unwrap(encode_exr(raw)));
}

void Run::artifact(std::string_view file_name, ByteSpan content) {
    keep(*recorder_, "file", file_name, Path(file_name).filename(), content);
}

double seconds_of(const std::function<void()>& work) {
    const auto began = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

}  // namespace ludus::bench
