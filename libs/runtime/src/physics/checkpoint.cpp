// Jolt saves how its bodies move, but not which there are. So the recipes come first, and a restore builds a new engine
// of them, which takes the old one's place only once it is whole.

#include <algorithm>
#include <ranges>

#include <Jolt/Physics/Collision/Shape/EmptyShape.h>
#include <Jolt/Physics/Constraints/HingeConstraint.h>
#include <Jolt/Physics/Constraints/SliderConstraint.h>
#include <Jolt/Physics/StateRecorder.h>

#include "physics/engine.h"

namespace ludus::physics {
namespace {

using runtime::StateReader;
using runtime::StateWriter;

static_assert(sizeof(Character) == 48 && sizeof(Scenery::Recipe) == 32 && sizeof(Settings) == 28, "no padding");

constexpr std::uint32_t kJoltVersion = JPH_VERSION_MAJOR * 10'000 + JPH_VERSION_MINOR * 100 + JPH_VERSION_PATCH;
constexpr std::string_view kUnreadable = "its physics cannot be read";

/// The alternatives of BodyRecord::kind, and none.
enum class Kind : std::uint8_t { Rigid, Soft, Walker, Scenery, Piece, Vacant };

/// Jolt writes a few bytes at a time, for which its own recorder, on a string stream, is several times slower.
class JoltStream final : public JPH::StateRecorder {
public:
    JoltStream() = default;
    explicit JoltStream(ByteSpan unread) : unread_(unread) {}

    void WriteBytes(const void* data, std::size_t size) override {
        if (size > room_.size() - written_) room_.resize(2 * (written_ + size));
        std::copy_n(static_cast<const std::byte*>(data), size, room_.data() + written_);
        written_ += size;
    }
    void ReadBytes(void* data, std::size_t size) override {
        has_failed_ |= size > unread_.size();
        if (has_failed_) return;
        std::copy_n(unread_.data(), size, static_cast<std::byte*>(data));
        unread_ = unread_.subspan(size);
    }
    [[nodiscard]] bool IsEOF() const override { return has_failed_; }
    [[nodiscard]] bool IsFailed() const override { return has_failed_; }
    [[nodiscard]] ByteSpan written() const { return ByteSpan(room_).first(written_); }

private:
    Bytes room_;
    std::size_t written_ = 0;
    ByteSpan unread_;
    bool has_failed_ = false;
};

/// Scenery never moves.
class AllButScenery final : public JPH::StateRecorderFilter {
public:
    explicit AllButScenery(const Engine& engine) : engine_(&engine) {}
    bool ShouldSaveBody(const JPH::Body& body) const override {
        return !std::holds_alternative<SceneryPiece>(engine_->bodies[body.GetID().GetIndex()].kind);
    }

private:
    const Engine* engine_;
};

/// Jolt counts a motor's strength among the settings, which it does not save, though it changes.
JPH::MotorSettings* motor_of(JPH::Constraint& joint) {
    if (joint.GetSubType() == JPH::EConstraintSubType::Hinge)
        return &static_cast<JPH::HingeConstraint&>(joint).GetMotorSettings();
    if (joint.GetSubType() == JPH::EConstraintSubType::Slider)
        return &static_cast<JPH::SliderConstraint&>(joint).GetMotorSettings();
    return nullptr;
}

template <class Table>
void save_order(const Table& table, StateWriter& out) {
    std::vector<std::uint32_t> generations;
    generations.reserve(table.all.size());
    for (const auto& slot : table.all) generations.push_back(slot.generation);
    out.write_array(generations);
    out.write_array(table.vacant);
}

template <class Table>
void restore_order(Table& table, StateReader& in) {
    for (const std::uint32_t generation : in.read_array<std::uint32_t>()) table.all.push_back({generation});
    table.vacant = in.read_array<Index>();
    in.require(std::ranges::all_of(table.vacant, [&](Index slot) { return slot < table.all.size(); }), kUnreadable);
}

/// Our own records go to `out`, and Jolt's to a stream of its own.
struct Saver {
    StateWriter& out;
    JoltStream stream;
    JPH::BodyCreationSettings::ShapeToIDMap shapes;
    JPH::BodyCreationSettings::MaterialToIDMap materials;
    JPH::SoftBodyCreationSettings::SharedSettingsToIDMap soft_shapes;

