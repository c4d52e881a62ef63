#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "budget/stages.h"
#include "ludus/core/parallel.h"
#include "ludus/import/local_origin.h"
#include "stages/stages.h"

namespace ludus::budget {
namespace {

constexpr std::uint64_t kVerticesPerTask = 1U << 16U;

/// One placement of one source mesh.
struct Piece {
    Index placement = kNone;
    Index mesh = kNone;
};

/// A run of pieces, and where in their slot's mesh they start.
struct Run {
    std::span<const Piece> pieces;
    std::uint32_t first_vertex = 0;
    std::size_t first_triangle = 0;
};

std::vector<std::vector<Piece>> pieces_of_slots(const Plan& plan) {
    const ir::Scene& scene = plan.job.scene;
    std::vector<std::vector<Piece>> pieces(scene.materials.size());
    for (Index i = 0; i < scene.placements.size(); ++i) {
        const Object& object = scene.objects[scene.placements[i].object];
        for (const Part& part : std::span(scene.parts).subspan(object.first_part, object.part_count)) {
            pieces[part.material].push_back({i, part.mesh});
        }
    }
    return pieces;
}

std::vector<Run> runs_of(const ir::Scene& scene, std::span<const Piece> pieces) {
    std::vector<Run> runs;
    Run next;
    for (std::size_t first = 0, end = 0; first < pieces.size(); first = end) {
        Run& run = runs.emplace_back(next);
        for (; end < pieces.size() && next.first_vertex - run.first_vertex < kVerticesPerTask; ++end) {
            const ir::Mesh& mesh = scene.meshes[pieces[end].mesh];
            next.first_vertex += static_cast<std::uint32_t>(mesh.positions.size());
            next.first_triangle += mesh.triangles.size();
        }
        run.pieces = pieces.subspan(first, end - first);
    }
    return runs;
}

/// Copies a piece in, with the values that stand for "none" in the arrays that only its neighbours have.
void copy_piece(const ir::Mesh& piece, const Run& at, ir::Mesh& whole) {
    const auto copy = [&]<class Value>(const Array<Value>& from, Array<Value>& to, const Value& absent) {
        if (to.empty()) return;
        const auto out = to.begin() + at.first_vertex;
        if (from.empty()) std::fill_n(out, piece.positions.size(), absent);
        std::ranges::copy(from, out);
    };
    copy(piece.positions, whole.positions, Vec3(0));
    copy(piece.normals, whole.normals, Vec3(0));
    copy(piece.tangents, whole.tangents, Vec4(0));
    copy(piece.uv0, whole.uv0, Vec2(0));
    copy(piece.uv1.empty() ? piece.uv0 : piece.uv1, whole.uv1, Vec2(0));
    copy(piece.colors, whole.colors, Vec4(1));
    std::ranges::transform(piece.triangles, &whole.triangles[at.first_triangle],
                           [&](const Triangle& corners) { return corners + at.first_vertex; });
}

const ir::Mesh& move_copy(const ir::Mesh& source, const Affine& to_world, ir::Mesh& copy) {
    copy = source;
    transform_mesh(copy, to_world);
    // A scale of zero leaves some normals no direction.
    std::ranges::replace(copy.normals, Vec3(0), Vec3(0, 1, 0));
    return copy;
}

ir::Mesh merge_pieces(const Plan& plan, Index slot, std::span<const Piece> pieces, const DVec3& origin) {
    const ir::Scene& scene = plan.job.scene;
    ir::Mesh whole;
    whole.triangles.resize(plan.report.slots[slot].triangles);
    const bool* has = plan.attributes[slot].data();
    for_each_attribute(whole, [&](auto& values) { values.resize(*has++ ? plan.report.slots[slot].vertices : 0); });
    const std::vector<Run> runs = runs_of(scene, pieces);
    parallel_for(runs.size(), [&](std::size_t i) {
        plan.job.progress.advance(0);
        Run at = runs[i];
        ir::Mesh moved;  // Its arrays serve the whole run, so a million small instances allocate little.
        for (const Piece& piece : runs[i].pieces) {
            Affine to_world = scene.placements[piece.placement].to_world;
            to_world[3] -= origin;
            const ir::Mesh& source = scene.meshes[piece.mesh];
            const ir::Mesh& placed = to_world == Affine(1) ? source : move_copy(source, to_world, moved);
            copy_piece(placed, at, whole);
            at.first_vertex += static_cast<std::uint32_t>(placed.positions.size());
            at.first_triangle += placed.triangles.size();
            if (pieces.size() == 1) whole.shape = placed.shape;
        }
    });
    return whole;
}

Finish flatten_slot(Plan& plan, Index slot, std::span<const Piece> pieces, const DVec3& origin) {
    ir::Mesh mesh = merge_pieces(plan, slot, pieces, origin);
    const Bounds bounds = bounds_of(mesh.positions);
    if (!std::isfinite(largest(max(abs(bounds.lower), abs(bounds.upper))))) {
        fail(code::kLimitExceeded, plan.job.entry, "a placement puts vertices beyond the range of 32-bit floats");
    }
    return [&job = plan.job, slot, bounds, mesh = std::move(mesh)] {
        MeshInfo& info = job.meshes[slot];
        if (job.writer != nullptr) info = job.writer->add_mesh(mesh.view());
        info.vertex_count = static_cast<std::uint32_t>(mesh.positions.size());
        info.triangle_count = static_cast<std::uint32_t>(mesh.triangles.size());
        info.name = job.scene.materials[slot].name;
        info.bounds = bounds;
        info.shape = mesh.shape;
    };
}

void place_slots(ir::Scene& scene, const DVec3& origin) {
    scene.meshes = {};
    scene.parts.clear();
    scene.objects.clear();
    scene.placements = {};
    Affine to_world(1);
    to_world[3] = origin;
    for (Index slot = 0; slot < scene.materials.size(); ++slot) {
        scene.parts.push_back({slot, slot});
        scene.objects.push_back({scene.materials[slot].name, slot, 1});
        scene.placements.push_back({to_world, slot});
    }
}

}  // namespace

void flatten(Plan& plan) {
    CookJob& job = plan.job;
    const std::vector<BudgetSlot>& slots = plan.report.slots;
    if (std::ranges::any_of(slots, [](const BudgetSlot& s) { return std::max(s.vertices, s.triangles) >= kNone; })) {
        fail(code::kLimitExceeded, job.entry, "a slot has 2^32 vertices or triangles; use --profile full");
    }
    // Floats would round a scene in survey coordinates to metres, so that keeps one translation.
    const DVec3 origin = local_origin(job.scene.info.bounds);
    const std::vector<std::vector<Piece>> pieces = pieces_of_slots(plan);
    job.meshes.assign(slots.size(), {});
    std::vector<OrderedTask> tasks;
    std::uint64_t placements = 0;
    for (Index i = 0; i < slots.size(); ++i) {
        placements += slots[i].placements;
        tasks.push_back({slots[i].bytes, slots[i].bytes, [&, i] { return flatten_slot(plan, i, pieces[i], origin); }});
    }
    run_tasks(job, "flattening", std::move(tasks));
    place_slots(job.scene, origin);
    job.log.info(code::kSceneFlattened, job.entry,
                 "a placed mesh was baked into its slot's; instancing, nodes and what is never placed are not stored",
                 placements);
}

}  // namespace ludus::budget
