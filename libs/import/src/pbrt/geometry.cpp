#include "pbrt/geometry.h"

#include <algorithm>

#include <fmt/format.h>

#include "ply/ply_mesh.h"

namespace ludus::pbrt {
namespace {

struct MeshBuilder {
    const Geometry& geometry;
    Diagnostics& log;

    ir::Mesh operator()(ir::Mesh& mesh) const { return std::move(mesh); }

    ir::Mesh operator()(PlyFile& file) const { return read_ply_mesh(file.source, log); }

    ir::Mesh operator()(Patches& patches) const {
        return tessellated(shapes::tessellate_bilinear(patches.vertices, patches.corners));
    }

    ir::Mesh operator()(Subdivision& surface) const {
        return tessellated(shapes::subdivide_loop(surface.cage, surface.levels));
    }

    ir::Mesh operator()(Curves& curves) const {
        ir::Mesh mesh;
        std::span<const Vec3> rest = curves.vectors;
        for (const Curves::Strand& strand : curves.strands) {
            shapes::Curve curve = strand.style;
            curve.points = rest.first(strand.point_count);
            curve.normals = rest.subspan(strand.point_count, strand.normal_count);
            rest = rest.subspan(strand.point_count + strand.normal_count);
            const Result<> added = guarded([&] { shapes::append_curve(curve, mesh); });
            if (!added) report_lost_shape(added.error(), strand.place, log);
        }
        const auto is_flat = [](const Curves::Strand& strand) {
            return strand.style.kind == shapes::Curve::Kind::Flat;
        };
        if (std::ranges::any_of(curves.strands, is_flat)) {
            log.warn(code::kShapeTessellated, geometry.place.location(),
                     "flat curves, which face every ray, became tubes");
        }
        const std::size_t count = std::exchange(curves, {}).strands.size();
        return tessellated(std::move(mesh), count);
    }

    template <class Quadric>
    ir::Mesh operator()(Quadric& quadric) const {
        return tessellated(shapes::tessellate(quadric));
    }

    [[nodiscard]] ir::Mesh tessellated(ir::Mesh mesh, std::size_t count = 1) const {
        log.info(code::kShapeTessellated, geometry.place.location(),
                 fmt::format(R"(Shape "{}" became triangles)", geometry.type), count);
        return mesh;
    }
};

}  // namespace

std::size_t Geometry::primitive_count() const {
    if (const auto* const patches = std::get_if<Patches>(&form)) return patches->corners.size() / 4;
    return is_quadric() || type == "curve" ? 1 : 0;
}

ir::Mesh build_mesh(Geometry& geometry, Diagnostics& log) {
    Result<ir::Mesh> mesh = guarded([&] { return std::visit(MeshBuilder{geometry, log}, geometry.form); });
    if (!mesh) {
        report_lost_shape(mesh.error(), geometry.place, log);
        return {};
    }
    if (mesh->name.empty()) mesh->name = geometry.type;
    if (mesh->origin.file.empty()) mesh->origin = geometry.place.location();
    return std::move(*mesh);
}

void report_lost_shape(const Diagnostic& fault, const Place& place, Diagnostics& log) {
    Diagnostic located = fault;
    if (located.location.file.empty()) located.location = place.location();
    for (const Code fatal :
         {code::kCancelled, code::kOutOfMemory, code::kSourceChanged, code::kLimitExceeded, code::kInternalError}) {
        if (fault.code == fatal) throw Failure(std::move(located));
    }
    log.add(std::move(located));
}

}  // namespace ludus::pbrt