    void operator()(const JPH::BodyCreationSettings& body) {
        body.SaveWithChildren(stream, &shapes, &materials, nullptr);
    }
    void operator()(const JPH::SoftBodyCreationSettings& body) {
        body.SaveWithChildren(stream, &soft_shapes, &materials, nullptr);
    }
    void operator()(const Walker& walker) const {
        out.write(walker.build);
        out.write(walker.intent);
    }
    void operator()(const Scenery& scenery) const {
        out.write(scenery.recipe);
        out.write_array(scenery.slots);
    }
    void operator()(const SceneryPiece& piece) const { out.write(piece); }
    void operator()(const JPH::Ref<JPH::ConstraintSettings>& joint) { joint->SaveBinaryState(stream); }
    void operator()(const Undercarriage& wheels) const {
        out.write_array(wheels.axles);
        out.write(wheels.drivetrain);
    }

    void save_bodies(const Engine& engine) {
        save_order(engine.bodies, out);
        for (const auto& slot : engine.bodies.all) {
            out.write(slot.value ? static_cast<Kind>(slot.value->kind.index()) : Kind::Vacant);
            if (!slot.value) continue;
            std::visit(*this, slot.value->kind);
            out.write(slot.value->entity);
            out.write(static_cast<std::uint8_t>(slot.value->reports_touches));
        }
    }

    /// In Jolt's order, which is the order in which they are solved.
    void save_joints(const Engine& engine) {
        save_order(engine.joints, out);
        for (const JPH::Ref<JPH::Constraint>& constraint : engine.system.GetConstraints()) {
            const auto slot = static_cast<Index>(constraint->GetUserData());
            const JointRecord& joint = engine.joints[slot];
            out.write(slot);
            out.write(joint.bodies);
            out.write(static_cast<std::uint8_t>(joint.collides));
            out.write(static_cast<std::uint8_t>(std::holds_alternative<Undercarriage>(joint.kind)));
            std::visit(*this, joint.kind);
            if (const JPH::MotorSettings* motor = motor_of(*constraint)) motor->SaveBinaryState(stream);
        }
    }
};

/// Jolt seeks a chosen slot along its list of free ones, from the one that was freed last, which in any other order
/// takes quadratic time. So all are filled, and then freed against the order in which they will be taken.
void order_free_slots(Engine& engine, std::span<const Index> named) {
    std::vector<Index> order;
    std::vector<Index> never_taken;
    for (const Index slot : named) {
        const auto* scenery = std::get_if<Scenery>(&engine.bodies[slot].kind);
        (scenery ? never_taken : order).push_back(slot);
        if (scenery) order.insert(order.end(), scenery->slots.begin(), scenery->slots.end());
    }
    if (engine.bodies.vacant.empty() && std::ranges::is_sorted(order)) return;
    order.insert(order.end(), engine.bodies.vacant.rbegin(), engine.bodies.vacant.rend());
    order.insert(order.end(), never_taken.begin(), never_taken.end());

    const JPH::BodyCreationSettings filler(new JPH::EmptyShape, JPH::Vec3::sZero(), JPH::Quat::sIdentity(),
                                           JPH::EMotionType::Static, kStaticLayer);
    for (Index slot = 0; slot < engine.bodies.all.size(); ++slot)
        engine.jolt().CreateBodyWithID(engine.jolt_id(slot), filler);
    for (const Index slot : std::views::reverse(order)) engine.jolt().DestroyBody(engine.jolt_id(slot));
}

struct Restorer {
    StateReader& in;
    const Engine& present;
    Engine& engine;
    JoltStream stream;
    JPH::BodyCreationSettings::IDToShapeMap shapes;
    JPH::BodyCreationSettings::IDToMaterialMap materials;
    JPH::BodyCreationSettings::IDToGroupFilterMap filters;
    JPH::SoftBodyCreationSettings::IDToSharedSettingsMap soft_shapes;

    template <class Value>
    Value checked(const JPH::Result<Value>& result) const {
        in.require(result.IsValid(), kUnreadable);
        return result.Get();
    }

    [[nodiscard]] Scenery read_scenery() const {
        Scenery scenery{.recipe = in.read<Scenery::Recipe>(), .slots = in.read_array<Index>()};
        for (const auto* known : {&std::as_const(engine).displaced, &present.displaced}) {
            const auto same = known->find(scenery.recipe.digest);
            if (same == known->end()) continue;
            in.require(same->second.size() == scenery.slots.size(), kUnreadable);
            scenery.pieces = same->second;
            return scenery;
        }
        fail(code::kAssetMissing, {"physics"}, "the checkpoint has scenery that this world lacks; add that first");
    }

