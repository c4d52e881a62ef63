#include "flow/flow_checks.h"

#include <fmt/format.h>

#include "flow/flow_oracle.h"
#include "flow/flow_stages.h"
#include "ludus/transport/sampler.h"
#include "luminaire/room_oracle.h"

namespace ludus::bench::research_suite::flow {
namespace {

using glm::dvec2;

constexpr std::uint32_t kDrawsPerProbe = 32;

std::string name_of(const Flow& flow) {
    return fmt::format("{}, {}", to_string(flow.processor()), to_string(flow.model().precision));
}

/// Some parameters that lie together.
struct Block {
    std::string name;
    std::size_t begin = 0;
    std::size_t end = 0;
};

std::vector<Block> blocks_of(const FlowModel& model) {
    std::vector<Block> blocks;
    for (int i = 0; i < kCouplings * kLayers; ++i) {
        const Layer layer = layer_at(i / kLayers, i % kLayers);
        const std::string name = fmt::format("coupling {}, layer {}", i / kLayers + 1, i % kLayers + 1);
        blocks.push_back({name + ", weights", layer.weights, layer.biases()});
        blocks.push_back({name + ", biases", layer.biases(), layer.end()});
    }
    for (std::size_t level = 0; level < kLevels; ++level) {
        const std::size_t end = level + 1 < kLevels ? model.grid.at(level + 1).offset : model.parameters.size();
        blocks.push_back({fmt::format("grid level {}", level + 1), blocks.back().end, end});
    }
    return blocks;
}

/// Along a direction of random signs, in which an error shows at about its own length.
double gradient_error(FlowOracle& oracle, const Example& example, std::span<const float> gradient, const Block& block) {
    constexpr double kStep = 1e-8;
    const std::span<double> parameters = oracle.parameters();
    const auto sign = [](std::size_t i) {
        return transport::hash(static_cast<std::uint32_t>(i)) % 2 == 0 ? -1.0 : 1.0;
    };
    const auto move = [&](double step) {
        for (std::size_t i = block.begin; i < block.end; ++i) parameters[i] += step * sign(i);
    };
    const auto loss = [&] { return -example.weight * oracle.log_density(example.at.receiver, example.at.point); };
    move(kStep);
    const double ahead = loss();
    move(-2 * kStep);
    double error = (ahead - loss()) / (2 * kStep);
    move(kStep);
    double length2 = 0;
    for (std::size_t i = block.begin; i < block.end; ++i) {
        error -= gradient[i] * sign(i);
        length2 += double{gradient[i]} * gradient[i];
    }
    return std::abs(error) / std::sqrt(length2);
}

Distribution spread_of(std::size_t count, const std::function<double(std::size_t)>& value) {
    std::vector<double> values(count);
    for (std::size_t i = 0; i < count; ++i) values[i] = value(i);
    return distribution_of(std::move(values));
}

/// Keeps the draws' numbers: a CSV file with a row for each draw.
class RawRecords {
public:
    explicit RawRecords(std::size_t draws) : rows_(1 + draws) {}

    /// A column for each component of the vector that `value_of` gives for a draw.
    template <class Value>
    void add(std::string_view name, const Value& value_of) {
        for (int c = 0; c < decltype(value_of(0))::length(); ++c) {
            rows_[0] += fmt::format("{} {},", name, c + 1);
            for (std::size_t i = 1; i < rows_.size(); ++i) rows_[i] += fmt::format("{},", value_of(i - 1)[c]);
        }
    }

