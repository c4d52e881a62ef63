#include "pbrt/assemble.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "ludus/core/huge_pages.h"
#include "ludus/core/parallel.h"
#include "pbrt/transforms.h"
#include "reader.h"
#include "shapes/submesh.h"

namespace ludus::pbrt {
namespace {

// A short file can ask for any number of each, so they are counted before they are made. Each limit is about 14 GB.
constexpr std::uint64_t kMaxPlacements = 1 << 27;
constexpr std::uint64_t kMaxCopiedTriangles = 1 << 29;
constexpr double kMaxSubdividedTriangles = 1 << 29;

/// A mesh as its shape gives it, and the meshes of the scene that are made from it.
struct SourceMesh {
    ir::Mesh mesh;
    std::size_t uses = 0;
    std::vector<std::pair<MeshEdits, Index>> variants;
    std::vector<std::size_t> shared_variants;  ///< Those that do not depend on a transform: eight at most.
};

/// Where a shape stands, beyond its own transform.
struct Setting {
    bool is_mirrored = false;  ///< By its instance.
    bool is_baked = false;
};

class Assembler {
public:
    Assembler(const ImportJob& job, Description& description, const Library& library, const Affine& world)
        : job_(job), description_(description), library_(library), world_(world) {}

    void run() {
        const std::vector<Index> groups = resolve_instances();
        load_sources();
        std::vector<Placement> own;
        for (const Shape& shape : description_.shapes) add_alone(shape, false, own);
        const auto for_each_run = [&](const auto& visit) {
            visit(own, Affine(1));
            for (std::size_t i = 0; i < groups.size(); ++i) {
                const Affine& transform = description_.instances[i].transform;
                if (groups[i] != kNone) visit(prototype(groups[i], mirrors(transform)), transform);
            }
        };
        std::uint64_t count = 0;
        for_each_run([&](std::span<const Placement> run, const Affine& /*transform*/) { count += run.size(); });
        if (count > kMaxPlacements) {
            fail(code::kLimitExceeded, {job_.files.entry()->name()}, "the scene has over 2^27 placements");
        }
        reserve_table(job_.scene.placements, count);
        for_each_run([&](std::span<const Placement> run, const Affine& transform) { place(run, transform); });
        make_variants();
    }

private:
    /// The group of each instance.
    std::vector<Index> resolve_instances() {
        instance_counts_.resize(description_.groups.size());
        prototypes_.resize(description_.groups.size());
        std::vector<Index> groups;
        groups.reserve(description_.instances.size());
        // Millions of instances share a few statements, so each of those is looked up once.
        std::vector<Index> known(description_.statements.size(), kNone);
        for (const Instance& instance : description_.instances) {
            const Statement& user = description_.statements[instance.reference];
            Index& group = known[instance.reference];
            if (group == kNone) group = description_.groups_by_name.find(user.name, user.epoch);
            groups.push_back(group);
            if (group == kNone) {
                job_.log.error(code::kPrimitiveSkipped, user.location(),
                               fmt::format(R"(no object is named "{}")", user.name));
            } else {
                ++instance_counts_[group];
            }
        }
        return groups;
    }

    void bound_subdivision() const {
        double triangles = 0;
        for (std::size_t i = 0; i < sources_.size(); ++i) {
            const Geometry& geometry = description_.geometries[i];
            const auto* const surface = std::get_if<Subdivision>(&geometry.form);
            if (surface == nullptr || sources_[i].uses == 0) continue;
            triangles +=
                static_cast<double>(surface->cage.triangles.size()) * std::pow(4, std::max(surface->levels, 0));
            if (triangles > kMaxSubdividedTriangles) {
                fail(code::kLimitExceeded, geometry.place.location(),
                     "the scene's subdivision would make over 2^29 triangles; lower its levels");
            }
        }
    }

    void load_sources() {
        sources_.resize(description_.geometries.size());
        for (const Shape& shape : description_.shapes) ++sources_[shape.geometry].uses;
        for (std::size_t i = 0; i < description_.groups.size(); ++i) {
            const Group& group = description_.groups[i];
            if (instance_counts_[i] == 0) {
                job_.log.info(code::kStatementIgnored, group.place.location(), "an object is never placed");
                continue;
            }
            for (const Shape& shape : group.shapes) ++sources_[shape.geometry].uses;
        }
        bound_subdivision();
        job_.progress.begin("loading meshes", sources_.size());
        std::vector<Diagnostics> logs(sources_.size());
        parallel_for(sources_.size(), [&](std::size_t i) {
            if (sources_[i].uses != 0) sources_[i].mesh = build_mesh(description_.geometries[i], logs[i]);
            job_.progress.advance(1);
        });
        for (const Diagnostics& log : logs) job_.log.append(log);
    }