    BodyRecord read_body(Kind kind) {
        switch (kind) {
            case Kind::Rigid:
                return {checked(JPH::BodyCreationSettings::sRestoreWithChildren(stream, shapes, materials, filters))};
            case Kind::Soft:
                return {checked(
                    JPH::SoftBodyCreationSettings::sRestoreWithChildren(stream, soft_shapes, materials, filters))};
            case Kind::Walker: return {Walker{in.read<Character>(), in.read<Walker::Intent>()}};
            case Kind::Scenery: return {read_scenery()};
            default: return {in.read<SceneryPiece>()};
        }
    }

    void restore_bodies() {
        restore_order(engine.bodies, in);
        in.require(engine.bodies.all.size() <= engine.settings.max_bodies, kUnreadable);
        std::vector<Index> named;
        for (Index slot = 0; slot < engine.bodies.all.size(); ++slot) {
            const auto kind = in.read<Kind>();
            if (kind == Kind::Vacant) continue;
            if (kind != Kind::Piece) named.push_back(slot);
            BodyRecord& record = engine.bodies.all[slot].value.emplace(read_body(kind));
            record.entity = in.read<runtime::Entity>();
            record.reports_touches = in.read<std::uint8_t>() != 0;
        }
        order_free_slots(engine, named);
        for (const Index slot : named) engine.realise_body(slot);
    }

    void restore_joints() {
        restore_order(engine.joints, in);
        for (std::size_t i = 0; i < engine.joints.size(); ++i) {
            const auto slot = in.read<Index>();
            in.require(slot < engine.joints.all.size(), kUnreadable);
            JointRecord& joint = engine.joints.all[slot].value.emplace(
                JointRecord{.bodies = in.read<std::array<Index, 2>>(), .collides = in.read<std::uint8_t>() != 0});
            if (in.read<std::uint8_t>() != 0) {
                joint.kind = Undercarriage{in.read_array<Axle>(), in.read<Drivetrain>()};
            } else {
                joint.kind = checked(JPH::ConstraintSettings::sRestoreFromBinaryState(stream));
            }
            engine.realise_joint(slot);
            if (JPH::MotorSettings* motor = motor_of(*joint.constraint)) motor->RestoreBinaryState(stream);
        }
    }
};

}  // namespace

void Physics::save(StateWriter& out) const {
    Bytes records;
    StateWriter record_writer(records);
    Saver saver{record_writer};
    saver.save_bodies(*engine_);
    saver.save_joints(*engine_);
    const AllButScenery moving(*engine_);
    engine_->system.SaveState(saver.stream, JPH::EStateRecorderState::All, &moving);
    for (const Index slot : engine_->walkers)
        std::get<Walker>(engine_->bodies[slot].kind).controller->SaveState(saver.stream);
    record_writer.write_array(engine_->touches);

    // Jolt trusts what it reads, so damage must be found before it does.
    out.write(kJoltVersion);
    out.write(engine_->settings);
    for (const ByteSpan bytes : {ByteSpan(records), saver.stream.written()}) {
        out.write_array(bytes);
        out.write(hash_block(bytes));
    }
}

void Physics::restore(StateReader& in) {
    if (in.read<std::uint32_t>() != kJoltVersion)
        fail(code::kUnsupportedFormat, {"physics"}, "the checkpoint was not saved with " + engine());
    if (in.read<Settings>() != engine_->settings)
        fail(code::kConflict, {"physics"}, "the checkpoint was saved with other settings; create this with the same");
    const auto read_whole = [&] {
        const ByteSpan bytes = in.read_bytes();
        in.require(in.read<Digest>() == hash_block(bytes), kUnreadable);
        return bytes;
    };
    StateReader records(read_whole(), "physics");
    const ByteSpan stream = read_whole();

    auto restored = std::make_unique<Engine>(engine_->settings);
    for (const Index slot : engine_->named) {
        if (const auto* scenery = std::get_if<Scenery>(&engine_->bodies[slot].kind))
            restored->displaced.try_emplace(scenery->recipe.digest, scenery->pieces);
    }
    Restorer restorer{records, *engine_, *restored, JoltStream(stream)};
    restorer.restore_bodies();
    restorer.restore_joints();
    in.require(restored->system.RestoreState(restorer.stream), kUnreadable);
    for (const Index slot : restored->walkers)
        std::get<Walker>(restored->bodies[slot].kind).controller->RestoreState(restorer.stream);
    in.require(!restorer.stream.IsFailed(), kUnreadable);
    restored->touches = records.read_array<Touch>();
    engine_ = std::move(restored);
}

}  // namespace ludus::physics
