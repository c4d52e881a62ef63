#include "terrain.h"

#include <algorithm>

namespace ludus::bench::speed_suite {
namespace {

/// Counts each cell's triangles by the corner that they leave out, in four bits for each corner.
class Census {
public:
    Census(unsigned side, TerrainForm form) : grid_(make_grid(side)), form_(form), cells_(std::size_t{side} * side) {}

    void add(const MeshView& mesh, const Triangle& triangle) {
        const auto side = static_cast<int>(grid_.side);
        std::array<glm::ivec2, 3> at{};
        for (int i = 0; i < 3; ++i) {
            const Vec3& position = mesh.positions[triangle[i]];
            at[i] = clamp(glm::ivec2(Vec2(position.x, position.z) * static_cast<float>(side) + 0.5F), 0, side);
        }
        const glm::ivec2 cell = min(at[0], min(at[1], at[2]));
        const glm::ivec2 u = at[1] - at[0];
        const glm::ivec2 v = at[2] - at[0];
        if (max(at[0], max(at[1], at[2])) != cell + 1 || u.y * v.x - u.x * v.y != 1) return;
        const glm::ivec2 left_out = 2 + 3 * cell - at[0] - at[1] - at[2];
        cells_[cell.y * side + cell.x] += 1U << (4U * static_cast<unsigned>(left_out.x + 2 * left_out.y));
        for (int i = 0; i < 3; ++i) worst_error_ = std::max(worst_error_, error_of(mesh, triangle[i], cell, at[i]));
    }

    /// A quad may be split along either diagonal.
    [[nodiscard]] double wrong_cells() const {
        return static_cast<double>(
            std::ranges::count_if(cells_, [](std::uint16_t cell) { return cell != 0x1001 && cell != 0x0110; }));
    }
    [[nodiscard]] float worst_error() const { return worst_error_; }

private:
    [[nodiscard]] const Vertex& generated(glm::uvec2 at) const {
        return grid_.vertices[at.y * (grid_.side + 1) + at.x];
    }

    [[nodiscard]] float error_of(const MeshView& mesh, unsigned vertex, glm::ivec2 cell, glm::ivec2 at) const {
        if (mesh.normals.empty() || mesh.uv0.empty()) return kInfinity;
        Vertex expected = generated(at);
        if (form_.faceted) expected = {expected.position, generated(cell).normal, Vec2(at - cell)};
        if (form_.flipped_v) expected.uv.y = 1 - expected.uv.y;
        const Vec3 errors(distance(mesh.positions[vertex], expected.position),
                          distance(mesh.normals[vertex], expected.normal), distance(mesh.uv0[vertex], expected.uv));
        // std::max would pass over one that is not a number.
        return any(isnan(errors)) ? kInfinity : std::max({errors.x, errors.y, errors.z});
    }

    Grid grid_;
    TerrainForm form_;
    std::vector<std::uint16_t> cells_;
    float worst_error_ = 0;
};

}  // namespace

std::vector<Fault> terrain_faults() { return {{"dropped-cell", {kTriangles, kCells}}, {"lifted-vertex", {kCorners}}}; }

Grid terrain_to_write(Run& run, unsigned side) {
    Grid grid = make_grid(side);
    if (run.planted("dropped-cell")) grid.triangles.resize(grid.triangles.size() - 2);
    if (run.planted("lifted-vertex")) grid.vertices[1].position.y += 1e-4F;
    return grid;
}

void check_terrain(Run& run, const Bundle& bundle, unsigned side, TerrainForm form) {
    run.compare(kTriangles, static_cast<double>(bundle.tables().info.placed_triangles),
                2.0 * side * side * form.copies);
    Census census(side, form);
    for (Index i = 0; i < bundle.tables().meshes.size(); ++i) {
        const MeshView mesh = bundle.mesh(i);
        for (const Triangle& triangle : mesh.triangles) census.add(mesh, triangle);
    }
    run.check(kCells, census.wrong_cells());
    run.check(kCorners, census.worst_error());
}

}  // namespace ludus::bench::speed_suite
