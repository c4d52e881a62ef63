#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include "ludus/core/parallel.h"
#include "navigation/recast/build_tile.h"
#include "navigation/recast/surface.h"
#include "require_within.h"

namespace ludus::runtime {
namespace {

constexpr int kSearchNodes = 65'535;  // The most that Detour can number.
constexpr int kReferenceBits = 22;    // Which a polygon's reference shares between its tile and itself.

void require_memory(dtStatus status) {
    if (dtStatusFailed(status)) fail(code::kOutOfMemory, {}, "Detour has no memory for the navigation mesh");
}

class DetourMesh final : public NavMesh {
public:
    DetourMesh(const Bundle& scene, const NavSettings& settings, Progress& progress) : tiling_(scene, settings) {
        const dtNavMeshParams layout{
            .tileWidth = tiling_.tile_side(),
            .tileHeight = tiling_.tile_side(),
            .maxTiles = static_cast<int>(tiling_.tile_count()),
            .maxPolys = 1 << (kReferenceBits - std::max<int>(1, std::bit_width(tiling_.tile_count() - 1)))};
        require_memory(mesh_.init(&layout));
        require_memory(query_.init(&mesh_, kSearchNodes));
        std::vector<std::size_t> tiles(tiling_.tile_count());
        std::ranges::iota(tiles, std::size_t{0});
        rebuild(tiles, obstacles_, progress);
    }

    [[nodiscard]] std::optional<DVec3> nearest(const DVec3& point) const override {
        return footing(point).transform([&](const Footing& found) { return tiling_.to_world(found.point); });
    }

    [[nodiscard]] NavPath find_path(const DVec3& from, const DVec3& to) override {
        const std::optional<Footing> start = footing(from);
        const std::optional<Footing> goal = footing(to);
        if (!start || !goal) return {PathStatus::NoFooting};

        // Without shortcuts, a path bends at the corners of tiles. But Detour tries them in plan only, and so may take
        // one that ends on another floor.
        const std::optional<NavPath> direct = search(*start, *goal, DT_FINDPATH_ANY_ANGLE);
        return direct ? *direct : search(*start, *goal, 0).value_or(NavPath{PathStatus::Unreachable});
    }

    [[nodiscard]] std::vector<NavTriangle> surface() const override { return surface_of(mesh_, tiling_); }

    [[nodiscard]] Result<NavObstacle> add_obstacle(const DBounds& box) override {
        return guarded([&] {
            for (int axis = 0; axis < 3; ++axis) require_within("an obstacle's side", box.size()[axis], 0, 1e9);
            const auto obstacle = static_cast<NavObstacle>(++obstacles_added_);
            Obstacles with = obstacles_;
            with[obstacle] = box;
            change_obstacles(std::move(with), box);
            return obstacle;
        });
    }

    Result<> remove_obstacle(NavObstacle obstacle) override {
        return guarded([&] {
            Obstacles without = obstacles_;
            if (const auto removed = without.extract(obstacle)) change_obstacles(std::move(without), removed.mapped());
        });
    }

    [[nodiscard]] std::size_t tiles_built() const override { return tiles_built_; }

private:
    using Obstacles = std::map<NavObstacle, DBounds>;
    struct Footing {
        dtPolyRef polygon = 0;
        Vec3 point{0};
    };

    [[nodiscard]] std::optional<Footing> footing(const DVec3& place) const {
        const NavSettings& agent = tiling_.settings();
        const float aside = 2 * (agent.radius + agent.cell_size);
        const Vec3 reach(aside, agent.height / 2, aside);
        if (tiling_.tiles_under({place - DVec3(reach), place + DVec3(reach)}).empty()) return std::nullopt;
        const Vec3 point = tiling_.to_local(place);
        Footing found;
        query_.findNearestPoly(&point.x, &reach.x, &filter_, &found.polygon, &found.point.x);
        // Detour takes any polygon whose bounds are within reach.
        const Vec3 offset = found.point - point;
        if (found.polygon == 0 || std::hypot(offset.x, offset.z) > aside || std::abs(offset.y) > reach.y) return {};
        return found;
    }

