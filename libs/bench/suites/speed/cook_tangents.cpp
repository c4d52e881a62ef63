#include <algorithm>
#include <cmath>
#include <numbers>

#include "cases.h"
#include "race.h"
#include "terrain.h"

namespace ludus::bench::speed_suite {
namespace {

// At the border a tangent is of the faces on one side only, which at the quick size turn by 6° from one to the next.
constexpr Check kTangents{"angle between a tangent and the surface's own", at_most(2), "°"};

constexpr double kOverAssimp = 3;

Path write(Run& run, GlbStyle style) {
    Grid grid = make_grid(run.size("side", 100U, kUsualSide));
    if (run.planted("swapped-uv")) {
        for (Vertex& vertex : grid.vertices) std::swap(vertex.uv.x, vertex.uv.y);
    }
    return write_grid_glb(source_folder(run), grid, style);
}

/// u is x, so the tangent lies in the xy plane, at a right angle to the normal.
double worst_degrees(const MeshView& mesh) {
    float least_cosine = mesh.tangents.empty() ? -1 : 1;
    for (std::size_t i = 0; i < mesh.tangents.size(); ++i) {
        const Vec3 expected = normalize(Vec3(mesh.normals[i].y, -mesh.normals[i].x, 0));
        const float cosine = dot(Vec3(mesh.tangents[i]), expected);
        least_cosine = std::isnan(cosine) ? -1 : std::min(least_cosine, cosine);
    }
    return std::acos(least_cosine) * 180 / std::numbers::pi;
}

/// Its times are those of a run with the step, less those of one without.
Contender step_alone(const Program& with, const Program& without, std::optional<double> target = {}) {
    Contender step = contender(with, target);
    step.trial = [=](unsigned /*round*/) {
        const Exit baseline = without.run();
        Exit whole = with.run();
        whole.wall_seconds -= baseline.wall_seconds;
        whole.cpu_seconds -= baseline.cpu_seconds;
        return whole;
    };
    return step;
}

void measure(Run& run) {
    const Path plain = write(run, {});
    const Program cook = ludus_cook(run, write(run, {.normal_map = true}));
    run.input("the terrains", plain.parent_path());
    Contender ours = step_alone(cook, ludus_cook(run, plain));
    {
        const Bundle bundle = unwrap(Bundle::open(cook_once(cook)));
        run.check(kTangents, worst_degrees(bundle.mesh(0)));
        ours.memory_target = allowed_mib(bundle);
    }
    race_and_record(run, std::array{ours, step_alone(assimp(plain, kCalcTangentSpace), assimp(plain, 0), kOverAssimp)});
}

}  // namespace

std::vector<Case> cook_tangents() {
    return {{
        .id = "speed/cook-tangents",
        .contract = "The tangents that ludus-cook makes are those of the terrain's formula. The step is timed beside "
                    "assimp's CalcTangentSpace, each as a run with it less a run without.",
        .inputs = "A generated terrain, as GLB with a normal map and without.",
        .workload = "3,001,250 triangles",
        .checks = {kTangents},
        .faults = {{"swapped-uv", {kTangents}}},
        .limitations = {"Memory is that of the whole run."},
        .scene = [](Run& run) { return write(run, {.normal_map = true}); },
        .run = measure,
    }};
}

}  // namespace ludus::bench::speed_suite
