#include "gltf/placing.h"

#include <algorithm>

#include <fmt/format.h>

#include "gltf/lights_and_cameras.h"
#include "ludus/core/huge_pages.h"

namespace ludus::gltf {
namespace {

// A placement takes about as much memory as this many vertices.
constexpr std::uint64_t kElementsPerPlacement = 8;

/// The attributes of EXT_mesh_gpu_instancing. One that is absent is empty.
struct Instances {
    std::size_t count = 0;
    Array<Vec3> translations;
    Array<Vec4> rotations;
    Array<Vec3> scales;

    [[nodiscard]] Affine transform(std::size_t i) const {
        return animation::to_affine({translations.empty() ? Vec3(0) : translations[i],
                                     rotations.empty() ? Vec4(0) : rotations[i], scales.empty() ? Vec3(1) : scales[i]});
    }
};

Instances read_instances(const std::vector<JsonMember>& attributes, Document& document, Buffers& buffers) {
    Instances instances;
    instances.count = buffers.layout(attributes.front().value, 0, 16).count;
    for (const auto& [name, reference] : attributes) {
        if (name != "TRANSLATION" && name != "ROTATION" && name != "SCALE") {
            document.warn(code::kAttributeIgnored, fmt::format("the instance attribute {} is left out", name));
            continue;
        }
        const unsigned width = name == "ROTATION" ? 4 : 3;
        const Accessor accessor = buffers.accessor(reference, width, width);
        if (accessor.count != instances.count) reference.refuse("must have as many elements as the other attributes");
        document.charge(accessor.count);
        if (name == "ROTATION") {
            instances.rotations = read_elements<Vec4>(accessor);
        } else {
            (name == "SCALE" ? instances.scales : instances.translations) = read_elements<Vec3>(accessor);
        }
    }
    document.charge(instances.count * kElementsPerPlacement);
    return instances;
}

/// Remembers which rows of a table some node has used.
class Usage {
public:
    explicit Usage(const Table& table) : table_(table), used_(table.size()) {}

    Index take(const OptionalJson& owner, std::string_view name) {
        const Index row = table_.index(owner, name);
        if (row != kNone) used_[row] = true;
        return row;
    }

    void report_unused(const Document& document) const {
        const auto unused = static_cast<std::uint64_t>(std::ranges::count(used_, false));
        if (unused == 0) return;
        document.warn(code::kStatementIgnored,
                      fmt::format("{} that no node of the scene shows are left out", table_.name()), unused);
    }

private:
    const Table& table_;
    std::vector<bool> used_;
};

class Placer {
public:
    Placer(Document& document, Buffers& buffers, Meshes& meshes)
        : document_(document), buffers_(buffers), meshes_(meshes), scene_(document.job.scene) {}

    void place(JsonValue node, const Affine& to_world, Index in_scene) {
        const OptionalJson extensions = member(node, "extensions");
        const OptionalJson holder = member(extensions, "KHR_lights_punctual");
        const bool is_visible = note_visibility(member(extensions, "KHR_node_visibility"), in_scene);
        if (!is_visible && (holder || member(node, "mesh")))
            document_.warn(code::kStatementIgnored, "the mesh and the light of a hidden node are left out");
        if (is_visible && member(node, "mesh"))
            document_.or_lose_geometry([&] { place_mesh(node, to_world, in_scene); });
        if (member(node, "camera")) {
            document_.or_warn(code::kCameraApproximated, "the camera is left out", [&] {
                const Index camera = cameras_used_.take(node, "camera");
                if (camera == kNone) return;
                scene_.cameras.emplace_back(read_camera(document_.cameras[camera], to_world, document_)).node =
                    in_scene;
            });
        }
        if (is_visible && holder) {
            document_.or_warn(code::kLightApproximated, "the light is left out", [&] {
                const Index light = lights_used_.take(holder, "light");
                if (light == kNone) return;
                scene_.lights.emplace_back(read_light(document_.lights[light], to_world, document_)).node = in_scene;
            });
        }
    }

    /// For a document that is only a library of meshes.
    void place_all_meshes() {
        for (Index mesh = 0; mesh < document_.meshes.size(); ++mesh) {
            const Placement placement = meshes_.place(posed(mesh, std::nullopt), Affine(1));
            if (placement.object != kNone) scene_.placements.push_back(placement);
        }
    }

    void report_unused() const {
        for (const Usage* usage : {&meshes_used_, &cameras_used_, &lights_used_}) usage->report_unused(document_);
    }

