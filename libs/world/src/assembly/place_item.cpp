#include "assembly/place_item.h"

#include <numbers>

#include "ludus/core/direction.h"
#include "rules.h"

namespace ludus::world {
namespace {

/// What an item and the edits on the way to a node do to all that the node holds.
struct Pose {
    Affine to_world{1};  ///< From the asset's space.
    bool hidden = false;
};

// Gram and Schmidt's method, which keeps a mirror.
Mat3 orthonormal(const DMat3& basis) {
    const DVec3 y = unit_or_zero(basis[1]);
    const DVec3 x = unit_or_zero(basis[0] - y * dot(basis[0], y));
    return {x, y, unit_or_zero(basis[2] - y * dot(basis[2], y) - x * dot(basis[2], x))};
}

Light posed(Light light, const LightEdit& edit, const Pose& pose) {
    light = with_edit(light, edit);
    if (edit.off || pose.hidden) light.intensity = Vec3(0);
    light.position = transform_point(pose.to_world, light.position);
    if (const DMat3 basis(pose.to_world); basis != DMat3(1)) {
        light.direction = unit_or_zero(basis * DVec3(light.direction));
        const DMat3 axes = basis * DMat3(light.sky_to_world);
        light.sky_to_world = orthonormal(axes);
        // A luminaire stays square, and takes the area of its stretched panel.
        if (light.kind == LightKind::Luminaire)
            light.half_extent *= static_cast<float>(std::sqrt(length(cross(axes[0], axes[1]))));
    }
    return light;
}

Camera posed(Camera camera, const Pose& pose) {
    const DMat3 basis(pose.to_world);
    if (basis != DMat3(1)) {
        const auto scale = static_cast<float>(std::cbrt(std::abs(determinant(basis))));
        for (float* length :
             {&camera.orthographic_height, &camera.near, &camera.far, &camera.lens_radius, &camera.focus_distance}) {
            *length *= scale;
        }
        camera.up = unit_or_zero(basis * camera.up);
    }
    camera.eye = transform_point(pose.to_world, camera.eye);
    camera.target = transform_point(pose.to_world, camera.target);
    return camera;
}

class Placer {
public:
    Placer(const World& world, const Library& library, Slot& slot, ItemRows& rows)
        : world_(world),
          library_(library),
          slot_(slot),
          rows_(rows),
          root_in_rows_(rows.nodes.size()),
          strings_shift_(slot.first.strings - row_count(rows.strings.size())) {}

    void place(const Item& item) {
        pose_ = {to_affine(item.transform), item.hidden};
        const StringRef name = add_text(item.name);
        rows_.nodes.push_back({pose_.to_world, name});
        if (is_light(item.kind)) {
            Light light = posed(default_light(item.kind), value_or_default(world_.lights, {slot_.item, {}}), pose_);
            light.name = name;
            light.node = slot_.first.nodes;
            rows_.lights.push_back(light);
        } else if (is_shape(item.kind)) {
            const Index object = library_.shape_object(item.kind, item.uses);
            if (object != kNone && !item.hidden) add({pose_.to_world, object, slot_.first.nodes});
        } else if (const SourceRows* source = library_.source(item.uses)) {
            slot_.source = static_cast<Index>(source - library_.sources.data());
            add_nodes(*source);
            edit_nodes(source->asset);
            add_placements(*source);
            add_lights(*source);
            add_cameras(*source);
        }
    }

private:
    StringRef add_text(std::string_view text) {
        if (text.empty()) return {};
        const StringRef ref{row_count(rows_.strings.size()) + strings_shift_, row_count(text.size())};
        rows_.strings += text;
        return ref;
    }

    /// A source's nodes follow the item's own, which kNone wraps round to.
    [[nodiscard]] Index node_row(Index node) const { return slot_.first.nodes + 1 + node; }
    [[nodiscard]] const Pose& pose_at(Index node) const {
        const bool is_edited = node < pose_of_node_.size() && pose_of_node_[node] != kNone;
        return is_edited ? edited_poses_[pose_of_node_[node]] : pose_;
    }

    void add(const Placement& placement) {
        const ObjectSize& size = library_.object_sizes[placement.object];
        slot_.bounds.grow(transform_bounds(placement.to_world, size.bounds));
        slot_.triangles += size.triangles;
        rows_.placements.push_back(placement);
    }

    void add_nodes(const SourceRows& source) {
        for (const Node& node : source.asset.tables().nodes) {
            rows_.nodes.push_back(
                {node.to_parent, source.moved(node.name), source.moved(node.extras), node_row(node.parent)});
        }
    }

    void edit_nodes(const Asset& asset) {
        std::map<Index, const NodeEdit*> edits;
        for_each_edit(world_.nodes, slot_.item, [&](const NodeId& id, const NodeEdit& edit) {
            if (const Index node = asset.find_node(id.path); node != kNone) edits.emplace(node, &edit);
        });
        if (edits.empty()) return;
        const std::span<const Node> nodes = asset.tables().nodes;
        pose_of_node_.assign(nodes.size(), kNone);
        auto next = edits.begin();
        for (Index node = next->first; node < nodes.size(); ++node) {
            if (next != edits.end() && next->first == node) {
                edit_node(asset, node, *next++->second);
            } else if (nodes[node].parent != kNone) {
                pose_of_node_[node] = pose_of_node_[nodes[node].parent];
            }
        }
    }

