#pragma once

#include <variant>

#include "ludus/world/assembly.h"

namespace ludus::world {

/// Gives an entry of a World a value, or with none removes it.
template <class Key, class Value>
struct Put {
    Key key;
    std::optional<Value> value;
};

using Change = std::variant<Put<std::string, Source>, Put<ItemId, Item>, Put<NodeId, NodeEdit>, Put<LightId, LightEdit>,
                            Put<MaterialId, MaterialEdit>, Put<std::monostate, Camera>>;

/// A World that is being edited, with its history and its assembled scene. edits.h has the edits.
/// It is for one thread at a time.
class Document {
public:
    explicit Document(World world = {}, Assets assets = {});

    [[nodiscard]] const World& world() const { return world_; }
    [[nodiscard]] const Assets& assets() const { return assets_; }
    /// Assets stay for as long as the document, since an undo may need them.
    void add_asset(const AssetId& id, Asset asset);

    /// Brought up to date if there were edits since the last call.
    [[nodiscard]] const Assembly& scene() const;
    /// Grows with each edit, undo and redo.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

    /// Makes the changes as one step, unless they change nothing. `label` names it in a menu, such as "Rename".
    void apply(std::string label, std::vector<Change> changes);
    /// The edits between these two, such as those of one drag, are one step. Undoing ends a gesture.
    void begin_gesture();
    void end_gesture();

    /// Each returns false if there is no such step.
    bool undo();
    bool redo();
    /// Empty if there is no such step.
    [[nodiscard]] std::string_view undo_label() const;
    [[nodiscard]] std::string_view redo_label() const;

    /// Undoing back to the saved state makes it clean again.
    [[nodiscard]] bool dirty() const { return saved_ != state(); }
    void mark_saved() { mark_saved(checkpoint()); }
    /// For a save that ends after further edits: stands for the World as it is now.
    [[nodiscard]] std::uint64_t checkpoint();
    void mark_saved(std::uint64_t checkpoint) { saved_ = checkpoint; }

private:
    struct Step {
        std::string label;
        std::vector<Change> changes;  ///< They hold the values that the World does not have just now.
        std::uint64_t serial = 0;
    };

    [[nodiscard]] std::uint64_t state() const { return done_.empty() ? 0 : done_.back().serial; }
    bool exchange(Change& change);
    bool take_step(std::vector<Step>& from, std::vector<Step>& to);

    World world_;
    Assets assets_;
    mutable Assembly scene_;
    mutable std::optional<Changes> unassembled_;
    std::vector<Step> done_;
    std::vector<Step> undone_;
    std::uint64_t revision_ = 0;
    std::uint64_t saved_ = 0;
    std::optional<std::uint64_t> gesture_start_;  ///< The revision at which the open gesture began.
};

}  // namespace ludus::world
