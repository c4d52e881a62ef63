#include "physics/engine.h"

#include <algorithm>
#include <mutex>

#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/GroupFilter.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Constraints/TwoBodyConstraint.h>
#include <fmt/format.h>

#include "physics/arena_jobs.h"

namespace ludus::physics {
namespace {

constexpr JPH::uint kLayers = 3;
constexpr std::uint32_t kScratchBytesAContact = 1024;
constexpr std::uint32_t kScratchBytes = 4U << 20U;
/// Jolt also caches the pairs whose bounds overlap without a contact.
constexpr std::uint32_t kPairsAContact = 2;

/// Jolt aborts if its broad phase runs out of nodes. It has enough for two trees of its capacity, the old and the new
/// of a rebuild, and the half that is added here is for what comes and goes between two rebuilds.
std::uint32_t capacity_for(std::uint32_t bodies) { return std::clamp(bodies + bodies / 2, 1024U, kMostBodies); }

struct Layers {
    JPH::ObjectLayerPairFilterTable pairs{kLayers};
    JPH::BroadPhaseLayerInterfaceTable trees{kLayers, 2};
    std::optional<JPH::ObjectVsBroadPhaseLayerFilterTable> filter;

    Layers() {
        for (const JPH::ObjectLayer layer : {kStaticLayer, kMovingLayer, kSensorLayer}) {
            pairs.EnableCollision(kMovingLayer, layer);
            trees.MapObjectToBroadPhaseLayer(layer, JPH::BroadPhaseLayer(layer == kStaticLayer ? 0 : 1));
        }
        filter.emplace(trees, 2, pairs, kLayers);
    }
};

/// Only bodies that have had a joint carry it, with their slot as their group.
class JointFilter final : public JPH::GroupFilter {
public:
    explicit JointFilter(const Engine& engine) : engine_(&engine) { SetEmbedded(); }

    bool CanCollide(const JPH::CollisionGroup& one, const JPH::CollisionGroup& other) const override {
        if (other.GetGroupFilter() == nullptr) return true;
        const std::array slots{one.GetGroupID(), other.GetGroupID()};
        const Index simpler = std::ranges::min(slots, {}, [&](Index i) { return engine_->bodies[i].joints.size(); });
        return std::ranges::none_of(engine_->bodies[simpler].joints, [&](Index slot) {
            const JointRecord& joint = engine_->joints[slot];
            return !joint.collides && std::ranges::is_permutation(joint.bodies, slots);
        });
    }

private:
    const Engine* engine_;
};

class TouchListener final : public JPH::ContactListener {
public:
    explicit TouchListener(Engine& engine) : engine_(&engine) {}

    void OnContactAdded(const JPH::Body& first, const JPH::Body& second, const JPH::ContactManifold& manifold,
                        JPH::ContactSettings& /*settings*/) override {
        const auto reports = [&](const JPH::Body& body) {
            return engine_->bodies[body.GetID().GetIndex()].reports_touches;
        };
        if (!reports(first) && !reports(second)) return;
        const JPH::Vec3 point = manifold.GetWorldSpaceContactPointOn1(0);
        const JPH::Vec3 closing = first.GetPointVelocity(point) - second.GetPointVelocity(point);
        const std::scoped_lock lock(mutex_);
        engine_->touches.push_back({engine_->owner(first.GetID()), engine_->owner(second.GetID()), from_jolt(point),
                                    from_jolt(manifold.mWorldSpaceNormal), closing.Dot(manifold.mWorldSpaceNormal)});
    }

private:
    Engine* engine_;
    std::mutex mutex_;
};

/// Threads report in any order. Of a pair's touches, the hardest is kept.
void settle_order(std::vector<Touch>& touches) {
    std::ranges::sort(touches, {}, [](const Touch& t) {
        return std::tuple(t.first, t.second, -t.speed, t.point.x, t.point.y, t.point.z);
    });
    const auto repeats = std::ranges::unique(touches, {}, [](const Touch& t) { return std::pair(t.first, t.second); });
    touches.erase(repeats.begin(), repeats.end());
}

/// With Jolt's 10, a stack of ten boxes bends by 10 cm; 40 keep it under 2 cm, and cost little while few are awake.
JPH::uint iterations_for(const Engine& engine) {
    if (engine.settings.iterations != 0) return engine.settings.iterations;
    constexpr JPH::uint kBudget = 4000;  // Iterations times bodies.
    return std::clamp(kBudget / std::max(engine.system.GetNumActiveBodies(JPH::EBodyType::RigidBody), 1U), 10U, 40U);
}

/// In one batch, which gives the broad phase a finished tree.
void realise(const Scenery& scenery, Engine& engine) {
    JPH::Array<JPH::BodyID> ids;
    for (std::size_t i = 0; i < scenery.pieces.size(); ++i) {
        const Piece& piece = scenery.pieces[i];
        JPH::BodyCreationSettings body(piece.shape.GetPtr(), to_jolt(piece.pose.position + scenery.recipe.offset),
                                       to_jolt(piece.pose.rotation), JPH::EMotionType::Static, kStaticLayer);
        body.mFriction = scenery.recipe.friction;
        ids.push_back(engine.jolt_id(scenery.slots[i]));
        engine.bodies[scenery.slots[i]].body = engine.jolt().CreateBodyWithID(ids.back(), body);
    }
    if (ids.empty()) return;
    const auto count = static_cast<int>(ids.size());
    engine.jolt().AddBodiesFinalize(ids.data(), count, engine.jolt().AddBodiesPrepare(ids.data(), count),
                                    JPH::EActivation::DontActivate);
}

}  // namespace

struct Engine::Services {
    explicit Services(Engine& engine)
        : scratch(kScratchBytes + kScratchBytesAContact * engine.settings.max_contacts),
          joint_filter(engine),
          touch_listener(engine) {}