    void edit_node(const Asset& asset, Index node, const NodeEdit& edit) {
        const Index parent = asset.tables().nodes[node].parent;
        Node& row = rows_.nodes[root_in_rows_ + 1 + node];
        if (!edit.name.empty()) row.name = add_text(edit.name);
        Pose pose = pose_at(parent);
        pose.hidden = pose.hidden || edit.hidden;
        if (edit.transform != Transform{}) {
            const Affine motion = about_pivot(edit.transform, asset.pivot(node));
            pose.to_world = chain(pose.to_world, motion);
            // Below a parent that is scaled flat, no local transform gives the motion; the placements still move.
            const DMat4 above(parent == kNone ? Affine(1) : asset.to_asset(parent));
            if (determinant(above) != 0) {
                row.to_parent = chain(Affine(inverse(above)), chain(motion, asset.to_asset(node)));
            }
        }
        pose_of_node_[node] = row_count(edited_poses_.size());
        edited_poses_.push_back(pose);
    }

    void add_placements(const SourceRows& source) {
        for (const Placement& placement : source.asset.tables().placements) {
            const Pose& pose = pose_at(placement.node);
            if (pose.hidden) continue;
            add({chain(pose.to_world, placement.to_world), placement.object + source.objects,
                 node_row(placement.node)});
        }
    }

    void add_lights(const SourceRows& source) {
        const std::span<const Light> lights = source.asset.tables().lights;
        for (Index i = 0; i < lights.size(); ++i) {
            const LightEdit edit = value_or_default(world_.lights, {slot_.item, source.asset.light_key(i)});
            Light& light = rows_.lights.emplace_back(posed(lights[i], edit, pose_at(lights[i].node)));
            light.name = source.moved(light.name);
            light.node = node_row(light.node);
            light.image = moved(light.image, source.images);
        }
    }

    void add_cameras(const SourceRows& source) {
        const SceneTables& tables = source.asset.tables();
        if (tables.info.camera_is_framed != 0) return;
        for (const Camera& authored : tables.cameras) {
            Camera& camera = rows_.cameras.emplace_back(posed(authored, pose_at(authored.node)));
            camera.name = source.moved(camera.name);
            camera.node = camera.node == kNone ? kNone : node_row(camera.node);
            camera.medium = moved(camera.medium, source.media);
        }
    }

    const World& world_;
    const Library& library_;
    Slot& slot_;
    ItemRows& rows_;
    std::size_t root_in_rows_;
    std::uint32_t strings_shift_;
    Pose pose_;
    std::vector<Pose> edited_poses_;
    std::vector<Index> pose_of_node_;  ///< Empty if no node is edited, so that a plain item allocates nothing.
};

}  // namespace

Marks Marks::operator+(const Marks& other) const {
    return {nodes + other.nodes, placements + other.placements, lights + other.lights, cameras + other.cameras,
            strings + other.strings};
}

Marks Marks::operator-(const Marks& other) const {
    return {nodes - other.nodes, placements - other.placements, lights - other.lights, cameras - other.cameras,
            strings - other.strings};
}

Marks ItemRows::size() const {
    return {row_count(nodes.size()), row_count(placements.size()), row_count(lights.size()), row_count(cameras.size()),
            row_count(strings.size())};
}

void ItemRows::resize(const Marks& size) {
    nodes.resize(size.nodes);
    placements.resize(size.placements);
    lights.resize(size.lights);
    cameras.resize(size.cameras);
    strings.resize(size.strings);
}

Slot place_item(const World& world, const Library& library, ItemId id, const Item& item, const Marks& first,
                ItemRows& rows) {
    Slot slot{.item = id, .kind = item.kind, .first = first};
    Placer(world, library, slot, rows).place(item);
    return slot;
}

Light default_light(ItemKind kind) {
    constexpr float kPi = std::numbers::pi_v<float>;
    switch (kind) {
        case ItemKind::Sun: return {.kind = LightKind::Distant, .intensity = Vec3(1)};
        case ItemKind::Sky: return {.kind = LightKind::Environment, .intensity = Vec3(1)};
        case ItemKind::Spot:
            return {.kind = LightKind::Spot, .intensity = Vec3(1), .inner_angle = kPi / 6, .outer_angle = kPi / 4};
        case ItemKind::Luminaire:
            return {.kind = LightKind::Luminaire,
                    .intensity = Vec3(6),
                    .sky_to_world = Mat3(Vec3(1, 0, 0), Vec3(0, 0, 1), Vec3(0, -1, 0)),
                    .half_extent = 0.35F};
        default: return {.intensity = Vec3(1)};
    }
}

}  // namespace ludus::world