    Index variant(Index source_index, const MeshEdits& edits) {
        SourceMesh& source = sources_[source_index];
        for (const std::size_t i : source.shared_variants) {
            if (source.variants[i].first == edits) return source.variants[i].second;
        }
        if (!source.variants.empty()) copied_triangles_ += source.mesh.triangles.size();
        if (copied_triangles_ > kMaxCopiedTriangles) {
            fail(code::kLimitExceeded, source.mesh.origin,
                 "the copies that objects need of shared meshes pass 2^29 triangles");
        }
        if (!edits.bake && !edits.projection) source.shared_variants.push_back(source.variants.size());
        return source.variants.emplace_back(edits, mesh_count_++).second;
    }

    /// A mirroring transform turns a quadric inside out in pbrt-v4. That is kept where it shows in pbrt's picture.
    [[nodiscard]] bool is_turned_inside_out(const Shape& shape, const Look& look) const {
        if (!description_.geometries[shape.geometry].is_quadric() || !mirrors(shape.transform)) return false;
        return shape.surface.light == kNone && (look.refracts || shape.surface.inside != shape.surface.outside);
    }

    [[nodiscard]] MeshEdits edits_for(const Shape& shape, const Look& look, Setting setting) const {
        const MeshNeeds& needs = look.needs;
        MeshEdits edits{.is_reversed = shape.surface.is_reversed != is_turned_inside_out(shape, look),
                        .needs_uv = needs.uv && sources_[shape.geometry].mesh.uv0.empty()};
        // pbrt takes normal × tangent in its world, after any mirror.
        if (needs.bitangent && mirrors(shape.transform) != setting.is_mirrored) edits.bitangent_sign = -1;
        // Its bump maps use that frame only on meshes with shading normals or tangents, and else the true derivatives.
        const ir::Mesh& mesh = sources_[shape.geometry].mesh;
        const bool has_frames =
            !description_.geometries[shape.geometry].is_quadric() && !(mesh.normals.empty() && mesh.tangents.empty());
        if (needs.bitangent && !needs.normal_map && !has_frames) edits.bitangent_sign = 0;
        if (needs.projection != kNone) {
            edits.projection = library_.textures.projection(needs.projection);
            edits.projection->from_world = compose(edits.projection->from_world, shape.transform);
        }
        if (setting.is_baked && shape.transform != Affine(1)) edits.bake = shape.transform;
        return edits;
    }

    // pbrt gives the whole power to each of its shapes, and to it every triangle or patch of a mesh is one.
    void add_powered_parts(const Shape& shape, const Look& look, Part part, const MeshEdits& edits,
                           std::vector<Part>& parts) {
        const auto add = [&](Index source, std::size_t shape_count, double area) {
            part.mesh = variant(source, edits);
            part.material = library_.materials.emitter_of_area(look, area / static_cast<double>(shape_count));
            parts.push_back(part);
        };

        if (const std::size_t count = description_.geometries[shape.geometry].primitive_count(); count != 0) {
            const double area = surface_area(sources_[shape.geometry].mesh, shape.transform);
            if (area > 0) add(shape.geometry, count, area);
            return;
        }
        const std::vector<AreaClass> classes = classify_by_area(sources_[shape.geometry].mesh, shape.transform);
        for (const AreaClass& own : classes) {
            const Index source =
                classes.size() == 1
                    ? shape.geometry
                    : ir::append(sources_, {extract_triangles(sources_[shape.geometry].mesh, own.triangles)});
            add(source, own.triangles.size(), own.area);
        }
    }

    void add_parts(const Shape& shape, Setting setting, std::vector<Part>& parts) {
        if (sources_[shape.geometry].mesh.triangles.empty()) return;
        const Look& look = library_.materials.look_of(shape.surface);
        Part part{.material = look.material,
                  .inside = library_.media.resolve(shape.surface.inside),
                  .outside = library_.media.resolve(shape.surface.outside)};
        const MeshEdits edits = edits_for(shape, look, setting);
        if (look.unit_emitter) {
            add_powered_parts(shape, look, part, edits, parts);
            return;
        }
        part.mesh = variant(shape.geometry, edits);
        parts.push_back(part);
    }

