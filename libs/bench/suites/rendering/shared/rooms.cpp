#include "shared/rooms.h"

#include <algorithm>

#include <fmt/format.h>

#include "importing.h"
#include "ludus/bench/norms.h"
#include "ludus/core/color.h"

namespace ludus::bench::rendering_suite {
namespace {

/// Each pixel's part, of four: the left and the right half, each cut where half of its light lies above. A part that
/// was merely dark might get no light at all from a template that finds it by chance.
std::vector<std::size_t> parts_of(const Reference& reference) {
    std::vector<std::size_t> parts(reference.is_left_out.size());
    const auto side_of = [&](std::size_t pixel) { return 2 * (pixel % reference.size.x) / reference.size.x; };
    const auto light_of = [&](std::size_t pixel) { return reference.light.values[3 * pixel + 1]; };
    std::array<double, 2> surplus{};  // Of the light that is still to come, over that which has passed.
    for (std::size_t pixel = 0; pixel < parts.size(); ++pixel) surplus[side_of(pixel)] += light_of(pixel);
    for (std::size_t pixel = 0; pixel < parts.size(); ++pixel) {
        parts[pixel] = side_of(pixel) + (surplus[side_of(pixel)] > 0 ? 0 : 2);
        surplus[side_of(pixel)] -= 2 * light_of(pixel);
    }
    return parts;
}

Series row_of(std::string name, const Estimate& estimate, glm::uvec2 size, Series::Style style) {
    Series series{std::move(name), {}, style};
    for (std::size_t x = 0; x < size.x; ++x) {
        const std::size_t first = 3 * (std::size_t{size.y} * 3 / 5 * size.x + x);
        const Vec3 color(estimate.values[first], estimate.values[first + 1], estimate.values[first + 2]);
        series.points.push_back({static_cast<double>(x), luminance(color)});
    }
    return series;
}

void plot_row(Run& run, const std::string& title, const Estimate& traced, const Reference& reference) {
    run.plot({title + ": a row of pixels, three fifths down",
              {"pixel"},
              {"luminance (nits)"},
              {row_of("reference", reference.light, reference.size, Series::Style::Line),
               row_of("traced", traced, reference.size, Series::Style::Points)}});
}

}  // namespace

Path write_room(Run& run, const test::QuadScene& scene) {
    return write_input(run, scene.name + ".luscene.json", test::to_luscene(scene));
}

Bundle import_room(Run& run, const test::QuadScene& scene) { return cook_file(write_room(run, scene)).bundle; }

void brighten_emitters(test::QuadScene& scene) {
    for (test::QuadObject& object : scene.objects) object.radiance *= 1.25;
}

void flip_emitters(test::QuadScene& scene) {
    for (test::QuadObject& object : scene.objects) {
        if (object.emits()) std::ranges::for_each(object.quads, std::ranges::reverse);
    }
}

void drop_object(test::QuadScene& scene, std::string_view name) {
    std::erase_if(scene.objects, [&](const test::QuadObject& object) { return object.name == name; });
}

// Pixels have independent errors, so the spread of a region's errors gives the standard error of their sum. Unlike a
// variance from the samples, it knows what stratification has gained.
double bias_of(const Estimate& estimate, const Reference& reference) {
    constexpr double kSlack = 0.005;
    struct Region {
        double light = 0;
        double error = 0;
        double squares = 0;
    };
    constexpr std::size_t kWhole = 4;
    std::array<Region, 3 * (kWhole + 1)> regions;
    const std::vector<std::size_t> parts = parts_of(reference);
    for (std::size_t i = 0; i < estimate.values.size(); ++i) {
        const double error = estimate.values[i] - reference.light.values[i];
        for (const std::size_t part : {parts[i / 3], kWhole}) {
            Region& region = regions[3 * part + i % 3];
            region.light += reference.light.values[i];
            region.error += error;
            region.squares += error * error;
        }
    }
    Estimate errors;
    for (const Region& region : regions) {
        errors.values.push_back(std::max(std::abs(region.error) - kSlack * region.light, 0.0));
        errors.standard_errors.push_back(std::sqrt(region.squares));
    }
    return worst_deviation(errors, {std::vector<double>(regions.size())}, 0);
}

void check_direct_light(Run& run, const std::string& title, const Bundle& bundle, Processor processor,
                        const Reference& exact, const Check& error) {
    const std::string where = fmt::format("{}, {}, direct light", title, to_string(processor));
    RenderSettings settings = settings_for(run, processor, exact.size, 1024);
    settings.max_depth = 1;
    const Picture picture = render(run, bundle, settings);
    const Estimate traced = to_estimate(picture, exact.is_left_out);
    run.check(error, 100 * nrmse_of(traced.values, exact.light.values), where);
    run.check(kUnbiased, bias_of(traced, exact), where);
    run.picture(where, picture.color().view());
    plot_row(run, where, traced, exact);
}

void check_bounced_light(Run& run, const Bundle& bundle, Processor processor, const Reference& walked,
                         std::uint32_t depth) {
    const std::string where = fmt::format("{}, all bounces", to_string(processor));
    RenderSettings settings = settings_for(run, processor, walked.size, run.size("samples of all bounces", 128U, 512U));
    settings.max_depth = depth;
    const Picture picture = render(run, bundle, settings);
    const Estimate traced = to_estimate(picture, walked.is_left_out);
    run.check(kUnbiased, bias_of(traced, walked), where);
    run.picture(where, picture.color().view());
    plot_row(run, where, traced, walked);
}

}  // namespace ludus::bench::rendering_suite
