#include "navigation/recast/tiling.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <glm/trigonometric.hpp>
#include <glm/vector_relational.hpp>

#include "require_within.h"

namespace ludus::runtime {
namespace {

constexpr float kRounding = 1e-3F;  // So that 0.3 m is six cells of 0.05 m, and neither five nor seven.

int cells_to_cover(float length, float cell) { return static_cast<int>(std::ceil(length / cell - kRounding)); }
int cells_within(float length, float cell) { return static_cast<int>(std::floor(length / cell + kRounding)); }

NavSettings checked(const NavSettings& settings) {
    require_within("the agent's radius", settings.radius, 0.001, 1000);
    require_within("the agent's height", settings.height, 0.001, 1000);
    require_within("max_step", settings.max_step, 0, settings.height);
    require_within("max_slope_degrees", settings.max_slope_degrees, 0, 80);
    // Recast holds a distance to a wall in a byte.
    require_within("cell_size", settings.cell_size, settings.radius / 100, settings.height / 2);
    return settings;
}

DBounds region_of(const Bundle& scene, const NavSettings& settings) {
    DBounds region = scene.tables().info.bounds;
    if (!settings.region.empty()) {
        region.lower = max(region.lower, settings.region.lower);
        region.upper = min(region.upper, settings.region.upper);
    }
    if (!all(lessThanEqual(region.lower, region.upper)))
        fail(code::kNoGeometry, {}, "the region to walk in lies outside the scene");
    region.lower.y -= settings.cell_size;
    region.upper.y += settings.height;  // For the ceilings over its highest floors.
    return region;
}

}  // namespace

Voxels::Voxels(const NavSettings& settings)
    : width(settings.cell_size),
      depth(std::max(width / 2, settings.height / 250)),  // Recast holds headroom in a byte.
      height(cells_to_cover(settings.height, depth)),
      // Recast takes for a ledge whatever rises by more than a step across two cells.
      step(std::max(cells_within(settings.max_step, depth),
                    cells_to_cover(2 * width * std::tan(glm::radians(settings.max_slope_degrees)), depth) + 1)),
      radius(cells_to_cover(settings.radius, width) + 1),  // Straightening an outline may give one cell back.
      border(radius + 3) {}

Tiling::Tiling(Bundle scene, const NavSettings& settings)
    : scene_(std::move(scene)), settings_(checked(settings)), voxels_(settings), region_(region_of(scene_, settings)) {
    const DVec3 tiles = floor(region_.size() / double{tile_side()}) + 1.0;
    if (!(tiles.x * tiles.z <= kMaxNavTiles)) {
        fail(code::kLimitExceeded, {},
             fmt::format("{:.0f} by {:.0f} m make more than {} tiles of {:g} m; give a region or a larger cell_size",
                         region_.size().x, region_.size().z, kMaxNavTiles, tile_side()));
    }
    size_ = glm::ivec2(tiles.x, tiles.z);
    tiles_.resize(static_cast<std::size_t>(tiles.x * tiles.z));

    const SceneTables& tables = scene_.tables();
    for (const Placement& placement : tables.placements) {
        for (const Part& part : tables.parts_of(tables.objects[placement.object])) {
            if (tables.materials[part.material].model == MaterialModel::Interface) continue;  // A medium's bounds.
            if (tiles_under(transform_bounds(placement.to_world, tables.meshes[part.mesh].bounds)).empty()) continue;
            add({scene_.mesh(part.mesh), &placement.to_world});
        }
    }
}

glm::ivec2 Tiling::place_of(std::size_t tile) const {
    return {static_cast<int>(tile) % size_.x, static_cast<int>(tile) / size_.x};
}

template <class Visit>
void Tiling::for_tiles_under(const DBounds& box, const Visit& visit) const {
    const double margin = double{voxels_.width} * voxels_.border;
    const DVec3 first = floor((box.lower - region_.lower - margin) / double{tile_side()});
    const DVec3 last = floor((box.upper - region_.lower + margin) / double{tile_side()});
    const bool touches = box.upper.y >= region_.lower.y && box.lower.y <= region_.upper.y && last.x >= 0 &&
                         last.z >= 0 && first.x < size_.x && first.z < size_.y;
    if (!touches) return;
    const glm::ivec2 from(std::max(first.x, 0.0), std::max(first.z, 0.0));
    const glm::ivec2 to(std::min<double>(last.x, size_.x - 1), std::min<double>(last.z, size_.y - 1));
    for (int row = from.y; row <= to.y; ++row) {
        for (int column = from.x; column <= to.x; ++column) visit(row * size_.x + column);
    }
}

std::vector<std::size_t> Tiling::tiles_under(const DBounds& box) const {
    std::vector<std::size_t> tiles;
    for_tiles_under(box, [&](int tile) { tiles.push_back(static_cast<std::size_t>(tile)); });
    return tiles;
}

std::array<DVec3, 3> Tiling::corners_of(const Member& member) const {
    const Piece& piece = pieces_[member.piece];
    const Triangle& triangle = piece.mesh.triangles[member.triangle];
    const auto corner = [&](int i) { return transform_point(*piece.to_world, piece.mesh.positions[triangle[i]]); };
    return {corner(0), corner(1), corner(2)};
}

void Tiling::add(const Piece& piece) {
    Member member{static_cast<std::uint32_t>(pieces_.size())};
    pieces_.push_back(piece);
    for (; member.triangle < piece.mesh.triangles.size(); ++member.triangle) {
        DBounds bounds;
        for (const DVec3& corner : corners_of(member)) bounds.grow(corner);
        for_tiles_under(bounds, [&](int tile) {
            tiles_[static_cast<std::size_t>(tile)].push_back(member);
            ++members_;
        });
        if (members_ > kMaxNavTriangles) {
            fail(code::kLimitExceeded, {},
                 fmt::format("the tiles hold more than {} triangles; give a smaller region", kMaxNavTriangles));
        }
    }
}

std::vector<Vec3> Tiling::corners_in(std::size_t tile) const {
    std::vector<Vec3> corners;
    corners.reserve(3 * tiles_[tile].size());
    for (const Member& member : tiles_[tile]) {
        for (const DVec3& corner : corners_of(member)) corners.push_back(to_local(corner));
    }
    return corners;
}

}  // namespace ludus::runtime