    /// Nothing if the polygons that it found do not join.
    [[nodiscard]] std::optional<NavPath> search(const Footing& start, const Footing& goal, unsigned options) {
        query_.initSlicedFindPath(start.polygon, goal.polygon, &start.point.x, &goal.point.x, &filter_, options);
        query_.updateSlicedFindPath(std::numeric_limits<int>::max(), nullptr);
        int length = 0;
        const dtStatus status = query_.finalizeSlicedFindPath(corridor_.data(), &length, kSearchNodes);
        if (length == 0) return std::nullopt;
        const std::span corridor = std::span(corridor_).first(static_cast<std::size_t>(length));
        if (corridor.back() == goal.polygon) return pull_taut(PathStatus::Found, start.point, goal.point, corridor);

        Vec3 end = goal.point;
        query_.closestPointOnPoly(corridor.back(), &goal.point.x, &end.x, nullptr);
        const bool gave_up = dtStatusDetail(status, DT_OUT_OF_NODES | DT_BUFFER_TOO_SMALL);
        return pull_taut(gave_up ? PathStatus::TooFar : PathStatus::Unreachable, start.point, end, corridor);
    }

    [[nodiscard]] std::optional<NavPath> pull_taut(PathStatus status, const Vec3& from, const Vec3& to,
                                                   std::span<const dtPolyRef> corridor) const {
        std::vector<Vec3> corners(corridor.size() + 2);
        int count = 0;
        const dtStatus pulled =
            query_.findStraightPath(&from.x, &to.x, corridor.data(), static_cast<int>(corridor.size()),
                                    &corners.front().x, nullptr, nullptr, &count, static_cast<int>(corners.size()));
        if (dtStatusFailed(pulled) || dtStatusDetail(pulled, DT_PARTIAL_RESULT)) return std::nullopt;
        NavPath path{status, std::vector<DVec3>(static_cast<std::size_t>(count))};
        for (std::size_t i = 0; i < path.corners.size(); ++i) path.corners[i] = tiling_.to_world(corners[i]);
        return path;
    }

    void change_obstacles(Obstacles obstacles, const DBounds& changed) {
        Progress unobserved;
        rebuild(tiling_.tiles_under(changed), obstacles, unobserved);
        obstacles_ = std::move(obstacles);
    }

    /// All are built before any is replaced, so that a failure changes nothing.
    void rebuild(std::span<const std::size_t> tiles, const Obstacles& obstacles, Progress& progress) {
        std::vector<DBounds> boxes;
        for (const auto& [obstacle, box] : obstacles) boxes.push_back(box);
        std::vector<TileData> built(tiles.size());
        progress.begin("finding where to walk", tiles.size());
        parallel_for(tiles.size(), [&](std::size_t i) {
            built[i] = build_tile(tiling_, tiles[i], boxes, mesh_.getParams()->maxPolys);
            progress.advance(1);
        });
        for (std::size_t i = 0; i < tiles.size(); ++i) {
            const glm::ivec2 place = tiling_.place_of(tiles[i]);
            mesh_.removeTile(mesh_.getTileRefAt(place.x, place.y, 0), nullptr, nullptr);
            if (!built[i].bytes) continue;
            require_memory(mesh_.addTile(built[i].bytes.get(), built[i].size, DT_TILE_FREE_DATA, 0, nullptr));
            std::ignore = built[i].bytes.release();
        }
        tiles_built_ += tiles.size();
    }

    Tiling tiling_;
    dtNavMesh mesh_;
    dtNavMeshQuery query_;
    dtQueryFilter filter_;
    std::vector<dtPolyRef> corridor_ = std::vector<dtPolyRef>(kSearchNodes);
    Obstacles obstacles_;
    std::uint64_t obstacles_added_ = 0;
    std::size_t tiles_built_ = 0;
};

}  // namespace

bool NavMesh::is_available() { return true; }

Result<std::unique_ptr<NavMesh>> NavMesh::build(const Bundle& scene, const NavSettings& settings, Progress& progress) {
    return guarded([&] -> std::unique_ptr<NavMesh> { return std::make_unique<DetourMesh>(scene, settings, progress); });
}

}  // namespace ludus::runtime
