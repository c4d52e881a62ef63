// Ear clipping (Meisters, "Polygons have ears", 1975) in the plane that a polygon faces most.

#include "shapes/polygon.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory_resource>
#include <vector>

namespace ludus {
namespace {

using Point = glm::dvec2;

constexpr std::size_t kLeafCorners = 8;
// Holds the working arrays of a polygon of about 150 corners.
constexpr std::size_t kStackBytes = 8192;

// Twice the signed area: positive for a left turn.
double turn(const Point& a, const Point& b, const Point& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// Drops the axis along which Newell's normal is longest, such that the polygon winds counterclockwise.
class Projection {
public:
    explicit Projection(std::span<const Vec3> corners) {
        const DVec3 origin = corners[0];
        DVec3 normal(0);
        for (std::size_t i = 2; i < corners.size(); ++i) {
            normal += cross(DVec3(corners[i - 1]) - origin, DVec3(corners[i]) - origin);
        }
        int axis = std::abs(normal.x) > std::abs(normal.y) ? 0 : 1;
        if (std::abs(normal.z) >= std::abs(normal[axis])) axis = 2;
        x_ = (axis + (normal[axis] > 0 ? 1 : 2)) % 3;
        y_ = 3 - axis - x_;
        has_area_ = std::isfinite(dot(normal, normal)) && normal[axis] != 0;
    }

    [[nodiscard]] bool has_area() const { return has_area_; }
    Point operator()(const Vec3& corner) const { return {corner[x_], corner[y_]}; }

private:
    int x_;
    int y_;
    bool has_area_;
};

bool fan_covers(std::span<const Vec3> corners, const Projection& project) {
    for (std::size_t i = 2; i < corners.size(); ++i) {
        if (turn(project(corners[0]), project(corners[i - 1]), project(corners[i])) <= 0) return false;
    }
    return true;
}

struct Ear {
    std::array<Point, 3> points;

    // Whether the box may meet the triangle, edges included. Exact for a box that is a point.
    [[nodiscard]] bool meets(const Box<Point>& box) const {
        const Point lower = min(min(points[0], points[1]), points[2]);
        const Point upper = max(max(points[0], points[1]), points[2]);
        if (lower.x > box.upper.x || lower.y > box.upper.y || upper.x < box.lower.x || upper.y < box.lower.y)
            return false;
        for (std::size_t i = 0; i < 3; ++i) {
            const Point& from = points[i];
            const Point& to = points[(i + 1) % 3];
            const Point innermost(to.y > from.y ? box.lower.x : box.upper.x, to.x > from.x ? box.upper.y : box.lower.y);
            if (turn(from, to, innermost) < 0) return false;
        }
        return true;
    }
};

// Which corners a pass may clip. Only a polygon that crosses itself outlasts the passes that take ears.
enum class Clip : std::uint8_t { Ears, Convex, Any };

// The corners form a ring, and lie in a k-d tree through which an ear's test visits only those near it.
class EarClipper {
public:
    EarClipper(std::span<const Vec3> corners, const Projection& project, std::pmr::memory_resource* memory)
        : ring_(corners.size(), memory),
          tree_(corners.size(), memory),
          boxes_(4 * corners.size() / kLeafCorners + 2, memory),
          queue_(memory) {
        const auto count = static_cast<std::uint32_t>(corners.size());
        for (std::uint32_t i = 0; i < count; ++i) {
            ring_[i] = {project(corners[i]), (i + count - 1) % count, (i + 1) % count};
            tree_[i] = i;
        }
        queue_.reserve(3 * corners.size());
        build_tree(1, tree_);
    }

    // A clip changes only its two neighbours, so a pass tests a linear number of corners. Those neighbours go to the
    // back of the queue, which keeps ears small and their tests local.
    void triangulate(std::span<Triangle> out) {
        for (const Clip rule : {Clip::Ears, Clip::Ears, Clip::Ears, Clip::Convex, Clip::Any}) {
            queue_.clear();
            for (std::uint32_t i = 0; i < ring_.size() && !out.empty(); ++i) enqueue(i);
            for (std::uint32_t place = 0; place < queue_.size() && !out.empty(); ++place) {
                const std::uint32_t index = queue_[place];
                if (ring_[index].clipped || ring_[index].place != place || !may_clip(ring_[index], rule)) continue;
                out.front() = clip(index);
                out = out.subspan(1);
            }
        }
    }

private:
    struct Corner {
        Point point;
        std::uint32_t previous;
        std::uint32_t next;
        std::uint32_t place = 0;  // Its latest in the queue.
        bool clipped = false;
    };

    void enqueue(std::uint32_t index) {
        ring_[index].place = static_cast<std::uint32_t>(queue_.size());
        queue_.push_back(index);
    }

    Triangle clip(std::uint32_t index) {
        Corner& corner = ring_[index];
        corner.clipped = true;
        ring_[corner.previous].next = corner.next;
        ring_[corner.next].previous = corner.previous;
        enqueue(corner.previous);
        enqueue(corner.next);
        return {corner.previous, index, corner.next};
    }

    [[nodiscard]] bool may_clip(const Corner& corner, Clip rule) const {
        if (rule == Clip::Any) return true;
        const Point& before = ring_[corner.previous].point;
        const Point& after = ring_[corner.next].point;
        const double area = turn(before, corner.point, after);
        // A repeated corner or a spike goes at once. One along a straight edge stays, or it would leave a crack.
        if (area == 0) return dot(corner.point - before, after - corner.point) <= 0;
        return area > 0 && (rule == Clip::Convex || !is_blocked({{before, corner.point, after}}, 1, tree_));
    }

    // A corner that coincides with one of the ear's is the other side of a keyhole's slit, and is not in the way.
    [[nodiscard]] bool blocks(const Corner& corner, const Ear& ear) const {
        return !corner.clipped && ear.meets({corner.point, corner.point}) &&
               std::ranges::find(ear.points, corner.point) == ear.points.end() &&
               turn(ring_[corner.previous].point, corner.point, ring_[corner.next].point) <= 0;
    }

    [[nodiscard]] bool is_blocked(const Ear& ear, std::size_t node, std::span<const std::uint32_t> members) const {
        if (!ear.meets(boxes_[node])) return false;
        if (members.size() <= kLeafCorners) {
            return std::ranges::any_of(members, [&](std::uint32_t index) { return blocks(ring_[index], ear); });
        }
        const std::size_t half = members.size() / 2;
        return is_blocked(ear, 2 * node, members.first(half)) || is_blocked(ear, 2 * node + 1, members.subspan(half));
    }

    void build_tree(std::size_t node, std::span<std::uint32_t> members) {
        for (const std::uint32_t index : members) boxes_[node].grow(ring_[index].point);
        if (members.size() <= kLeafCorners) return;
        const int axis = boxes_[node].size().x > boxes_[node].size().y ? 0 : 1;
        const std::size_t half = members.size() / 2;
        std::ranges::nth_element(members, members.subspan(half).begin(), {},
                                 [&](std::uint32_t index) { return ring_[index].point[axis]; });
        build_tree(2 * node, members.first(half));
        build_tree(2 * node + 1, members.subspan(half));
    }

    std::pmr::vector<Corner> ring_;
    std::pmr::vector<std::uint32_t> tree_;
    std::pmr::vector<Box<Point>> boxes_;
    std::pmr::vector<std::uint32_t> queue_;
};

}  // namespace

void triangulate_polygon(std::span<const Vec3> corners, std::span<Triangle> out) {
    if (corners.size() < 3) return;
    out = out.first(corners.size() - 2);
    const Projection project(corners);
    if (!project.has_area() || fan_covers(corners, project)) {
        for (std::uint32_t i = 0; i < out.size(); ++i) out[i] = {0, i + 1, i + 2};
        return;
    }
    std::array<std::byte, kStackBytes> stack;
    std::pmr::monotonic_buffer_resource memory(stack.data(), stack.size());
    EarClipper(corners, project, &memory).triangulate(out);
}

}  // namespace ludus
