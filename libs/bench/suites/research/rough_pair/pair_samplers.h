#pragma once

// Three estimators of the rough pair's integral. Each gives a Trace, all of which the probes compare with the oracle,
// and of which an accumulating kernel computes only what its Draw needs.

#include "rough_pair/pair_fixture.h"
#include "shared/moments.h"

namespace ludus::bench::research_suite::pair {

struct Variates {
    Vec4 uniforms;
    float choice;  ///< Of a strategy.

    LUDUS_HD static Variates of(const DrawId& id) {
        const Random::Words x = Random(id).words();
        // A uniform leaves its word's low byte unused, so one block of the generator is enough.
        const std::uint32_t spare = (x[0] << 24U) | ((x[1] & 0xffU) << 16U) | ((x[2] & 0xffU) << 8U);
        return {{Random::to_open_unit(x[0]), Random::to_open_unit(x[1]), Random::to_open_unit(x[2]),
                 Random::to_open_unit(x[3])},
                Random::to_open_unit(spare)};
    }

    [[nodiscard]] LUDUS_HD Seeds seeds(float sigma) const {
        return {sigma * normal_pair(uniforms.x, uniforms.y), sigma * normal_pair(uniforms.z, uniforms.w)};
    }
};

struct Trace {
    Path path;
    Path source;         ///< Of a shifted path.
    float density = 0;   ///< What the integrand is divided by.
    float jacobian = 0;  ///< Of the shift from the source, by area.
    float value = 0;
    bool counts = false;   ///< False for a null draw.
    bool shifted = false;  ///< Whether it was drawn at another receiver.
    bool shared = false;   ///< Whether both the fresh and the shifted proposal cover it.
    bool resolved = true;

    /// An unresolved solve is reported as a capped draw.
    [[nodiscard]] LUDUS_HD Draw draw() const { return {Vec3(value, 0, 0), !counts, !resolved}; }
};

struct FreshSlice {
    Fixture fixture;

    [[nodiscard]] LUDUS_HD Trace trace(const DrawId& id) const {
        const Vec2 receiver = fixture.receiver(id.integral);
        const Root root = fixture.solve(receiver, Variates::of(id).seeds(fixture.sigma));
        const bool counts = fixture.holds(root.path);
        // The lobes cancel.
        const float weight = 1 / (fixture.falloff(receiver, root.path) * fixture.determinant(receiver, root.path));
        return {.path = root.path,
                .density = fixture.density(receiver, root.path),
                .value = counts ? weight : 0,
                .counts = counts,
                .resolved = root.resolved};
    }
    LUDUS_HD Draw operator()(const DrawId& id) const { return trace(id).draw(); }
};

/// One of the three ways to split the two vertices between the subpaths, with the balance heuristic over all three.
/// Veach, "Robust Monte Carlo Methods for Light Transport Simulation", 1997, chapters 9 and 10.
struct Bidirectional {
    Fixture fixture;

    [[nodiscard]] LUDUS_HD Trace trace(const DrawId& id) const {
        const Vec2 receiver = fixture.receiver(id.integral);
        const Path path = sample(receiver, Variates::of(id));
        if (!fixture.holds(path)) return {.path = path};
        const Seeds seeds = fixture.seeds_of(receiver, path);
        const Vec2 stretch = fixture.stretch(path.first - path.second);
        const float from_receiver = Fixture::geometry(path.first - receiver) * transport::kInvPi;
        const float from_emitter = Fixture::geometry(path.second - fixture.emitter) * transport::kInvPi;
        const float extended = from_receiver * fixture.lobe(seeds.first) + from_emitter * fixture.lobe(seeds.second);
        const float density = (from_receiver * from_emitter + extended * stretch.x * stretch.y) * (1.0F / 3);
        const float value = fixture.lobes(seeds) * (1 / (fixture.falloff(receiver, path) * density));
        return {.path = path, .density = density, .value = value, .counts = true};
    }
    LUDUS_HD Draw operator()(const DrawId& id) const { return trace(id).draw(); }

private:
    LUDUS_HD static Vec2 cosine_slope(float u, float v) { return transport::unit_circle(v) * std::sqrt(u / (1 - u)); }

    [[nodiscard]] LUDUS_HD Path sample(const Vec2& receiver, const Variates& variates) const {
        const Vec4& u = variates.uniforms;
        const Vec2 slope = cosine_slope(u.x, u.y);
        if (variates.choice < 1.0F / 3) return {receiver + slope, fixture.emitter + cosine_slope(u.z, u.w)};
        const Vec2 onward = fixture.unwarp(fixture.sigma * normal_pair(u.z, u.w) - fixture.warp(slope));
        if (variates.choice < 2.0F / 3) return {receiver + slope, receiver + slope - onward};
        return {fixture.emitter + slope - onward, fixture.emitter + slope};
    }
};

/// Half of its draws are fresh, and half are drawn at another receiver and replayed here. The reverse shift says where
/// both cover a path, as Lin et al., "Generalized Resampled Importance Sampling", 2022, require of a shift mapping.
struct SameSeedShift {
    Fixture fixture;

    LUDUS_HD static Vec2 source_of(const Vec2& receiver) { return receiver - Vec2(0.4F, 0); }

    [[nodiscard]] LUDUS_HD Trace trace(const DrawId& id) const {
        const Variates variates = Variates::of(id);
        const Vec2 target = fixture.receiver(id.integral);
        const Vec2 source = source_of(target);
        // Either half solves at both receivers, in its own order, so a warp of threads does not diverge.
        const bool shifted = variates.choice < 0.5F;
        const Vec2 from = shifted ? source : target;
        const Root drawn = fixture.solve(from, variates.seeds(fixture.sigma));
        const Root replayed = fixture.shift(from, drawn.path, shifted ? target : source);
        Trace trace{.path = shifted ? replayed.path : drawn.path,
                    .source = shifted ? drawn.path : replayed.path,
                    .shifted = shifted,
                    .resolved = drawn.resolved && replayed.resolved};
        trace.shared = fixture.holds(trace.path) && fixture.holds(trace.source);
        trace.counts = shifted ? trace.shared : fixture.holds(trace.path);
        if (!trace.counts) return trace;
        trace.density = 0.5F * fixture.density(target, trace.path);
        if (trace.shared) {
            trace.jacobian = fixture.determinant(source, trace.source) / fixture.determinant(target, trace.path);
            trace.density += 0.5F * fixture.density(source, trace.source) / trace.jacobian;
        }
        trace.value = fixture.integrand(target, trace.path) / trace.density;
        return trace;
    }
    LUDUS_HD Draw operator()(const DrawId& id) const { return trace(id).draw(); }
};

struct ProbedDraw {
    Trace fresh;
    Trace bidirectional;
    Trace shift;
    Path round_trip;  ///< The shift's path, shifted back to its source.
};

struct ParityProbe {
    Fixture fixture;
    std::uint64_t seed;

    [[nodiscard]] LUDUS_HD DrawId id(std::uint32_t i) const { return {seed, i % fixture.receivers(), i}; }
    LUDUS_HD ProbedDraw operator()(std::uint32_t i) const {
        const Trace shift = SameSeedShift{fixture}.trace(id(i));
        const Vec2 target = fixture.receiver(id(i).integral);
        return {FreshSlice{fixture}.trace(id(i)), Bidirectional{fixture}.trace(id(i)), shift,
                fixture.shift(target, shift.path, SameSeedShift::source_of(target)).path};
    }
};

}  // namespace ludus::bench::research_suite::pair
