#include "solver.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "ludus/core/result.h"

namespace ludus::bench::fluids_suite {
namespace {

// The smoothing length, in spacings. The kernel reaches twice as far, to about 28 neighbours.
constexpr double kSmoothing = 1.5;
// The kernel at its centre, times a particle's mass.
constexpr double kOwnWeight = 7 / (4 * std::numbers::pi * kSmoothing * kSmoothing);
// Pairs are searched this many spacings beyond the kernel's reach, and again once a particle has gone half as far.
constexpr double kSkin = 0.5;
// δ-SPH's usual coefficient.
constexpr double kDensityDiffusion = 0.1;
// The kernel's sum over a square lattice at rest.
constexpr double kLatticeSum = 1.00514;
// Of the density to the kernel's sum, in the time that sound takes to cross a smoothing length.
constexpr double kRelaxation = 0.05;

DVec2 turned(const DVec2& v, double angle) {
    return {v.x * std::cos(angle) - v.y * std::sin(angle), v.x * std::sin(angle) + v.y * std::cos(angle)};
}

}  // namespace

DVec2 Solid::to_world(const DVec2& own) const { return centre + turned(own, angle); }

bool Solid::contains(const DVec2& point) const {
    const DVec2 own = abs(turned(point - centre, -angle));
    return own.x < size.x / 2 && own.y < size.y / 2;
}

DVec2 Solid::way_out(const DVec2& point, double margin) const {
    if (distance(point, centre) > length(size) / 2 + margin) return DVec2(0);
    const DVec2 own = turned(point - centre, -angle);
    const DVec2 beyond = abs(own) - size / 2.0;
    const double most = std::max(beyond.x, beyond.y);
    const DVec2 normal = normalize(most > 0 ? max(beyond, 0.0) : step(most, beyond));
    return turned(sign(own) * normal * std::max(margin - dot(beyond, normal), 0.0), angle);
}

Solver::Solver(const Fluid& properties, const Domain& domain) : fluid(properties), domain_(domain) {
    if (domain.repeats) return;
    const DVec2 thickness(std::ceil(2 * kSmoothing) * fluid.spacing);
    for (const DVec2& place : lattice(-thickness, domain.size + thickness)) {
        if (place != clamp(place, DVec2(0), domain.size)) particles_.push_back({.position = place, .kind = Kind::Wall});
    }
}

std::vector<DVec2> Solver::lattice(const DVec2& lower, const DVec2& upper) const {
    const glm::ivec2 counts = round((upper - lower) / fluid.spacing);
    std::vector<DVec2> places;
    for (int y = 0; y < counts.y; ++y) {
        for (int x = 0; x < counts.x; ++x) places.push_back(lower + (DVec2(x, y) + 0.5) * fluid.spacing);
    }
    return places;
}

void Solver::add_fluid(const DVec2& position, const DVec2& velocity, double pressure) {
    particles_.push_back({position, velocity, 1 + pressure / (fluid.sound_speed * fluid.sound_speed)});
}

void Solver::add_solid(const Solid& shape) {
    solid = shape;
    first_solid_ = particles_.size();
    solid_places_ = lattice(-shape.size / 2.0, shape.size / 2.0);
    for (const DVec2& own : solid_places_) particles_.push_back({.position = shape.to_world(own), .kind = Kind::Solid});
}

double Solver::pressure_of(const Particle& particle) const {
    return fluid.sound_speed * fluid.sound_speed * (particle.density - 1);
}

double Solver::time_step() const {
    const double h = kSmoothing * fluid.spacing;
    return std::min(0.6 * h / fluid.sound_speed, 0.125 * h * h / fluid.viscosity);
}

// Of the springs that keep things out of each other. One takes some twenty steps to swing.
double Solver::stiffness() const { return 0.1 / (time_step() * time_step()); }

// Velocities first, and then densities and positions from the new ones: that order keeps sound waves from growing.
void Solver::step(double seconds) {
    find_contacts();
    measure_spreads();
    press_on_boundaries();
    accelerate(seconds);
    const Load load = keep_out(seconds);
    if (solid && !solid->is_held) accelerate_solid(seconds, load);
    compress(seconds);
    if (domain_.repeats) {
        shift();
    } else {
        keep_volume(seconds);
    }
    move(seconds);
}

void Solver::find_contacts() {
    const double h = kSmoothing * fluid.spacing;
    const double skin = kSkin * fluid.spacing;
    const auto is_near = [&](const DVec2& then, const DVec2& now) {
        return dot(now - then, now - then) < skin * skin / 4;
    };
    if (!std::ranges::equal(searched_at_, particles_, is_near, {}, &Particle::position)) {
        candidates_ = find_pairs(particles_, domain_, 2 * h + skin);
        searched_at_.resize(particles_.size());
        std::ranges::transform(particles_, searched_at_.begin(), &Particle::position);
    }
    const double steepness = -5 * kOwnWeight / (h * h);
    const double per_h = 1 / h;
    contacts_.resize(candidates_.size());
    std::size_t count = 0;
    // Every candidate is written, and one out of reach then overwritten, which spares a branch that is hard to predict.
    for (const Pair& pair : candidates_) {
        const DVec2 offset = domain_.between(particles_[pair.a].position, particles_[pair.b].position);
        const double q = length(offset) * per_h;
        const double left = 1 - q / 2;
        const double cube = left * left * left;
        contacts_[count] = {pair, offset, kOwnWeight * cube * left * (1 + 2 * q), steepness * cube};
        count += left > 0 ? 1 : 0;
    }
    contacts_.resize(count);
}

void Solver::measure_spreads() {
    spreads_.assign(particles_.size(), {glm::dmat2(domain_.repeats ? 0 : 1)});
    if (!domain_.repeats) return;
    for (const auto& [pair, offset, weight, slope] : contacts_) {
        const glm::dmat2 moment = outerProduct(offset, -slope * offset);
        spreads_[pair.a].correction += moment;
        spreads_[pair.b].correction += moment;
        spreads_[pair.a].crowding += slope * offset;
        spreads_[pair.b].crowding -= slope * offset;
    }
    for (Spread& spread : spreads_) spread.correction = inverse(spread.correction);
}

// The mean of the nearby fluid's pressures, each carried there as if at rest. A boundary never sucks.
void Solver::press_on_boundaries() {
    std::vector<double> pressures(particles_.size());
    std::vector<double> weights(particles_.size());
    for (const auto& [pair, offset, weight, slope] : contacts_) {
        if (particles_[pair.b].kind == Kind::Fluid) continue;
        pressures[pair.b] += weight * (pressure_of(particles_[pair.a]) - dot(fluid.gravity, offset));
        weights[pair.b] += weight;
    }
    for (std::size_t i = 0; i < particles_.size(); ++i) {
        if (particles_[i].kind == Kind::Fluid) continue;
        const double pressure = pressures[i] > 0 ? pressures[i] / weights[i] : 0;
        particles_[i].density = 1 + pressure / (fluid.sound_speed * fluid.sound_speed);
    }
}

// Each pair's forces are equal and opposite, so the solid feels what the fluid gives up.
void Solver::accelerate(double seconds) {
    pushes_.assign(particles_.size(), DVec2(0));
    std::vector<DVec2> frictions(particles_.size(), DVec2(0));
    for (const auto& [pair, offset, weight, slope] : contacts_) {
        const Particle& a = particles_[pair.a];
        const Particle& b = particles_[pair.b];
        const double pressure = pressure_of(a) + pressure_of(b);
        if (b.kind == Kind::Fluid) {
            const DVec2 friction = 2 * fluid.viscosity * slope * (a.velocity - b.velocity);
            frictions[pair.a] += friction;
            frictions[pair.b] -= friction;
        }
        pushes_[pair.a] -= pressure * slope * offset;
        pushes_[pair.b] += pressure * slope * offset;
    }
    for (std::size_t i = 0; i < particles_.size(); ++i) {
        Particle& particle = particles_[i];
        if (particle.kind != Kind::Fluid) continue;
        const DVec2 push = spreads_[i].correction * (pushes_[i] + 2 * pressure_of(particle) * spreads_[i].crowding);
        particle.velocity += seconds * (push + frictions[i] + fluid.gravity - fluid.drag * particle.velocity);
    }
}

// A lone drop has no pressure, so a spring holds it off the walls and the solid. It acts along their true normals:
// a push from each of their particles would make them corrugated, and drops would rest on a slope.
Solver::Load Solver::keep_out(double seconds) {
    Load load;
    if (domain_.repeats) return load;
    const double margin = 0.4 * fluid.spacing;  // Water at rest lies half a spacing away.
    const double spring = stiffness();
    for (Particle& particle : particles_) {
        if (particle.kind != Kind::Fluid) continue;
        const DVec2& place = particle.position;
        particle.velocity += seconds * spring * (clamp(place, DVec2(margin), domain_.size - margin) - place);
        if (!solid) continue;
        const DVec2 push = spring * solid->way_out(place, margin);
        particle.velocity += seconds * push;
        load.add(-push, place - solid->centre);
    }
    return load;
}

void Solver::accelerate_solid(double seconds, Load load) {
    const DVec2 margin(fluid.spacing / 2);
    double inertia = 0;
    for (std::size_t i = first_solid_; i < first_solid_ + solid_places_.size(); ++i) {
        const DVec2 place = particles_[i].position;
        const DVec2 arm = place - solid->centre;
        load.add(pushes_[i] + stiffness() * (clamp(place, margin, domain_.size - margin) - place), arm);
        inertia += solid->density * dot(arm, arm);
    }
    const double mass = solid->density * static_cast<double>(solid_places_.size());
    solid->velocity += seconds * (load.force / mass + fluid.gravity - fluid.drag * solid->velocity);
    solid->spin += seconds * (load.torque / inertia - fluid.drag * solid->spin);
    for (std::size_t i = first_solid_; i < first_solid_ + solid_places_.size(); ++i) {
        const DVec2 arm = particles_[i].position - solid->centre;
        particles_[i].velocity = solid->velocity + solid->spin * DVec2(-arm.y, arm.x);
    }
}

// Only what exceeds the hydrostatic difference diffuses, so that water at rest stays so.
void Solver::compress(double seconds) {
    const double diffusivity = kDensityDiffusion * kSmoothing * fluid.spacing * fluid.sound_speed;
    const DVec2 hydrostatic = fluid.gravity / (fluid.sound_speed * fluid.sound_speed);
    std::vector<double> rates(particles_.size());
    for (const auto& [pair, offset, weight, slope] : contacts_) {
        const Particle& a = particles_[pair.a];
        const Particle& b = particles_[pair.b];
        const auto approach = [&](std::uint32_t end) {
            return dot(a.velocity - b.velocity, spreads_[end].correction * offset);
        };
        const double flux =
            b.kind == Kind::Fluid ? 2 * diffusivity * (a.density - b.density - dot(hydrostatic, offset)) : 0;
        rates[pair.a] += slope * (approach(pair.a) + flux);
        rates[pair.b] += slope * (approach(pair.b) - flux);
    }
    for (std::size_t i = 0; i < particles_.size(); ++i) particles_[i].density += seconds * rates[i];
}

// Down the gradient of the particles' concentration, after Lind, Xu, Stansby and Rogers. A particle takes on the values
// of the place that it drifts to.
void Solver::shift() {
    const double h = kSmoothing * fluid.spacing;
    const auto drift_of = [&](std::size_t i) { return -0.5 * h * h * spreads_[i].crowding; };
    std::vector<DVec2> reaches;
    reaches.reserve(particles_.size());
    for (std::size_t i = 0; i < particles_.size(); ++i) reaches.push_back(spreads_[i].correction * drift_of(i));
    const std::vector<Particle> before = particles_;
    for (const auto& [pair, offset, weight, slope] : contacts_) {
        for (const std::uint32_t end : {pair.a, pair.b}) {
            const double share = slope * dot(offset, reaches[end]);
            particles_[end].density += share * (before[pair.b].density - before[pair.a].density);
            particles_[end].velocity += share * (before[pair.b].velocity - before[pair.a].velocity);
        }
    }
    for (std::size_t i = 0; i < particles_.size(); ++i) particles_[i].position += drift_of(i);
}

// A density that is only integrated forgets the spacing whenever spray parts and joins, and the water swells by a
// fifth. So it relaxes to the sum of the kernel, or to that at rest where the surface leaves the sum short.
void Solver::keep_volume(double seconds) {
    const double rate = kRelaxation * fluid.sound_speed / (kSmoothing * fluid.spacing);
    std::vector<double> sums(particles_.size(), kOwnWeight);
    for (const Contact& contact : contacts_) {
        sums[contact.pair.a] += contact.weight;
        sums[contact.pair.b] += contact.weight;
    }
    for (std::size_t i = 0; i < particles_.size(); ++i)
        particles_[i].density += seconds * rate * (std::max(sums[i] / kLatticeSum, 1.0) - particles_[i].density);
}

void Solver::move(double seconds) {
    for (Particle& particle : particles_) {
        if (!(length(particle.velocity) < 2 * fluid.sound_speed))
            fail(code::kInternalError, {}, "the flow has outrun its speed of sound; the solver is unstable");
        if (particle.kind == Kind::Fluid) particle.position += seconds * particle.velocity;
    }
    if (!solid) return;
    solid->centre += seconds * solid->velocity;
    solid->angle += seconds * solid->spin;
    for (std::size_t i = 0; i < solid_places_.size(); ++i)
        particles_[first_solid_ + i].position = solid->to_world(solid_places_[i]);
}

}  // namespace ludus::bench::fluids_suite