    void save(Run& run, const Flow& flow) const {
        std::string text;
        for (const std::string& row : rows_) text += row.substr(0, row.size() - 1) + '\n';
        run.artifact(fmt::format("parity-{}-{}.csv", to_string(flow.processor()), to_string(flow.model().precision)),
                     bytes_of(text));
    }

private:
    std::vector<std::string> rows_;
};

/// The last three records start from the flow's own points, so that each shows the error of its own step.
void check_shading(Run& run, const Flow& flow, const FlowStarts& starts, const std::vector<FlowPoint>& drawn,
                   RawRecords& raw) {
    const Resident<FlowPoint> resident(flow.processor(), drawn);
    const std::vector<CapRecord> found =
        probe_on(flow.processor(), CapProbe{{starts.stage, starts.batch, resident.span()}}, drawn.size());
    const luminaire::Fixture fixture = luminaire::room_fixture();
    const luminaire::RoomOracle room(fixture);
    const std::vector<luminaire::Site> probes = luminaire::probe_sites();
    const DMat3 axes(Mat3(fixture.panel.axes.x, fixture.panel.axes.y, fixture.panel.axes.z));

    std::vector<DVec3> directions;
    std::vector<double> densities;
    std::vector<DVec3> weights;
    for (std::size_t i = 0; i < drawn.size(); ++i) {
        const luminaire::Site& site = probes[i / kDrawsPerProbe];
        const DVec3 receiver =
            (DVec3(site.position) - DVec3(fixture.panel.centre)) * axes / double{fixture.panel.half_extent};
        const DVec3 direction = directions.emplace_back(axes * cap_direction(receiver, drawn[i].point));
        const double density = densities.emplace_back(drawn[i].density / cap_jacobian(receiver, drawn[i].point));
        weights.push_back(room.arriving(site.position, direction) *
                          (std::max(0.0, dot(direction, DVec3(site.normal))) * std::numbers::inv_pi / density));
    }
    const auto check = [&](const Check& which, const std::function<double(std::size_t)>& error) {
        run.check(which, spread_of(drawn.size(), error).most, name_of(flow));
    };
    raw.add("direction and density", [&](std::size_t i) { return Vec4(found[i].direction, found[i].density); });
    raw.add("exact direction and density", [&](std::size_t i) { return glm::dvec4(directions[i], densities[i]); });
    raw.add("weight", [&](std::size_t i) { return found[i].weight; });
    raw.add("exact weight", [&](std::size_t i) { return weights[i]; });
    raw.add("incoming", [&](std::size_t i) { return found[i].incoming; });
    check(kCapDirection, [&](std::size_t i) { return distance(DVec3(found[i].direction), directions[i]); });
    check(kCapDensity, [&](std::size_t i) { return std::abs(found[i].density / densities[i] - 1); });
    check(kWeight,
          [&](std::size_t i) { return distance(DVec3(found[i].weight), weights[i]) / (length(weights[i]) + 1e-3); });
    check(kIncoming, [&](std::size_t i) {
        const bool is_null = found[i].incoming == Vec3(0) && weights[i] == DVec3(0);
        return is_null ? 0 : distance(DVec3(found[i].incoming), directions[i]);
    });
}

}  // namespace

void check_gradient(Run& run, const FlowModel& model, const FlowModel& differenced, std::span<const Example> examples) {
    const std::vector<Block> blocks = blocks_of(model);
    std::vector<std::vector<double>> errors(examples.size());
    parallel_for(examples.size(), [&](std::size_t i) {
        Backpropagation analytic(model, 1);
        analytic.run(model, examples.subspan(i, 1));
        FlowOracle oracle(differenced);
        for (const Block& block : blocks)
            errors[i].push_back(gradient_error(oracle, examples[i], analytic.gradient(), block));
    });
    // The median, since rounding may put one example on the other side of a ReLU's kink.
    for (std::size_t k = 0; k < blocks.size(); ++k)
        run.check(kGradient, spread_of(examples.size(), [&](std::size_t i) { return errors[i][k]; }).median,
                  blocks[k].name);
}

void check_parity(Run& run, const Flow& flow, const FlowModel& expected, const luminaire::Fixture& fixture) {
    const Resident<luminaire::Site> sites(flow.processor(), luminaire::probe_sites());
    const luminaire::Stage stage = stage_of(fixture, sites.span());
    const FlowStarts starts{stage, {.seed = run.seed(), .integrals = stage.integrals(), .count = kDrawsPerProbe}};
    const std::vector<FlowPoint> uniform =
        probe_on(flow.processor(), starts, std::size_t{kDrawsPerProbe} * stage.integrals());
    const std::vector<FlowPoint> drawn = flow.run(Pass::Sample, uniform);
    const std::vector<FlowPoint> replayed = flow.run(Pass::Density, drawn);

    const FlowOracle oracle(expected);
    std::vector<ExactPoint> exact(drawn.size());
    parallel_for(exact.size(), [&](std::size_t i) { exact[i] = oracle.sample(uniform[i].receiver, uniform[i].point); });

    const bool is_half = flow.model().precision == Precision::Half;
    const FlowChecks& checks = is_half ? kMedianDraw : kWorstDraw;
    const auto check = [&](const Check& which, const std::function<double(std::size_t)>& error) {
        const Distribution errors = spread_of(drawn.size(), error);
        run.check(which, is_half ? errors.median : errors.most, name_of(flow));
    };
    check(checks.point, [&](std::size_t i) { return distance(dvec2(drawn[i].point), exact[i].point); });
    check(checks.density, [&](std::size_t i) {
        return std::max(std::abs(std::log(drawn[i].density) - exact[i].log_density),
                        std::abs(std::log(replayed[i].density) - exact[i].log_density));
    });
    check(checks.replay, [&](std::size_t i) { return distance(replayed[i].point, uniform[i].point); });

    RawRecords raw(drawn.size());
    raw.add("receiver", [&](std::size_t i) { return uniform[i].receiver; });
    raw.add("uniform", [&](std::size_t i) { return uniform[i].point; });
    raw.add("point and density", [&](std::size_t i) { return Vec3(drawn[i].point, drawn[i].density); });
    raw.add("exact point and density",
            [&](std::size_t i) { return DVec3(exact[i].point, std::exp(exact[i].log_density)); });
    raw.add("replay and density", [&](std::size_t i) { return Vec3(replayed[i].point, replayed[i].density); });
    check_shading(run, flow, starts, drawn, raw);
    raw.save(run, flow);
}

void check_normalisation(Run& run, const Flow& flow, const luminaire::Fixture& fixture) {
    const transport::PanelView view(fixture.profile, fixture.panel, luminaire::probe_sites().front().position);
    const auto densities = [&](std::size_t count) {
        std::vector<FlowPoint> points(count);
        for (std::size_t i = 0; i < count; ++i) points[i] = {view.local(), luminaire::lattice_point(i, count)};
        points = flow.run(Pass::Density, std::move(points));
        return spread_of(count, [&](std::size_t i) { return points[i].density; });
    };
    // A flow that has hardly been trained is smooth enough for a coarse lattice.
    constexpr double kSharpPeak = 30;
    const Distribution coarse = densities(1597);
    run.compare(kIntegratesToOne, coarse.most < kSharpPeak ? coarse.mean : densities(46368).mean, 1, name_of(flow));
}

}  // namespace ludus::bench::research_suite::flow