    Layers layers;
    ArenaJobs jobs;
    JPH::TempAllocatorImplWithMallocFallback scratch;
    JointFilter joint_filter;
    TouchListener touch_listener;
};

Engine::Engine(const Settings& chosen) : settings(chosen), services(std::make_unique<Services>(*this)) {
    const Layers& layers = services->layers;
    system.Init(capacity_for(settings.max_bodies), 0, kPairsAContact * settings.max_contacts, settings.max_contacts,
                layers.trees, *layers.filter, layers.pairs);
    system.SetGravity(to_jolt(settings.gravity));
}

Engine::~Engine() = default;

JPH::TempAllocator& Engine::scratch() const { return services->scratch; }

JPH::BodyID Engine::jolt_id(Index slot) const {
    return JPH::BodyID(slot, static_cast<JPH::uint8>(bodies.key(slot).generation));
}

BodyId Engine::owner(JPH::BodyID id) const {
    const Index slot = id.GetIndex();
    // A character may still name the ground that was removed from under it.
    if (id.IsInvalid() || !bodies.all[slot].value || jolt_id(slot) != id) return {};
    const auto* piece = std::get_if<SceneryPiece>(&bodies[slot].kind);
    return bodies.key(piece ? piece->scenery : slot);
}

BodyRecord& Engine::find(BodyId id) {
    require(bodies.contains(id) && !std::holds_alternative<SceneryPiece>(bodies[id.slot].kind),
            "there is no such body: it was removed, or never added");
    return bodies[id.slot];
}

JointRecord& Engine::find(JointId id) {
    require(joints.contains(id), "there is no such joint: it was removed, or never added");
    return joints[id.slot];
}

JPH::Body& Engine::rigid(BodyId id) {
    require(std::holds_alternative<JPH::BodyCreationSettings>(find(id).kind), "that is not a rigid body");
    return *bodies[id.slot].body;
}

void Engine::require_room(std::size_t count) const {
    if (bodies.size() + count <= settings.max_bodies) return;
    fail(code::kLimitExceeded, {"physics"},
         fmt::format("{} bodies are needed, but Settings::max_bodies is {}", bodies.size() + count,
                     settings.max_bodies));
}

BodyId Engine::insert(BodyRecord record) {
    require_room(1);
    const BodyId id = bodies.insert(std::move(record));
    realise_body(id.slot);
    return id;
}

JointId Engine::insert(JointRecord record) {
    const JointId id = joints.insert(std::move(record));
    realise_joint(id.slot);
    return id;
}

void Engine::realise_body(Index slot) {
    BodyRecord& record = bodies[slot];
    const auto* scenery = std::get_if<Scenery>(&record.kind);
    make_room_in_tree(scenery ? scenery->pieces.size() : 1);
    named.insert(named.end(), slot);
    if (const auto* solid = std::get_if<JPH::BodyCreationSettings>(&record.kind)) {
        realise(*solid, *this, slot);
    } else if (const auto* soft = std::get_if<JPH::SoftBodyCreationSettings>(&record.kind)) {
        record.body = jolt().CreateSoftBodyWithID(jolt_id(slot), *soft);
        jolt().AddBody(jolt_id(slot), JPH::EActivation::Activate);
    } else if (auto* walker = std::get_if<Walker>(&record.kind)) {
        realise(*walker, *this, slot);
        record.body = system.GetBodyLockInterfaceNoLock().TryGetBody(jolt_id(slot));
        walkers.insert(std::ranges::lower_bound(walkers, slot), slot);
    } else {
        realise(*scenery, *this);
    }
    // Jolt makes a call for every contact while it has a listener, so it gets one only once one is needed.
    if (record.reports_touches) system.SetContactListener(&services->touch_listener);
}

// Only a rebuild frees the nodes of what was removed.
void Engine::make_room_in_tree(std::size_t count) {
    if (added_since_rebuild + count > system.GetMaxBodies() / 4) rebuild_tree();
    added_since_rebuild += count;
    ++added_since_step;
}

void Engine::rebuild_tree() {
    system.OptimizeBroadPhase();
    added_since_rebuild = added_since_step = 0;
}

void Engine::realise_joint(Index slot) {
    JointRecord& joint = joints[slot];
    std::array ends{&JPH::Body::sFixedToWorld, &JPH::Body::sFixedToWorld};
    for (std::size_t i = 0; i < 2; ++i) {
        if (joint.bodies[i] == kNone) continue;
        BodyRecord& record = bodies[joint.bodies[i]];
        record.joints.push_back(slot);
        record.body->SetCollisionGroup({&services->joint_filter, joint.bodies[i], 0});
        jolt().ActivateBody(record.body->GetID());
        ends[i] = record.body;
    }
    if (const auto* wheels = std::get_if<Undercarriage>(&joint.kind)) {
        joint.constraint = realise(*wheels, *this, *ends[0]);
    } else {
        const auto& recipe = static_cast<const JPH::TwoBodyConstraintSettings&>(*std::get<0>(joint.kind));
        joint.constraint = recipe.Create(*ends[0], *ends[1]);
    }
    joint.constraint->SetUserData(slot);
    system.AddConstraint(joint.constraint);
}

void Engine::erase_body(Index slot) {
    BodyRecord& record = bodies[slot];
    while (!record.joints.empty()) erase_joint(record.joints.back());
    if (const auto* scenery = std::get_if<Scenery>(&record.kind)) {
        for (const Index piece : scenery->slots) erase_body(piece);
    } else if (std::holds_alternative<Walker>(record.kind)) {
        wake_around(*record.body);
        std::erase(walkers, slot);  // Its controller destroys its body.
    } else {
        wake_around(*record.body);
        jolt().RemoveBody(jolt_id(slot));
        jolt().DestroyBody(jolt_id(slot));
    }
    named.erase(slot);
    bodies.erase(slot);
}

void Engine::erase_joint(Index slot) {
    JointRecord& joint = joints[slot];
    if (std::holds_alternative<Undercarriage>(joint.kind)) unlisten(*joint.constraint, *this);
    system.RemoveConstraint(joint.constraint);
    for (const Index body : joint.bodies) {
        if (body == kNone) continue;
        std::erase(bodies[body].joints, slot);
        jolt().ActivateBody(jolt_id(body));
    }
    joints.erase(slot);
}

void Engine::wake_around(const JPH::Body& body) {
    JPH::AABox around = body.GetWorldSpaceBounds();
    around.ExpandBy(JPH::Vec3::sReplicate(system.GetPhysicsSettings().mSpeculativeContactDistance));
    JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> near;
    system.GetBroadPhaseQuery().CollideAABox(around, near, {}, JPH::SpecifiedObjectLayerFilter(kMovingLayer));
    // The tree's boxes are loose by an amount that depends on its history, which no checkpoint holds.
    for (const JPH::BodyID id : near.mHits)
        if (bodies[id.GetIndex()].body->GetWorldSpaceBounds().Overlaps(around)) jolt().ActivateBody(id);
}

void Engine::step(float seconds) {
    touches.clear();
    displaced.clear();
    // Each addition lengthens a list at the tree's root, which every body that is awake would search in this step.
    constexpr std::size_t kRebuildCost = 256;  // For each body, in entries of that list.
    const std::size_t awake = system.GetNumActiveBodies(JPH::EBodyType::RigidBody);
    if (std::exchange(added_since_step, 0) * awake > kRebuildCost * bodies.size()) rebuild_tree();
    for (const Index slot : walkers) advance(std::get<Walker>(bodies[slot].kind), *this, seconds);
    system.SetPhysicsSettings({.mPenetrationSlop = kContactSlop, .mNumVelocitySteps = iterations_for(*this)});
    auto errors = JPH::EPhysicsUpdateError::None;
    // Jolt's own substeps would queue more jobs than its barrier holds.
    services->jobs.run([&] {
        const float substep = seconds / static_cast<float>(settings.substeps);
        for (std::uint32_t i = 0; i < settings.substeps; ++i) {
            note_fast_bodies(*this, substep);
            errors |= system.Update(substep, 1, &scratch(), &services->jobs);
            recall_fast_bodies(*this);
        }
    });
    for (const Index slot : walkers) follow_ground(std::get<Walker>(bodies[slot].kind), *this, seconds);
    settle_order(touches);
    if (errors == JPH::EPhysicsUpdateError::None) return;
    fail(code::kLimitExceeded, {"physics"},
         fmt::format("contacts were left out of a step; raise Settings::max_contacts from {}", settings.max_contacts));
}

}  // namespace ludus::physics