    /// Gives the shape an object of its own, and leaves its vertices as they are.
    void add_alone(const Shape& shape, bool is_mirrored, std::vector<Placement>& placements) {
        std::vector<Part> parts;
        add_parts(shape, {.is_mirrored = is_mirrored}, parts);
        if (parts.empty()) return;
        const auto add_object = [&] { return job_.scene.add_object(sources_[shape.geometry].mesh.name, parts); };
        if (sources_[shape.geometry].uses == 1) {
            placements.push_back({shape.transform, add_object()});
            return;
        }
        const auto [found, is_new] = objects_.try_emplace(std::string(as_text(bytes_of(parts))), kNone);
        if (is_new) found->second = add_object();
        placements.push_back({shape.transform, found->second});
    }

    /// Reports what an instance does otherwise than in pbrt, and returns whether a mirror image needs its own meshes.
    bool inspect(const Group& group) {
        bool has_bitangents = false;
        for (const Shape& shape : group.shapes) {
            const MeshNeeds& needs = library_.materials.look_of(shape.surface).needs;
            has_bitangents = has_bitangents || needs.bitangent;
            if (needs.projection != kNone) {
                job_.log.warn(code::kTextureApproximated, group.place.location(),
                              "a projected texture moves with its object's instances, where pbrt leaves it in place");
            }
            if (shape.surface.light != kNone) {
                job_.log.info(code::kEmissionApproximated, group.place.location(),
                              "an area light in an object shines, although pbrt-v4 leaves it dark");
            }
        }
        return has_bitangents;
    }

    // A group becomes one object. A mesh that is used elsewhere too stays outside it if a placement for each instance
    // is smaller than a copy, so that an object of ten thousand spheres holds one sphere.
    std::vector<Placement> build_prototype(Index group_index, bool is_mirrored) {
        const Group& group = description_.groups[group_index];
        std::vector<Placement> placements;
        std::vector<Part> parts;
        for (const Shape& shape : group.shapes) {
            const SourceMesh& source = sources_[shape.geometry];
            if (source.uses > 1 && shape.transform != Affine(1) &&
                instance_counts_[group_index] <= source.mesh.triangles.size()) {
                add_alone(shape, is_mirrored, placements);
            } else {
                add_parts(shape, {.is_mirrored = is_mirrored, .is_baked = true}, parts);
            }
        }
        if (!parts.empty()) placements.push_back({.object = job_.scene.add_object(group.name, parts)});
        return placements;
    }

    const std::vector<Placement>& prototype(Index group, bool is_mirrored) {
        Prototypes& own = prototypes_[group];
        if (!own.has_mirror_image) own.has_mirror_image = inspect(description_.groups[group]);
        const bool use_mirror_image = is_mirrored && *own.has_mirror_image;
        std::optional<std::vector<Placement>>& chosen = use_mirror_image ? own.mirror_image : own.plain;
        if (!chosen) chosen = build_prototype(group, use_mirror_image);
        return *chosen;
    }

    void place(std::span<const Placement> placements, const Affine& transform) {
        const Affine to_world = compose(world_, transform);
        for (const Placement& local : placements) {
            job_.scene.placements.push_back({compose(to_world, local.to_world), local.object});
        }
    }

    void make_variants() {
        std::vector<ir::Mesh>& meshes = job_.scene.meshes;
        meshes.resize(mesh_count_);
        job_.progress.begin("orienting meshes", sources_.size());
        parallel_for(sources_.size(), [&](std::size_t i) {
            SourceMesh& source = sources_[i];
            for (const auto& [edits, index] : source.variants) {
                meshes[index] = index == source.variants.back().second ? std::move(source.mesh) : source.mesh;
                apply_edits(edits, meshes[index]);
            }
            job_.progress.advance(1);
        });
    }

    /// What an instance of a group places, in the group's space. Each is made when it is first needed.
    struct Prototypes {
        std::optional<bool> has_mirror_image;
        std::optional<std::vector<Placement>> plain;
        std::optional<std::vector<Placement>> mirror_image;
    };

    const ImportJob& job_;
    Description& description_;
    const Library& library_;
    const Affine& world_;
    std::vector<SourceMesh> sources_;  ///< One for each geometry, then the pieces of split lights.
    std::vector<std::size_t> instance_counts_;
    std::vector<Prototypes> prototypes_;
    std::unordered_map<std::string, Index> objects_;  ///< By the bytes of their parts.
    Index mesh_count_ = 0;
    std::uint64_t copied_triangles_ = 0;
};

}  // namespace

void add_shapes(const ImportJob& job, Description& description, const Library& library, const Affine& world) {
    Assembler(job, description, library, world).run();
}

}  // namespace ludus::pbrt
