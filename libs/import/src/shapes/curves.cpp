// Curves as strips and tubes. As in pbrt, u runs from 0 to 1 along each segment, and v across the width.

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "shapes/shapes.h"
#include "shapes/surface.h"

namespace ludus::shapes {
namespace {

// A chord strays from the curve by at most a quarter of its width, within these parts of the segment's length.
constexpr double kWidthTolerance = 0.25;
constexpr double kFinestTolerance = 0.002;
constexpr double kCoarsestTolerance = 0.01;
// In radians, for each step of a ribbon.
constexpr double kMostTwist = 0.15;
// Sides are odd, since the projected width of such a polygon varies far less with the view: by 9% for three.
constexpr Index kLeastSides = 3;
constexpr Index kMostSides = 15;
// A cylinder has three sides until it is 1/32 as wide as it is long.
constexpr double kSidesPerAspect = 128;

// A cubic Bézier segment, with the width and a ribbon's normal at each end.
struct Segment {
    std::array<DVec3, 4> points;
    std::array<double, 2> widths;
    std::array<DVec3, 2> normals{};

    [[nodiscard]] DVec3 at(double u) const {
        const double w = 1 - u;
        return w * w * w * points[0] + 3 * w * w * u * points[1] + 3 * w * u * u * points[2] + u * u * u * points[3];
    }
    // From a short chord, which has a direction even where repeated control points make the derivative zero.
    [[nodiscard]] DVec3 direction(double u) const {
        constexpr double kReach = 1e-4;
        return unit_or_zero(at(std::min(u + kReach, 1.0)) - at(std::max(u - kReach, 0.0)));
    }
    [[nodiscard]] double hull_length() const {
        return distance(points[0], points[1]) + distance(points[1], points[2]) + distance(points[2], points[3]);
    }
    [[nodiscard]] double twist() const {
        return std::atan2(length(cross(normals[0], normals[1])), dot(normals[0], normals[1]));
    }
    [[nodiscard]] DVec3 normal(double u) const {
        const double angle = twist();
        return angle == 0 ? normals[0] : std::sin((1 - u) * angle) * normals[0] + std::sin(u * angle) * normals[1];
    }

    // n chords stray by at most 3/4 of the largest second difference over n² (Wang's bound). What lies along the
    // segment's own chord only changes the speed.
    [[nodiscard]] Index steps() const {
        const DVec3 chord = unit_or_zero(points[3] - points[0]);
        const auto bend = [&](std::size_t i) {
            const DVec3 difference = points[i] - 2.0 * points[i + 1] + points[i + 2];
            return length(difference - chord * dot(chord, difference));
        };
        const double size = hull_length();
        const double tolerance = std::clamp(kWidthTolerance * std::max(widths[0], widths[1]), kFinestTolerance * size,
                                            kCoarsestTolerance * size);
        const double needed = std::sqrt(0.75 * std::max(bend(0), bend(1)) / tolerance);
        return static_cast<Index>(std::ceil(std::max({1.0, needed, twist() / kMostTwist})));
    }
};

std::array<DVec3, 4> bezier_points(const Curve& curve, std::size_t segment) {
    const auto degree = static_cast<std::size_t>(curve.degree);
    const bool is_spline = curve.basis == Curve::Basis::BSpline;
    std::array<DVec3, 4> p{};
    std::ranges::copy(curve.points.subspan(is_spline ? segment : segment * degree, degree + 1), p.begin());
    if (degree == 2) {
        if (is_spline) p = {(p[0] + p[1]) / 2.0, p[1], (p[1] + p[2]) / 2.0, p[3]};
        return {p[0], (p[0] + 2.0 * p[1]) / 3.0, (2.0 * p[1] + p[2]) / 3.0, p[2]};
    }
    if (!is_spline) return p;
    return {(p[0] + 4.0 * p[1] + p[2]) / 6.0, (2.0 * p[1] + p[2]) / 3.0, (p[1] + 2.0 * p[2]) / 3.0,
            (p[1] + 4.0 * p[2] + p[3]) / 6.0};
}

std::size_t count_segments(const Curve& curve) {
    require(curve.degree == 2 || curve.degree == 3, "the curve's degree must be 2 or 3");
    const auto degree = static_cast<std::size_t>(curve.degree);
    require(curve.points.size() > degree, "the curve needs more control points than its degree");
    if (curve.basis == Curve::Basis::BSpline) return curve.points.size() - degree;
    require((curve.points.size() - 1) % degree == 0,
            "a Bezier curve's control points must number one more than a multiple of its degree");
    return (curve.points.size() - 1) / degree;
}

Index count_sides(const Curve& curve) {
    if (curve.kind == Curve::Kind::Flat) return kLeastSides;
    double size = 0;
    for (std::size_t i = 1; i < curve.points.size(); ++i)
        size += distance(DVec3(curve.points[i - 1]), DVec3(curve.points[i]));
    const double sides = kSidesPerAspect * std::max(curve.start_width, curve.end_width) / size;
    return static_cast<Index>(std::clamp<double>(sides - 1, kLeastSides, kMostSides)) | 1U;
}

// The unit vector at right angles to `direction` that is nearest to `hint`, or any if there is no nearest.
DVec3 perpendicular(const DVec3& direction, const DVec3& hint) {
    const DVec3 nearest = hint - direction * dot(direction, hint);
    if (dot(nearest, nearest) > 1e-12) return normalize(nearest);
    return unit_or_zero(cross(direction, std::abs(direction.x) < 0.5 ? DVec3(1, 0, 0) : DVec3(0, 1, 0)));
}

void add_strip(const Segment& segment, ir::Mesh& mesh) {
    const Index steps = segment.steps();
    for (Index step = 0; step <= steps; ++step) {
        const double u = static_cast<double>(step) / steps;
        const DVec3 direction = segment.direction(u);
        const DVec3 normal = perpendicular(direction, unit_or_zero(segment.normal(u)));
        const DVec3 across = cross(normal, direction) * std::lerp(segment.widths[0], segment.widths[1], u);
        const Index first = vertex_count(mesh);
        for (const double v : {0.0, 1.0}) add_vertex(mesh, segment.at(u) + (v - 0.5) * across, normal, {u, v});
        if (step > 0) add_cell(mesh, first - 2, first, first - 1, first + 1);
    }
}

// Carries its frame from ring to ring, so that it does not twist.
class Tube {
public:
    // A convex section's mean projected width is its perimeter over π (Cauchy).
    explicit Tube(Index sides)
        : sides_(sides), radius_per_width_(std::numbers::pi / sides / (2 * std::sin(std::numbers::pi / sides))) {
        const glm::dvec2 turn(std::cos(2 * std::numbers::pi / sides), std::sin(2 * std::numbers::pi / sides));
        section_[0] = {1, 0};
        for (Index i = 1; i < sides; ++i)
            section_[i] = section_[i - 1].x * turn + section_[i - 1].y * glm::dvec2(-turn.y, turn.x);
    }

