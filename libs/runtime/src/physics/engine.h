#pragma once

// What is behind a Physics. Each body and joint keeps the recipe that it was made from, and realise() makes Jolt's
// object of that, both when it is added and when a checkpoint is restored.

#include <map>
#include <set>

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/SoftBody/SoftBodyCreationSettings.h>

#include "ludus/runtime/physics.h"
#include "physics/jolt.h"
#include "physics/scenery.h"
#include "physics/slots.h"

namespace ludus::physics {

inline constexpr JPH::ObjectLayer kStaticLayer = 0;
inline constexpr JPH::ObjectLayer kMovingLayer = 1;
inline constexpr JPH::ObjectLayer kSensorLayer = 2;

struct Walker {
    Character build;
    struct Intent {
        Vec3 walk{0};
        float jump = 0;
        Vec3 achieved{0};
    } intent;
    JPH::Ref<JPH::CharacterVirtual> controller;
};

/// It has no body of its own.
struct Scenery {
    struct Recipe {
        Digest digest;
        Vec3 offset{0};
        float friction = 0;
    } recipe;
    std::vector<Piece> pieces;
    std::vector<Index> slots;  ///< Of each piece.
};

struct SceneryPiece {
    Index scenery = kNone;
    Index placement = kNone;
};

struct BodyRecord {
    std::variant<JPH::BodyCreationSettings, JPH::SoftBodyCreationSettings, Walker, Scenery, SceneryPiece> kind;
    runtime::Entity entity = runtime::Entity::None;
    bool reports_touches = false;
    JPH::Body* body = nullptr;
    std::vector<Index> joints;
};

/// A vehicle's wheels are a joint of its chassis with the world.
struct Undercarriage {
    std::vector<Axle> axles;
    Drivetrain drivetrain;
};

struct JointRecord {
    /// In the bodies' own spaces, so that it holds wherever they are.
    std::variant<JPH::Ref<JPH::ConstraintSettings>, Undercarriage> kind;
    std::array<Index, 2> bodies{kNone, kNone};
    bool collides = false;
    JPH::Ref<JPH::Constraint> constraint;
};

struct Engine {
    explicit Engine(const Settings& chosen);
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine();

    [[nodiscard]] JPH::BodyInterface& jolt() { return system.GetBodyInterfaceNoLock(); }
    [[nodiscard]] JPH::TempAllocator& scratch() const;
    [[nodiscard]] JPH::BodyID jolt_id(Index slot) const;
    /// A piece stands for its scenery.
    [[nodiscard]] BodyId owner(JPH::BodyID id) const;

    // These throw for a stale id, or for one of another kind.
    [[nodiscard]] BodyRecord& find(BodyId id);
    [[nodiscard]] JointRecord& find(JointId id);
    template <class Kind>
    [[nodiscard]] Kind& find(BodyId id, std::string_view otherwise) {
        Kind* found = std::get_if<Kind>(&find(id).kind);
        require(found != nullptr, otherwise);
        return *found;
    }
    [[nodiscard]] JPH::Body& rigid(BodyId id);

    /// Throws LIMIT_EXCEEDED unless so many more bodies fit.
    void require_room(std::size_t count) const;
    BodyId insert(BodyRecord record);
    JointId insert(JointRecord record);
    /// A scenery's pieces come with it.
    void realise_body(Index slot);
    void realise_joint(Index slot);
    void erase_body(Index slot);
    void erase_joint(Index slot);
    void wake_around(const JPH::Body& body);
    void make_room_in_tree(std::size_t count);
    void rebuild_tree();
    void step(float seconds);

    struct Services;  ///< What Jolt calls back, and so must outlive the system.
    Settings settings;
    std::unique_ptr<Services> services;
    JPH::PhysicsSystem system;
    Slots<BodyId, BodyRecord> bodies;
    Slots<JointId, JointRecord> joints;
    std::set<Index> named;       ///< The slots of all that the caller has an id of, which is all but the pieces.
    std::vector<Index> walkers;  ///< Their slots, in ascending order.
    std::vector<Touch> touches;
    std::vector<std::pair<JPH::Body*, JPH::Vec3>> fast_bodies;  ///< With their centres before this substep.
    std::size_t added_since_rebuild = 0;                        ///< Bodies, to the broad phase's tree.
    std::size_t added_since_step = 0;                           ///< Batches of them.
    /// The sceneries from before a restore, until the next step, so that the restore can be undone.
    std::map<Digest, std::vector<Piece>> displaced;
};

// What the other files give the engine.

[[nodiscard]] JPH::ShapeRefC make_shape(const Shape& shape);
[[nodiscard]] BodyRecord make_record(const RigidBody& body);
void realise(const JPH::BodyCreationSettings& recipe, Engine& engine, Index slot);
void note_fast_bodies(Engine& engine, float seconds);
void recall_fast_bodies(Engine& engine);
void realise(Walker& walker, Engine& engine, Index slot);
void advance(Walker& walker, Engine& engine, float seconds);
/// After the bodies have moved: a sweep cannot follow a platform down before it has gone.
void follow_ground(Walker& walker, Engine& engine, float seconds);
void teleport(Walker& walker, Engine& engine, const BodyState& state);
[[nodiscard]] JPH::Ref<JPH::Constraint> realise(const Undercarriage& wheels, Engine& engine, JPH::Body& chassis);
void unlisten(JPH::Constraint& vehicle, Engine& engine);

}  // namespace ludus::physics