    [[nodiscard]] std::vector<PlainPlacement> take_plain() { return std::move(plain_); }

private:
    /// A node hides all below it, and comes before them.
    bool note_visibility(const OptionalJson& visibility, Index in_scene) {
        const Index parent = scene_.nodes[in_scene].parent;
        visible_[in_scene] = parent == kNone || visible_[parent];
        if (visibility) {
            document_.or_warn(code::kStatementIgnored, "the node is not hidden", [&] {
                if (!boolean_or(visibility, "visible", true)) visible_[in_scene] = false;
            });
        }
        return visible_[in_scene];
    }

    PosedMesh posed(Index mesh, const OptionalJson& node) {
        PosedMesh result{.mesh = mesh};
        const OptionalJson weighted = member(node, "weights") ? node : document_.meshes[mesh];
        if (!member(node, "skin") && !member(weighted, "weights")) return result;
        document_.or_warn(code::kAnimationIgnored, "the mesh is not posed", [&] {
            for (const JsonValue weight : list(weighted, "weights")) result.weights.push_back(weight.real());
            while (!result.weights.empty() && result.weights.back() == 0) result.weights.pop_back();
            result.skin = document_.skins.index(node, "skin");
        });
        return result;
    }

    void place_once(const Placement& placement, const Affine& of_node) {
        // By bytes, which tell 0 from −0.
        const auto bytes = [](const Affine& transform) { return as_text(std::as_bytes(std::span(&transform, 1))); };
        if (bytes(placement.to_world) == bytes(of_node) && !meshes_.deformed().contains(placement.object)) {
            plain_.push_back({placement.object, placement.node});
        } else {
            scene_.placements.push_back(placement);
        }
    }

    void place_mesh(JsonValue node, const Affine& to_world, Index in_scene) {
        const Index mesh = meshes_used_.take(node, "mesh");
        if (mesh == kNone) return;
        const OptionalJson instancing = member(extension(node, "EXT_mesh_gpu_instancing"), "attributes");
        const std::vector<JsonMember> attributes = instancing ? instancing->members() : std::vector<JsonMember>{};
        const Instances instances = attributes.empty() ? Instances{} : read_instances(attributes, document_, buffers_);
        Placement placement = meshes_.place(posed(mesh, node), to_world);
        placement.node = in_scene;
        if (placement.object == kNone) return;
        if (attributes.empty()) place_once(placement, to_world);
        for (std::size_t i = 0; i < instances.count; ++i) {
            const Affine instance = chain(placement.to_world, instances.transform(i));
            if (is_finite(instance)) {
                scene_.placements.push_back({instance, placement.object, in_scene});
            } else {
                document_.job.log.error(code::kPrimitiveSkipped, document_.origin,
                                        "an instance whose transform is not finite is left out");
            }
        }
    }

    Document& document_;
    Buffers& buffers_;
    Meshes& meshes_;
    ir::Scene& scene_;
    std::vector<PlainPlacement> plain_;
    std::vector<bool> visible_ = std::vector<bool>(scene_.nodes.size());
    Usage meshes_used_{document_.meshes};
    Usage cameras_used_{document_.cameras};
    Usage lights_used_{document_.lights};
};

}  // namespace

std::vector<PlainPlacement> place_nodes(Document& document, Buffers& buffers, const Hierarchy& hierarchy,
                                        Meshes& meshes) {
    constexpr Index kNodesPerPoll = 4096;
    Placer placer(document, buffers, meshes);
    if (document.nodes.size() == 0) {
        placer.place_all_meshes();
        return {};
    }
    for (Index i = 0; i < hierarchy.shown.size(); ++i) {
        if (i % kNodesPerPoll == 0) document.job.progress.advance(0);
        const Index node = hierarchy.shown[i];
        placer.place(document.nodes[node], hierarchy.to_world(node), i);
    }
    placer.report_unused();
    return placer.take_plain();
}

void add_placements(std::span<const PlainPlacement> plain, const Hierarchy& hierarchy, std::vector<Placement>& all) {
    std::size_t others = all.size();
    reserve_table(all, others + plain.size());
    all.resize(others + plain.size());
    // From the back, so that it needs no second table.
    for (std::size_t left = plain.size(); left > 0; --left) {
        const auto [object, node] = plain[left - 1];
        for (; others > 0 && all[others - 1].node > node; --others) all[others + left - 1] = all[others - 1];
        all[others + left - 1] = {hierarchy.to_world(hierarchy.shown[node]), object, node};
    }
}

}  // namespace ludus::gltf
