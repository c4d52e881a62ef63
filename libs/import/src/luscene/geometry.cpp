#include "luscene/geometry.h"

#include <fmt/format.h>

#include "luscene/convex_polygon.h"
#include "luscene/fields.h"

namespace ludus::luscene {
namespace {

constexpr std::size_t kMaxPositions = std::size_t{1} << 20U;
constexpr std::size_t kMaxCorners = std::size_t{1} << 22U;
constexpr std::size_t kMaxPolygonCorners = 64;
constexpr Range kCoordinate{-1e6, 1e6};
// Within this many metres, a float resolves 15 micrometres.
constexpr double kNearOrigin = 256;

void count_towards(std::size_t& total, std::size_t limit, JsonValue list, std::string_view noun) {
    total += list.size();
    if (total > limit) list.refuse(fmt::format("takes the document past {} {}", limit, noun), code::kLimitExceeded);
}

std::vector<DVec3> read_positions(JsonValue list, Totals& totals) {
    count_towards(totals.positions, kMaxPositions, list, "positions");
    std::vector<DVec3> positions;
    positions.reserve(list.size());
    for (const JsonValue position : list_of(list, 3, kMaxPositions, "positions")) {
        positions.push_back(triple_in(position, kCoordinate));
    }
    return positions;
}

// Positions narrow to floats, so those of a distant object count from its middle, and its placement holds the rest.
DVec3 local_origin(std::span<const DVec3> positions) {
    DBounds bounds;
    for (const DVec3& position : positions) bounds.grow(position);
    return length(bounds.centre()) > kNearOrigin ? bounds.centre() : DVec3(0);
}

void add_fan(ObjectGeometry& geometry, std::span<const DVec3> corners, const Vec3& normal) {
    ir::Mesh& mesh = geometry.mesh;
    const auto first = static_cast<Index>(mesh.positions.size());
    for (Index i = 2; i < corners.size(); ++i) mesh.triangles.emplace_back(first, first + i - 1, first + i);
    for (const DVec3& corner : corners) mesh.positions.emplace_back(corner - geometry.origin);
    mesh.normals.resize(mesh.positions.size(), normal);
}

}  // namespace

ObjectGeometry read_geometry(JsonValue object, Totals& totals) {
    const std::vector<DVec3> positions = read_positions(object.at("positions"), totals);
    const auto last_position = static_cast<std::int64_t>(positions.size()) - 1;
    ObjectGeometry geometry{.origin = local_origin(positions)};
    std::vector<DVec3> corners;
    for (const JsonValue polygon : list_of(object.at("polygons"), 1, kMaxCorners / 3, "polygons")) {
        count_towards(totals.corners, kMaxCorners, polygon, "polygon corners");
        corners.clear();
        for (const JsonValue index : list_of(polygon, 3, kMaxPolygonCorners, "corners")) {
            corners.push_back(positions[static_cast<std::size_t>(index.integer(0, last_position))]);
        }
        const auto normal = convex_polygon_normal(corners);
        if (!normal) polygon.refuse("must be planar and strictly convex, with distinct corners: " + normal.error());
        add_fan(geometry, corners, *normal);
    }
    return geometry;
}

}  // namespace ludus::luscene
