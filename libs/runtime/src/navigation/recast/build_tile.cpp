#include "navigation/recast/build_tile.h"

#include <algorithm>
#include <cmath>

#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>
#include <fmt/format.h>
#include <glm/trigonometric.hpp>

namespace ludus::runtime {
namespace {

// In cells. They follow Recast's own demo, but for the outline, which must stay within Voxels::radius's spare cell.
constexpr float kOutlineError = 1;
constexpr int kSmallestIsland = 8 * 8;
constexpr int kSmallestRegion = 20 * 20;
constexpr int kLongestEdgeInRadii = 8;
constexpr float kHeightSampleSpacing = 6;

/// Turns what Recast logs into a Failure.
class Context : public rcContext {
public:
    explicit Context(const DVec3& corner) : corner_(corner) {}

    void require(bool succeeded) const {
        if (!succeeded) refuse(code::kInternalError, "Recast failed (" + error_ + "); try another cell_size");
    }
    [[noreturn]] void refuse(Code why, std::string_view cause) const {
        fail(why, {}, fmt::format("in the tile from x = {:.1f}, z = {:.1f}: {}", corner_.x, corner_.z, cause));
    }

private:
    void doLog(const rcLogCategory category, const char* message, const int /*length*/) override {
        if (category == RC_LOG_ERROR) error_ = message;
    }

