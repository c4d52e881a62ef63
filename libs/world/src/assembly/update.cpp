// Builds and rebuilds an Assembly. An edit costs the rows of the items that it touches, a shift of the rows after them
// if their number changes, and one pass over the items' bounds.

#include "assembly/state.h"

namespace ludus::world {
namespace {

// Each item that is placed again may shift all the rows. Beyond this many, placing everything is quicker.
constexpr std::size_t kMaxItemsToPlaceAgain = 8;

/// Puts `fresh` in the place of `count` rows, and returns the rows that follow.
template <class Table>
auto splice(Table& table, std::size_t first, std::size_t count, const Table& fresh) {
    const auto common = static_cast<std::ptrdiff_t>(std::min(count, fresh.size()));
    const auto rest = std::copy_n(fresh.begin(), common, table.begin() + static_cast<std::ptrdiff_t>(first));
    table.insert(table.erase(rest, rest + (static_cast<std::ptrdiff_t>(count) - common)), fresh.begin() + common,
                 fresh.end());
    return std::span(table).subspan(first + fresh.size());
}

void splice(ItemRows& rows, const Marks& first, const Marks& count, const ItemRows& fresh) {
    const auto nodes = splice(rows.nodes, first.nodes, count.nodes, fresh.nodes);
    const auto placements = splice(rows.placements, first.placements, count.placements, fresh.placements);
    const auto lights = splice(rows.lights, first.lights, count.lights, fresh.lights);
    const auto cameras = splice(rows.cameras, first.cameras, count.cameras, fresh.cameras);
    rows.strings.replace(first.strings, count.strings, fresh.strings);

    const Marks shift = fresh.size() - count;
    if (shift.nodes == 0 && shift.strings == 0) return;
    // The names that come from sources lie before those of all items, and stay. So do empty ones.
    const auto follow = [&](StringRef& name) {
        if (name.size > 0 && name.offset >= first.strings) name.offset += shift.strings;
    };
    for (Node& node : nodes) {
        node.parent = moved(node.parent, shift.nodes);
        follow(node.name);
    }
    for (Light& light : lights) {
        light.node += shift.nodes;
        follow(light.name);
    }
    if (shift.nodes == 0) return;
    for (Placement& placement : placements) placement.node += shift.nodes;
    for (Camera& camera : cameras) camera.node = moved(camera.node, shift.nodes);
}

// Growing by doubling would touch twice the pages. Those that are left to spare for later edits are not touched.
void reserve(const World& world, const Library& library, ItemRows& rows, Array<Slot>& slots) {
    std::size_t nodes = world.items.size();
    std::size_t placements = world.items.size();
    for (const auto& [id, item] : world.items) {
        const SourceRows* source = item.kind == ItemKind::Scene ? library.source(item.uses) : nullptr;
        if (source == nullptr) continue;
        nodes += source->asset.tables().nodes.size();
        placements += source->asset.tables().placements.size();
    }
    const auto make_room = [](auto& table, std::size_t count) {
        if (table.capacity() < count) table.reserve(count + count / 4);
    };
    make_room(rows.nodes, row_count(nodes));
    make_room(rows.placements, row_count(placements));
    make_room(slots, world.items.size());
}

}  // namespace

void Assembly::State::place_all(const World& world) {
    rows.resize({});
    rows.strings = library.strings;
    slots.clear();
    reserve(world, library, rows, slots);
    for (const auto& [id, item] : world.items) slots.push_back(place_item(world, library, id, item, rows.size(), rows));
    end = rows.size();
}

void Assembly::State::place_again(const World& world, ItemId id) {
    auto slot = std::ranges::lower_bound(slots, id, {}, &Slot::item);
    const auto first_of = [&](auto place) { return place == slots.end() ? end : place->first; };
    const Marks first = first_of(slot);
    if (slot == slots.end() || slot->item != id) slot = slots.insert(slot, {.item = id, .first = first});
    const Marks count = first_of(slot + 1) - first;

    // The last item's rows, which are often nearly all, need no detour.
    const bool is_last = slot + 1 == slots.end();
    if (is_last) rows.resize(first);
    if (const auto item = world.items.find(id); item != world.items.end()) {
        *slot++ = place_item(world, library, id, item->second, first, is_last ? rows : scratch);
    } else {
        slot = slots.erase(slot);
    }
    if (!is_last) splice(rows, first, count, scratch);
    scratch.resize({});
    const Marks shift = rows.size() - end;
    end = rows.size();
    for (; shift != Marks{} && slot != slots.end(); ++slot) slot->first = slot->first + shift;
}

void Assembly::State::finish(const World& world) {
    SceneInfo info;
    if (end.cameras > 0) {
        const Slot& slot = slot_with(0, &Marks::cameras);
        const SceneInfo& authored = asset_of(slot).tables().info;
        info = {.camera = authored.camera,
                .film_width = authored.film_width,
                .film_height = authored.film_height,
                .samples_per_pixel = authored.samples_per_pixel,
                .max_depth = authored.max_depth};
    }
    for (const Slot& slot : slots) {
        info.bounds.grow(slot.bounds);
        info.placed_triangles += slot.triangles;
    }
    if (world.view || end.cameras == 0) {
        Camera view = world.view ? *world.view : frame_bounds(info.bounds);
        if (end.cameras > 0) view.medium = rows.cameras[info.camera].medium;
        info.camera = end.cameras;
        info.camera_is_framed = world.view ? 0 : 1;
        rows.cameras.push_back(view);
    }
    tables.info = info;
    bind();
}

void Assembly::State::bind() {
    tables = {.info = tables.info,
              .strings = rows.strings,
              .meshes = library.meshes,
              .parts = library.parts,
              .objects = library.objects,
              .placements = rows.placements,
              .nodes = rows.nodes,
              .materials = library.materials,
              .textures = library.textures,
              .images = library.images,
              .image_levels = library.levels,
              .media = library.media,
              .lights = rows.lights,
              .cameras = rows.cameras};
}

Assembly::Assembly(const World& world, const Assets& assets) : state_(std::make_unique<State>(world, assets)) {
    state_->finish(world);
}

void Assembly::update(const World& world, const Assets& assets, const Changes& changes) {
    State& state = *state_;
    if (changes.everything) {
        state.library = Library(world, assets);
    } else if (changes.materials) {
        state.library.apply_material_edits(world);
    }
    std::vector<ItemId> items = changes.items;
    std::ranges::sort(items);
    items.erase(std::ranges::unique(items).begin(), items.end());
    if (changes.everything || items.size() > kMaxItemsToPlaceAgain) {
        state.place_all(world);
    } else {
        state.rows.resize(state.end);
        for (const ItemId item : items) state.place_again(world, item);
    }
    state.finish(world);
}

Assembly::Assembly(const Assembly& other) : state_(std::make_unique<State>(*other.state_)) { state_->bind(); }
Assembly::Assembly(Assembly&& other) noexcept = default;
Assembly::~Assembly() = default;

Assembly& Assembly::operator=(Assembly other) noexcept {
    state_ = std::move(other.state_);
    return *this;
}

}  // namespace ludus::world
