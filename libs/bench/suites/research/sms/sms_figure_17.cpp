#include <bit>
#include <numeric>

#include <fmt/format.h>

#include "cases.h"
#include "ludus/bench/norms.h"
#include "shared/sizes.h"
#include "sms/sms_authors_image.h"
#include "sms/sms_parity.h"
#include "sms/sms_slice_tables.h"

namespace ludus::bench::research_suite {
namespace sms {
namespace {

constexpr std::string_view kErrors = "standard errors";

constexpr Check kIntersections{"rays from the floor meet the reflector where the oracle's do", at_most(1e-4), "UV"};
constexpr Check kNormals{"shading normals against the oracle's", at_most(1e-5)};
constexpr Check kContributions{"raw contributions against the oracle's", at_most(1), "%"};
constexpr Check kHighlights{"probed points within a highlight", at_least(100)};
constexpr Check kDerivatives{"analytic derivatives against central differences", at_most(0.1), "%"};
constexpr Check kConstraint{"SMS's roots meet the constraint in float64", at_most(1e-4), "slope"};
constexpr Check kSliceDensity{"slice densities against a test of every triangle", at_most(1), "%"};
constexpr Check kNormalised{"the slice proposal integrates one to one, null draws included", at_most(6), kErrors};
constexpr Check kReference{"relative standard error of the reference", at_most(2), "%"};
constexpr Check kQuadrature{"change of a pixel's quadrature at its last refinement", at_most(0.1), "%"};
constexpr Check kPixels{"the reference's pixels against quadrature, beyond 0.1%", at_most(6), kErrors};
constexpr Check kUnbiased{"MIS and slice: worst quarter of the picture, beyond 1% of the mean", at_most(6), kErrors};
constexpr Check kCapped{"capped SMS: worst quarter of the picture, beyond 5% of the mean", at_most(6), kErrors};

constexpr std::array kRoughnesses{0.005F, 0.02F, 0.1F};
constexpr float kExposure = 5;
constexpr std::uint32_t kProbeDraws = 4096;
constexpr std::uint32_t kMostExtent = 1080;  // The authors' own.
constexpr std::uint32_t kMostPoints = 1U << 24U;

struct Sizes {
    std::uint32_t extent;
    std::uint32_t points;  ///< Of each shift of the reference, at first.
    std::uint32_t shifts;
    std::uint32_t picture_extent;
    std::uint32_t picture_points;
    std::uint32_t resolution;
    std::uint32_t most_trials;
    std::uint32_t checked_rounds;
    float least_guide_alpha;  ///< The surrogate's half slopes are off by about half of it.
};

Sizes sizes_for(Run& run, const Scene& scene, Processor processor) {
    constexpr std::uint32_t kResolution = 64;
    // Only the small generated map allows less. Under the authors', a coarser grid leaves highlights to rare draws.
    const std::uint32_t quick_resolution = std::min(kResolution, scene.normal_map.shape.width / 2);
    const bool gpu = processor == Processor::Gpu;
    const std::string prefix = gpu ? "gpu-" : "cpu-";
    const auto points = [&](const std::string& name, std::uint32_t quick, std::uint32_t full) {
        return std::bit_ceil(size_within(run, prefix + name, quick, full, 2, kMostPoints));
    };
    return {.extent = size_within(run, prefix + "extent", 5, gpu ? 64 : 10, 4, kMostExtent),
            .points = points("reference-points", 1U << 12U, gpu ? 1U << 20U : 1U << 14U),
            .shifts = size_within(run, prefix + "reference-shifts", 8, gpu ? 16 : 8, 8, 256),
            .picture_extent = size_within(run, prefix + "picture-extent", 32, gpu ? 512 : 96, 4, kMostExtent),
            .picture_points = points("picture-points", 1U << 10U, gpu ? 1U << 18U : 1U << 13U),
            .resolution = size_within(run, "resolution", quick_resolution, kResolution, 1, kMostResolution),
            .most_trials = size_within(run, "trial-cap", 4096, 4096, 1, PortableSms::kStreams / 2),
            .checked_rounds = size_within(run, prefix + "checked-rounds", 64, gpu ? 1024 : 128, 1, 1U << 20U),
            .least_guide_alpha = run.size("least-guide-alpha", 0.02F, 0.02F)};
}

/// The sums of the green channel. Single pixels have too few of these estimators' rare, heavy draws for a standard
/// error.
Estimate quarters_of(const Estimate& picture, std::uint32_t extent) {
    Estimate quarters{std::vector<double>(4), std::vector<double>(4)};
    for (std::size_t pixel = 0; pixel < std::size_t{extent} * extent; ++pixel) {
        const std::size_t quarter = pixel / extent * 2 / extent * 2 + pixel % extent * 2 / extent;
        quarters.values[quarter] += picture.values[3 * pixel + 1];
        quarters.standard_errors[quarter] =
            std::hypot(quarters.standard_errors[quarter], picture.standard_errors[3 * pixel + 1]);
    }
    return quarters;
}

double sum_of(const std::vector<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

/// One roughness on one processor.
class Experiment {
public:
    Experiment(Run& run, const Oracle& oracle, const Sizes& sizes, Processor processor, float alpha)
        : run_(run),
          oracle_(oracle),
          sizes_(sizes),
          alpha_(alpha),
          where_(fmt::format("{}, roughness {}", to_string(processor), alpha)) {}

    void probe(const Stage& stage) {
        const SliceStorage storage = tables_for(stage);
        const SliceSampler slice{stage.integrand(alpha_), storage.tables()};
        const ParityProbe probe{stage.manifold(alpha_, sizes_.most_trials), slice, run_.seed()};
        const Parity parity = probe_parity(stage, oracle_, probe, kProbeDraws);
        run_.check(kIntersections, parity.intersection.value, where_);
        run_.check(kNormals, parity.normal.value, where_);
        run_.check(kContributions, 100 * parity.contribution.value, where_);
        run_.check(kHighlights, parity.highlights, where_);
        run_.check(kDerivatives, 100 * parity.derivative.value, where_);
        run_.check(kConstraint, parity.constraint.value, where_);
        run_.check(kSliceDensity, 100 * parity.slice_density.value, where_);
        check_normalisation(stage, slice);
    }

    void compare(const Stage& stage) {
        std::optional<SliceStorage> storage;
        const double preparation = seconds_of([&] { storage = tables_for(stage); });
        run_.measure({where_ + ": preparing the slice tables on the CPU", "s"}, preparation);
        run_.measure({where_ + ": slice tables", "MiB"}, static_cast<double>(storage->bytes()) / (1U << 20U));
        const Estimate reference = reference_for(stage);
        check_pixels(stage, reference);

        PortableSms manifold = stage.manifold(alpha_, sizes_.most_trials);
        if (run_.planted("half-size-light")) manifold.integrand.light.intensity /= 4;
        const Integrand& integrand = manifold.integrand;
        // Rounds cost about the same, although draws differ by orders of magnitude. Only a timed CPU needs short ones.
        const std::uint32_t scale = stage.processor() == Processor::Gpu || run_.quick() ? 8 : 1;
        const std::array estimators{
            estimator_of("connection MIS", ConnectionMis{integrand}, stage.workload(256 * scale)),
            estimator_of("portable SMS", manifold, stage.workload(scale)),
            estimator_of("slice", SliceSampler{integrand, storage->tables()}, stage.workload(16 * scale))};
        const Estimate quarters = quarters_of(reference, stage.extent());
        run_.table({where_ + ": the picture's total",
                    {"estimator", "draws", "capped", "over the reference's", "standard error"},
                    {check_mean(stage, estimators[0], quarters, kUnbiased, 0.01),
                     check_mean(stage, estimators[1], quarters, kCapped, 0.05),
                     check_mean(stage, estimators[2], quarters, kUnbiased, 0.01)}});
        if (stage.processor() == Processor::Gpu) hold_contest(stage, Clock::Gpu, estimators, reference);
        hold_contest(stage, Clock::Wall, estimators, reference);
    }

private:
    [[nodiscard]] SliceStorage tables_for(const Stage& stage) const {
        return {stage, sizes_.resolution, std::max(alpha_, sizes_.least_guide_alpha)};
    }

    void check_normalisation(const Stage& stage, const SliceSampler& slice) {
        Workload workload = stage.workload(size_within(run_, "normalisation-draws", 1024, 8192, 2, kMostPoints));
        workload.channels = 1;
        const std::unique_ptr<Accumulator> sums = accumulate(SliceArea{slice}, workload, run_.seed());
        sums->advance(1);
        const Estimate areas = sums->estimate();
        const auto lit = static_cast<double>(std::ranges::count(stage.floor(), true, &FloorPoint::lit));
        const double dropped = run_.planted("uncounted-nulls") ? static_cast<double>(areas.nulls) : 0;
        const double counted = lit - dropped / workload.draws_per_round;
        run_.check(kNormalised, std::abs(sum_of(areas.values) - counted) / norm_of(areas.standard_errors), where_);
    }

    /// With more points until it is certain enough.
    Estimate reference_for(const Stage& stage) {
        for (std::uint32_t points = sizes_.points;;) {
            Estimate reference = render_reference(stage, alpha_, points, sizes_.shifts, run_.seed());
            const double percent = 100 * norm_of(reference.standard_errors) / norm_of(reference.values);
            const double excess = percent / kReference.tolerance.bound;
            if (excess > 1 && points < kMostPoints) {
                // At best the error falls as one over the points.
                points = std::min(kMostPoints, points * std::bit_ceil(static_cast<std::uint32_t>(std::ceil(excess))));
                continue;
            }
            run_.check(kReference, percent, where_);
            run_.measure({where_ + ": points in a shift of the reference", "", Better::Neither}, points);
            return reference;
        }
    }

    /// Refined until it settles.
    DVec3 quadrature_of(const FloorPoint& pixel, const std::string& where) {
        constexpr unsigned kMostRefinements = 3;
        DVec3 value = oracle_.integrate(pixel, alpha_, 0);
        double percent = std::numeric_limits<double>::infinity();
        for (unsigned step = 1; step <= kMostRefinements && !kQuadrature.tolerance.accepts(percent); ++step) {
            const DVec3 coarser = std::exchange(value, oracle_.integrate(pixel, alpha_, step));
            percent = 100 * distance(coarser, value) / length(value);
        }
        run_.check(kQuadrature, percent, where);
        return value;
    }

    /// From the brightest down, the pixels at which none, a third and two thirds of the picture's light have passed.
    void check_pixels(const Stage& stage, const Estimate& reference) {
        std::vector<std::size_t> ranking(stage.floor().size());
        std::ranges::iota(ranking, 0);
        const auto green = [&](std::size_t pixel) { return reference.values[3 * pixel + 1]; };
        std::ranges::stable_sort(ranking, std::greater(), green);
        std::vector<double> passed(ranking.size());
        std::transform_inclusive_scan(ranking.begin(), ranking.end(), passed.begin(), std::plus(), green);
        for (const double share : {0.0, 1.0 / 3, 2.0 / 3}) {
            const std::size_t pixel = ranking[std::ranges::lower_bound(passed, share * passed.back()) - passed.begin()];
            const std::string where =
                fmt::format("{}, pixel {}, {}", where_, pixel % stage.extent(), pixel / stage.extent());
            const DVec3 fine = quadrature_of(stage.floor()[pixel], where);
            for (int channel = 0; channel < 3; ++channel) {
                const std::size_t i = 3 * pixel + channel;
                const Estimate rendered{{reference.values[i]}, {reference.standard_errors[i]}};
                run_.check(kPixels, worst_deviation(rendered, {{fine[channel]}}, 0.001 * fine[channel]), where);
            }
        }
    }

    /// On a fixed number of draws, so that a slow machine does not get fewer of the rare ones. Gives a table's row.
    std::vector<std::string> check_mean(const Stage& stage, const Estimator& estimator, const Estimate& expected,
                                        const Check& check, double slack) {
        const std::unique_ptr<Accumulator> sums = estimator.start(run_.seed());
        sums->advance(sizes_.checked_rounds);
        const Estimate picture = sums->estimate();
        const Estimate observed = quarters_of(picture, stage.extent());
        const double total = sum_of(expected.values);
        run_.check(check, worst_deviation(observed, expected, slack * total / 4), where_ + ", " + estimator.name);
        return {estimator.name, fmt::to_string(picture.samples), fmt::to_string(picture.capped),
                fmt::format("{:.4f}", sum_of(observed.values) / total),
                fmt::format("{:.4f}",
                            std::hypot(norm_of(observed.standard_errors), norm_of(expected.standard_errors)) / total)};
    }

    void hold_contest(const Stage& stage, Clock clock, std::span<const Estimator> estimators,
                      const Estimate& reference) {
        const EqualTime rules{.title = fmt::format("{}, {} time", where_, clock == Clock::Gpu ? "device" : "wall"),
                              .clock = clock,
                              .seconds = run_.size("seconds", 0.4, 0.4),
                              .trials = size_within(run_, "trials", 1, 3, 1, 1000),
                              .picture_width = clock == Clock::Wall ? stage.extent() : 0,
                              .exposure = kExposure};
        compare_at_equal_time(run_, rules, estimators, reference);
    }

    Run& run_;
    const Oracle& oracle_;
    const Sizes& sizes_;
    float alpha_;
    std::string where_;
};

/// A larger picture than the contests can afford, which is also what the authors' image is set against.
void show_figure(Run& run, const Scene& scene, const Stage& stage, std::uint32_t points,
                 const std::optional<Image>& authors_image) {
    const float alpha = run.size("picture-roughness", 0.02F, 0.02F);
    Image picture({stage.extent(), stage.extent(), {SampleType::F32, 3}});
    std::ranges::transform(render_shift(stage, alpha, points, run.seed()), picture.samples<float>().begin(),
                           [](double value) { return static_cast<float>(value); });
    run.picture(fmt::format("The declared integral at roughness {}: the gold itself stays black", alpha),
                picture.view(), kExposure);
    if (authors_image) compare_with_authors(run, scene, stage, picture, *authors_image, kExposure);
}

void run_experiments(Run& run) {
    constexpr std::uint32_t kProbeExtent = 8;
    const auto authors_image =
        run.parameter("authors-image").transform([&](const Path& path) { return read_authors_image(run, path); });
    const Scene scene = load_scene(run);
    const Oracle oracle(scene);
    std::vector<Vec2> slopes = decode_slopes(scene.normal_map);
    if (run.planted("flipped-green")) {
        for (Vec2& slope : slopes) slope.y = -slope.y;
    }
    const std::vector<Processor> processors = run.processors();
    const Sizes largest = sizes_for(run, scene, processors.back());
    show_figure(run, scene, {processors.back(), scene, slopes, largest.picture_extent}, largest.picture_points,
                authors_image);
    for (const Processor processor : processors) {
        const Sizes sizes = sizes_for(run, scene, processor);
        const Stage probed(processor, scene, slopes, kProbeExtent);
        const Stage compared(processor, scene, slopes, sizes.extent);
        for (const float alpha : kRoughnesses) {
            Experiment experiment(run, oracle, sizes, processor, alpha);
            experiment.probe(probed);
            experiment.compare(compared);
        }
    }
}

Case describe() {
    return {.id = "research/sms-figure-17",
            .topic = Topic::Research,
            .contract =
                "Connection MIS, portable SMS and a slice proposal estimate the light that a rough, bumpy gold plate "
                "throws on a floor. Each agrees with a float64 oracle and with a reference that quadrature checks, "
                "and they are compared at equal time.",
            .inputs =
                "Figure 17 of Zeltner, Georgiev and Jakob, \"Specular Manifold Sampling for Rendering High-Frequency "
                "Caustics and Glints\", 2020, with the textures of your copy of their repository, or generated ones. "
                "The slice proposal is the Ludus engine's, after Steinberg's draft \"Slice Sampling\".",
            .workload =
                "Roughness 0.005, 0.02 and 0.1; 64 x 64 pixels on a GPU and 10 x 10 on the CPU; three trials of "
                "0.4 s for each estimator and clock.",
            .warm_up = "one round of each estimator; it and the slice tables are outside the budgets, and timed apart",
            .checks = {kIntersections, kNormals, kContributions, kHighlights, kDerivatives, kConstraint, kSliceDensity,
                       kNormalised, kReference, kQuadrature, kPixels, kUnbiased, kCapped},
            .faults = {{"flipped-green", {kNormals, kContributions, kDerivatives, kConstraint, kSliceDensity, kPixels}},
                       {"half-size-light", {kUnbiased, kCapped}},
                       {"uncounted-nulls", {kNormalised}}},
            .parameters = {{"authors-image", "an EXR from the authors' program, rendered at picture-roughness"}},
            .limitations =
                {"Only camera, floor, gold, light is integrated, through the centres of pixels. The gold stays "
                 "black, and the draws of such pixels are null. This is no parity with the authors' renders.",
                 "Portable SMS is not the authors' solver: its constraint, tolerances and test for the same root "
                 "differ. It is not unbiased: its trials are capped. Every capped draw is counted.",
                 "The slice proposal inverts a triangulated surrogate, not the BSDF's map, and checks in floats "
                 "do not certify its density. Its tables must be rebuilt when anything moves.",
                 "The reference's spread and three pixels of quadrature do not bound its error. On so small a "
                 "picture, launches, occupancy and a few rare draws affect the ranking. It shows no advantage over "
                 "the state of the art: the released PSMS-ReSTIR scene has no roughness, and is not compared."},
            .run = run_experiments};
}

}  // namespace
}  // namespace sms

Case sms_figure_17() { return sms::describe(); }

}  // namespace ludus::bench::research_suite