    DVec3 corner_;
    std::string error_;
};

/// Each tile has heights of its own, so only what stands over one tile must fit Recast's 13 bits.
Bounds volume_of(const Tiling& tiling, const Vec3& corner, std::span<const Vec3> corners) {
    const Voxels& voxels = tiling.voxels();
    const float margin = voxels.width * static_cast<float>(voxels.border);
    Bounds volume{corner - margin, corner + tiling.tile_side() + margin};
    const auto [lowest, highest] = std::ranges::minmax(corners, {}, [](const Vec3& point) { return point.y; });
    volume.lower.y = voxels.depth * std::floor(std::max(lowest.y / voxels.depth - 1, 0.0F));
    volume.upper.y = std::min(highest.y + voxels.depth, tiling.top());
    return volume;
}

/// Recast links a floor to one of its neighbour's by six bits, and would leave those above without a way.
void require_few_floors(const Context& context, const rcHeightfield& solid) {
    for (const rcSpan* span : std::span(solid.spans, static_cast<std::size_t>(solid.width) * solid.height)) {
        int floors = 0;
        for (; span != nullptr; span = span->next) floors += span->area != RC_NULL_AREA ? 1 : 0;
        if (floors <= RC_NOT_CONNECTED) continue;
        context.refuse(code::kLimitExceeded,
                       fmt::format("more than {} floors lie over each other; give a lower region", RC_NOT_CONNECTED));
    }
}

void find_floors(Context& context, const Tiling& tiling, const Bounds& volume, std::span<const Vec3> corners,
                 rcCompactHeightfield& floors) {
    const Voxels& voxels = tiling.voxels();
    if (volume.size().y >= voxels.depth * RC_SPAN_MAX_HEIGHT) {
        context.refuse(code::kLimitExceeded,
                       fmt::format("the scene is more than {:.0f} m high; give a region or a larger cell_size",
                                   voxels.depth * RC_SPAN_MAX_HEIGHT));
    }
    const float least_upward = std::cos(glm::radians(tiling.settings().max_slope_degrees));
    std::vector<unsigned char> areas;
    for (std::size_t i = 0; i < corners.size(); i += 3) {
        const Vec3 normal = cross(corners[i + 1] - corners[i], corners[i + 2] - corners[i]);
        const bool is_floor = normal.y != 0 && std::abs(normal.y) >= least_upward * length(normal);
        areas.push_back(is_floor ? RC_WALKABLE_AREA : RC_NULL_AREA);
    }

    rcHeightfield solid;
    const int side = kNavTileCells + 2 * voxels.border;
    context.require(
        rcCreateHeightfield(&context, solid, side, side, &volume.lower.x, &volume.upper.x, voxels.width, voxels.depth));
    context.require(rcRasterizeTriangles(&context, &corners.front().x, areas.data(), static_cast<int>(areas.size()),
                                         solid, voxels.step));
    rcFilterLowHangingWalkableObstacles(&context, voxels.step, solid);
    rcFilterLedgeSpans(&context, voxels.height, voxels.step, solid);
    rcFilterWalkableLowHeightSpans(&context, voxels.height, solid);
    require_few_floors(context, solid);
    context.require(rcBuildCompactHeightfield(&context, voxels.height, voxels.step, solid, floors));
}

/// Closes the floors in the box, and those under it without headroom.
void block(Context& context, const Tiling& tiling, const DBounds& box, const Bounds& volume,
           rcCompactHeightfield& floors) {
    // Recast turns the corners into integers, which a far one would overflow.
    const auto clipped = [&](const DVec3& point) {
        return clamp(tiling.to_local(point), volume.lower - tiling.tile_side(), volume.upper + tiling.tile_side());
    };
    const Vec3 lower = clipped(box.lower - DVec3(0, tiling.settings().height, 0));
    const Vec3 upper = clipped(box.upper);
    rcMarkBoxArea(&context, &lower.x, &upper.x, RC_NULL_AREA, floors);
}

void find_polygons(Context& context, const Voxels& voxels, rcCompactHeightfield& floors, rcPolyMesh& polygons) {
    context.require(rcErodeWalkableArea(&context, voxels.radius, floors));
    context.require(rcBuildDistanceField(&context, floors));
    context.require(rcBuildRegions(&context, floors, voxels.border, kSmallestIsland, kSmallestRegion));
    rcContourSet outlines;
    context.require(rcBuildContours(&context, floors, kOutlineError, kLongestEdgeInRadii * voxels.radius, outlines));
    if (outlines.nconts > 0) context.require(rcBuildPolyMesh(&context, outlines, DT_VERTS_PER_POLYGON, polygons));
}

TileData pack(Context& context, const Tiling& tiling, std::size_t tile, const rcCompactHeightfield& floors,
              const rcPolyMesh& polygons) {
    const Voxels& voxels = tiling.voxels();
    const std::unique_ptr<rcPolyMeshDetail, decltype(&rcFreePolyMeshDetail)> heights(rcAllocPolyMeshDetail(),
                                                                                     rcFreePolyMeshDetail);
    context.require(heights && rcBuildPolyMeshDetail(&context, polygons, floors, kHeightSampleSpacing * voxels.width,
                                                     voxels.depth, *heights));
    // Recast lifts these a cell above the polygons.
    for (int i = 1; i < 3 * heights->nverts; i += 3) heights->verts[i] -= voxels.depth;
    // Detour's default filter passes a polygon that has any flag.
    const std::vector<unsigned short> flags(static_cast<std::size_t>(polygons.npolys), 1);
    dtNavMeshCreateParams mesh{.verts = polygons.verts,
                               .vertCount = polygons.nverts,
                               .polys = polygons.polys,
                               .polyFlags = flags.data(),
                               .polyAreas = polygons.areas,
                               .polyCount = polygons.npolys,
                               .nvp = polygons.nvp,
                               .detailMeshes = heights->meshes,
                               .detailVerts = heights->verts,
                               .detailVertsCount = heights->nverts,
                               .detailTris = heights->tris,
                               .detailTriCount = heights->ntris,
                               .tileX = tiling.place_of(tile).x,
                               .tileY = tiling.place_of(tile).y,
                               .walkableHeight = tiling.settings().height,
                               .walkableRadius = tiling.settings().radius,
                               .walkableClimb = voxels.depth * static_cast<float>(voxels.step),
                               .cs = voxels.width,
                               .ch = voxels.depth,
                               .buildBvTree = true};
    std::ranges::copy(polygons.bmin, std::begin(mesh.bmin));
    std::ranges::copy(polygons.bmax, std::begin(mesh.bmax));
    TileData data;
    unsigned char* bytes = nullptr;
    context.require(dtCreateNavMeshData(&mesh, &bytes, &data.size));
    data.bytes.reset(bytes);
    return data;
}

}  // namespace

TileData build_tile(const Tiling& tiling, std::size_t tile, std::span<const DBounds> obstacles, int max_polygons) {
    const std::vector<Vec3> corners = tiling.corners_in(tile);
    if (corners.empty()) return {};
    const Vec3 corner = Vec3(tiling.place_of(tile).x, 0, tiling.place_of(tile).y) * tiling.tile_side();
    const Bounds volume = volume_of(tiling, corner, corners);
    Context context(tiling.to_world(corner));

    rcCompactHeightfield floors;
    find_floors(context, tiling, volume, corners, floors);
    for (const DBounds& box : obstacles) block(context, tiling, box, volume, floors);
    rcPolyMesh polygons;
    find_polygons(context, tiling.voxels(), floors, polygons);
    if (polygons.npolys == 0) return {};
    if (polygons.npolys > max_polygons)
        context.refuse(code::kLimitExceeded,
                       fmt::format("there are over {} polygons; give a smaller region", max_polygons));
    return pack(context, tiling, tile, floors, polygons);
}

}  // namespace ludus::runtime