    void add(const Segment& segment, ir::Mesh& mesh) {
        const Index steps = segment.steps();
        for (Index step = 0; step <= steps; ++step) {
            const Index first = vertex_count(mesh);
            add_ring(segment, static_cast<double>(step) / steps, mesh);
            for (Index i = 0; i < sides_ && step > 0; ++i) {
                const Index next = (i + 1) % sides_;
                add_cell(mesh, first - sides_ + i, first + i, first - sides_ + next, first + next);
            }
        }
    }

private:
    void add_ring(const Segment& segment, double u, ir::Mesh& mesh) {
        const DVec3 centre = segment.at(u);
        const DVec3 direction = segment.direction(u);
        const double radius = radius_per_width_ * std::lerp(segment.widths[0], segment.widths[1], u);
        side_ = perpendicular(direction, side_);
        const DVec3 other_side = cross(side_, direction);
        for (Index i = 0; i < sides_; ++i) {
            const DVec3 normal = section_[i].x * side_ + section_[i].y * other_side;
            add_vertex(mesh, centre + radius * normal, normal, {u, (1 + section_[i].x) / 2});
        }
    }

    Index sides_;
    double radius_per_width_;
    std::array<glm::dvec2, kMostSides> section_{};
    DVec3 side_{0};
};

}  // namespace

void append_curve(const Curve& curve, ir::Mesh& mesh) {
    const std::size_t count = count_segments(curve);
    const bool is_ribbon = curve.kind == Curve::Kind::Ribbon;
    require(!is_ribbon || curve.normals.size() == count + 1, "a ribbon needs one more normal than it has segments");
    require(std::ranges::all_of(curve.points, [](const Vec3& point) { return std::isfinite(length(DVec3(point))); }),
            "the curve's control points must be finite");
    const float both_widths = curve.start_width + curve.end_width;
    require(curve.start_width >= 0 && curve.end_width >= 0 && both_widths > 0 && std::isfinite(both_widths),
            "the curve's width must be above 0");

    const auto width = [&](std::size_t end) {
        return std::lerp(curve.start_width, curve.end_width, static_cast<double>(end) / static_cast<double>(count));
    };
    Tube tube(count_sides(curve));
    for (std::size_t i = 0; i < count; ++i) {
        if (mesh.positions.size() > kNone / 2) fail(code::kLimitExceeded, {}, "the curves need over 2^31 vertices");
        Segment segment{bezier_points(curve, i), {width(i), width(i + 1)}};
        if (segment.hull_length() == 0) continue;
        if (is_ribbon) {
            segment.normals = {unit_or_zero(curve.normals[i]), unit_or_zero(curve.normals[i + 1])};
            add_strip(segment, mesh);
        } else {
            tube.add(segment, mesh);
        }
    }
}

}  // namespace ludus::shapes
