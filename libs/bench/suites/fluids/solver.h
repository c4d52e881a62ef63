#pragma once

// Weakly compressible smoothed-particle hydrodynamics in a plane, with a rest density of 1: Wendland's C2 kernel,
// Morris's viscosity, the density diffusion of δ-SPH, and the dummy particles of Adami, Hu and Adams for boundaries.
// Two corrections depend on the domain. One that repeats is full, so gradients are renormalised and particles are
// shifted towards an even spread. One with walls has a free surface, so densities are tied to the particles' spacing.

#include <optional>

#include <glm/ext/matrix_double2x2.hpp>

#include "neighbours.h"

namespace ludus::bench::fluids_suite {

struct Fluid {
    double spacing = 0;
    double sound_speed = 0;  ///< Ten times the flow's keeps the density within about 1%.
    double viscosity = 0;    ///< Kinematic.
    DVec2 gravity{0};
    double drag = 0;  ///< A rate, which brings everything to rest.
};

/// A rigid rectangle.
struct Solid {
    DVec2 size{0};
    double density = 1;
    DVec2 centre{0};
    double angle = 0;
    DVec2 velocity{0};
    double spin = 0;
    bool is_held = false;

    [[nodiscard]] DVec2 to_world(const DVec2& own) const;
    [[nodiscard]] bool contains(const DVec2& point) const;
    /// The shortest step that takes a point at least `margin` outside it.
    [[nodiscard]] DVec2 way_out(const DVec2& point, double margin) const;
};

class Solver {
public:
    /// Builds the domain's walls, along which the fluid slips.
    Solver(const Fluid& properties, const Domain& domain);

    /// The centres of the squares, one spacing wide, that tile a rectangle.
    [[nodiscard]] std::vector<DVec2> lattice(const DVec2& lower, const DVec2& upper) const;
    void add_fluid(const DVec2& position, const DVec2& velocity, double pressure);
    /// At most one.
    void add_solid(const Solid& shape);

    /// The longest that is stable.
    [[nodiscard]] double time_step() const;
    /// Throws a Failure if the flow has blown up.
    void step(double seconds);

    [[nodiscard]] std::span<const Particle> particles() const { return particles_; }
    [[nodiscard]] double pressure_of(const Particle& particle) const;

    Fluid fluid;
    std::optional<Solid> solid;

private:
    /// A pair within the kernel's reach.
    struct Contact {
        Pair pair;
        DVec2 offset;   ///< From b to a.
        double weight;  ///< The kernel, times a particle's mass.
        double slope;   ///< The gradient of that is `slope` times `offset`.
    };

    /// How a particle's neighbours lie around it. These are the values for an even spread.
    struct Spread {
        glm::dmat2 correction{1};  ///< Makes the gradient of a linear field exact.
        DVec2 crowding{0};         ///< The sum of the kernel's gradients.
    };

    /// On the solid, for a particle's mass.
    struct Load {
        DVec2 force{0};
        double torque = 0;

        void add(const DVec2& push, const DVec2& arm) {
            force += push;
            torque += arm.x * push.y - arm.y * push.x;
        }
    };

    [[nodiscard]] double stiffness() const;

    void find_contacts();
    void measure_spreads();
    void press_on_boundaries();
    void accelerate(double seconds);
    Load keep_out(double seconds);
    void accelerate_solid(double seconds, Load load);
    void compress(double seconds);
    void shift();
    void keep_volume(double seconds);
    void move(double seconds);

    Domain domain_;
    std::vector<Particle> particles_;
    std::size_t first_solid_ = 0;
    std::vector<DVec2> solid_places_;  ///< In the solid's own frame.
    std::vector<Pair> candidates_;
    std::vector<DVec2> searched_at_;  ///< Where the particles were when the candidates were found.
    std::vector<Contact> contacts_;
    std::vector<Spread> spreads_;
    std::vector<DVec2> pushes_;  ///< By pressure, for a unit of mass.
};

}  // namespace ludus::bench::fluids_suite
