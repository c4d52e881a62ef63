#include <algorithm>

#include <glm/gtc/quaternion.hpp>

#include "ludus/runtime/physics.h"
#include "ludus/runtime/simulation.h"

namespace ludus::physics {
namespace {

using runtime::Entity;

struct Follower {
    Entity entity;
    BodyId body;
    std::size_t depth = 0;
};

/// Parents come first, since moving one would take along a child that was placed before it.
void place(std::vector<Follower>& followers, const Physics& physics, runtime::Transforms& transforms) {
    for (Follower& follower : followers)
        for (Entity above = follower.entity; (above = transforms.parent(above)) != Entity::None;) ++follower.depth;
    if (!std::ranges::is_sorted(followers, {}, &Follower::depth))
        std::ranges::stable_sort(followers, {}, &Follower::depth);
    for (const Follower& follower : followers)
        transforms.set_world(follower.entity, to_affine(physics.state(follower.body)->pose));
}

void step(Physics& physics, runtime::Simulation& simulation, float seconds) {
    std::vector<Follower> followers;
    for (const BodyId body : physics.bodies()) {
        const Entity entity = *physics.entity(body);
        if (simulation.entities().alive(entity)) {
            followers.push_back({entity, body});
        } else if (entity != Entity::None) {
            unwrap(physics.remove(body));
        }
    }
    // A step that lacked room for some contacts was taken all the same.
    const Result<> stepped = physics.step(seconds);
    place(followers, physics, simulation.transforms());
    unwrap(stepped);
}

}  // namespace

void attach(Physics& physics, runtime::Simulation& simulation) {
    simulation.add_part({.name = "physics",
                         .save = [&physics](runtime::StateWriter& out) { physics.save(out); },
                         .restore = [&physics](runtime::StateReader& in) { physics.restore(in); }});
    simulation.add_system([&physics, &simulation](const runtime::Tick& tick) {
        step(physics, simulation, static_cast<float>(tick.seconds));
    });
}

Affine to_affine(const Pose& pose) {
    const DMat3 basis(mat3_cast(pose.rotation));
    return {basis[0], basis[1], basis[2], DVec3(pose.position)};
}

}  // namespace ludus::physics
