#include "output/glb/node_tree.h"

#include <cmath>

#include "ludus/core/huge_pages.h"

namespace ludus::glb {
namespace {

// Rotations that were stored as floats are this far from perpendicular.
constexpr double kShearTolerance = 1e-6;
constexpr int kMaxSweeps = 32;

/// Makes the columns of `basis` perpendicular by Hestenes's one-sided Jacobi rotations, and returns the rotation
/// that gives the original when it is applied first.
DMat3 split_off_shear(DMat3& basis) {
    DMat3 turned(1);
    for (int step = 0, settled = 0; settled < 3 && step < 3 * kMaxSweeps; ++step) {
        const int i = step % 3;
        const int j = (i + 1) % 3;
        const double overlap = dot(basis[i], basis[j]);
        const double tolerance = turned == DMat3(1) ? kShearTolerance : kShearTolerance * kShearTolerance;
        settled = std::abs(overlap) > tolerance * length(basis[i]) * length(basis[j]) ? 0 : settled + 1;
        if (settled > 0) continue;
        const double angle = std::atan(2 * overlap / (dot(basis[i], basis[i]) - dot(basis[j], basis[j]))) / 2;
        DMat3 rotation(1);
        rotation[i][i] = rotation[j][j] = std::cos(angle);
        rotation[i][j] = std::sin(angle);
        rotation[j][i] = -std::sin(angle);
        basis *= rotation;
        turned *= rotation;
    }
    return transpose(turned);
}

void write_transform(JsonWriter& json, const animation::Trs& trs) {
    if (trs.translation != DVec3(0)) json.member("translation", trs.translation);
    if (trs.rotation != animation::Trs{}.rotation) json.member("rotation", trs.rotation);
    if (trs.scale != DVec3(1)) json.member("scale", trs.scale);
}

bool nearly_equal(const Affine& a, const Affine& b) {
    constexpr double kRounding = 1e-12;
    bool equal = true;
    for (int i = 0; i < 4; ++i) equal = equal && distance(a[i], b[i]) <= kRounding * length(a[i]);
    return equal;
}

bool is_nearly_identity(const Affine& transform) {
    constexpr double kRounding = 1e-6;
    const Affine excess = transform - Affine(1);
    return length(excess[0]) + length(excess[1]) + length(excess[2]) + length(excess[3]) < kRounding;
}

void write_list(JsonWriter& json, std::string_view name, std::span<const Index> nodes) {
    if (nodes.empty()) return;
    json.key(name).array([&] {
        for (const Index node : nodes) json.value(node);
    });
}

}  // namespace

NodeTree::NodeTree(Asset& asset) : asset_(asset), holders_(asset.rig.actors.size()) {
    std::vector<const animation::Bone*> animated(asset.tables.nodes.size());
    for (const animation::Clip& clip : asset.rig.clips) {
        for (const animation::Channel& channel : clip.channels) {
            if (channel.property == animation::Property::Weights) continue;
            animated[asset.rig.bones[channel.target].node] = &asset.rig.bones[channel.target];
        }
    }
    reserve_table(entries_, asset.tables.nodes.size() + asset.tables.placements.size());
    for (Node node : asset.tables.nodes) {
        if (node.parent != kNone) node.parent = entry_of_[node.parent];
        const animation::Bone* bone = animated[entry_of_.size()];
        entry_of_.push_back(bone == nullptr ? add(node) : add_animated(node, *bone));
    }
}

Affine NodeTree::to_world(Index bundle_node) const {
    return bundle_node == kNone ? Affine(1) : asset_.node_frames[bundle_node];
}

Index NodeTree::add_animated(Node node, const animation::Bone& bone) {
    if (bone.offset != Affine(1)) node.parent = add({.to_parent = bone.offset, .parent = node.parent});
    node.to_parent = Affine(1);
    const Index entry = add(node);
    entries_[entry].animated = &bone.rest;
    return entry;
}

/// A glTF node cannot shear, but a rotation under a scale can. Two nodes keep the mesh shared, where baking would not.
Index NodeTree::add(Node node) {
    const auto append = [&](const Node& plain) {
        const auto index = static_cast<Index>(entries_.size());
        (plain.parent == kNone ? roots_ : entries_[plain.parent].children).push_back(index);
        entries_.push_back({.node = plain});
        return index;
    };
    DMat3 basis(node.to_parent);
    if (const DMat3 inner = split_off_shear(basis); inner != DMat3(1)) {
        node.parent = append({.to_parent = {basis[0], basis[1], basis[2], node.to_parent[3]}, .parent = node.parent});
        node.to_parent = Affine(inner);
    }
    return append(node);
}

Index NodeTree::attach(Content content, Index row, Index bundle_node, const Affine& where, StringRef name) {
    Index holder = bundle_node == kNone ? kNone : entry_of_[bundle_node];
    const Affine frame = to_world(bundle_node);
    const bool fits = holder != kNone && entries_[holder].contents[content] == kNone && nearly_equal(frame, where);
    if (!fits && !std::isnormal(determinant(DMat3(frame)))) {
        holder = add({.to_parent = where, .name = name});
    } else if (!fits) {
        holder = add({.to_parent = Affine(inverse(DMat4(frame)) * DMat4(where)), .name = name, .parent = holder});
    }
    entries_[holder].contents[content] = row;
    return holder;
}

void NodeTree::place(Index mesh, const Placement& placement) {
    const Index actor = asset_.rig.actor_of(placement.node);
    const Index skin = actor == kNone ? kNone : asset_.rig.actors[actor].skin;
    const Index holder =
        attach(Mesh, mesh, placement.node, skin == kNone ? placement.to_world : to_world(placement.node),
               asset_.tables.objects[placement.object].name);
    if (actor != kNone) holders_[actor].push_back(holder);
    entries_[holder].contents[Skin] = skin;
    if (skin == kNone) return;
    if (is_nearly_identity(animation::chain(placement.to_world, asset_.rig.skins[skin].to_mesh))) return;
    asset_.warn(code::kAnimationIgnored,
                "glTF puts a skinned mesh where its joints are, so one that was moved without them goes back");
}

void NodeTree::write(JsonWriter& json, const Entry& entry) {
    asset_.label(json, entry.node.name, entry.node.extras);
    animation::Trs trs = entry.animated != nullptr ? *entry.animated : animation::decompose(entry.node.to_parent);
    if (entry.animated != nullptr) trs.rotation = animation::unit_rotation(trs.rotation);
    write_transform(json, trs);
    write_list(json, "children", entry.children);
    if (entry.contents[Mesh] != kNone) json.member("mesh", entry.contents[Mesh]);
    if (entry.contents[Skin] != kNone) json.member("skin", entry.contents[Skin]);
    if (entry.contents[Camera] != kNone) json.member("camera", entry.contents[Camera]);
    if (entry.contents[Light] == kNone) return;
    json.key("extensions").object([&] {
        asset_.extension(json, "KHR_lights_punctual").object([&] { json.member("light", entry.contents[Light]); });
    });
}

void NodeTree::finish() {
    for (const Entry& entry : entries_) asset_.add("nodes", [&](JsonWriter& json) { write(json, entry); });
    asset_.add("scenes", [&](JsonWriter& json) {
        asset_.label(json, asset_.tables.info.name, asset_.tables.info.extras);
        write_list(json, "nodes", roots_);
    });
}

}  // namespace ludus::glb
