#pragma once

// Samples a triangle in proportion to the cosine at the receiver, after Peters, "BRDF Importance Sampling for Polygonal
// Lights", 2021. Projected onto the unit disk, each edge is an arc of an ellipse around the origin. The azimuths of the
// corners cut the disk into sectors in each of which the triangle lies between two ellipses. A sector is chosen by its
// area, the azimuth by inverting the area swept, and the radius uniformly in its square.

#include <array>

#include "ludus/transport/light/spherical_triangle.h"

namespace ludus::transport {

class ProjectedTriangle {
public:
    /// The corners are in the receiver's frame.
    LUDUS_HD explicit ProjectedTriangle(const SphericalTriangle& triangle) {
        const std::array<Vec3, 3> corners{triangle.a, triangle.b, triangle.c};
        const float winding = std::copysign(1.0F, dot(triangle.a, cross(triangle.b, triangle.c)));
        for (std::size_t i = 0; i < 3; ++i) {
            const Vec3& from = corners[i];
            const Vec3& to = corners[(i + 1) % 3];
            planes_[i] = normalize_or(cross(from, to - from), {0, 0, 1}) * winding;
            if (from.z > 0) add_azimuth(from);
            if ((from.z > 0) != (to.z > 0)) add_azimuth(from * std::abs(to.z) + to * std::abs(from.z));
        }
        for (std::size_t i = 0; i < count_; ++i) {
            areas_[i] = sector(i).swept(sector(i).end);
            area_ += areas_[i];
        }
    }

    /// The projected solid angle of the part above the horizon. A sample's density is its z over this.
    [[nodiscard]] LUDUS_HD float area() const { return area_; }

    [[nodiscard]] LUDUS_HD Vec3 sample(const Vec2& u) const {
        float wanted = u.x * area_;
        std::size_t i = 0;
        for (; i + 1 < count_ && wanted >= areas_[i]; ++i) wanted -= areas_[i];
        const Sector chosen = sector(i);
        const Vec2 heading = unit_circle(chosen.sweep_to(wanted, areas_[i]));
        const float radius2 = blend(chosen.inner.radius2(heading), chosen.outer.radius2(heading), u.y);
        return {heading * safe_sqrt(radius2), safe_sqrt(1 - radius2)};
    }

private:
    /// The projection of the great circle with this unit normal. One through the zenith has no area.
    struct Ellipse {
        Vec3 normal;

        [[nodiscard]] LUDUS_HD float form(const Vec2& a, const Vec2& b) const {
            return square(normal.z) * dot(a, b) + dot(Vec2(normal), a) * dot(Vec2(normal), b);
        }
        [[nodiscard]] LUDUS_HD float radius2(const Vec2& heading) const {
            return square(normal.z) / (form(heading, heading) + 1e-30F);
        }
        [[nodiscard]] LUDUS_HD float area(const Vec2& from, const Vec2& to) const {
            const float tilt = std::abs(normal.z);
            return 0.5F * tilt * std::atan2(tilt * std::abs(from.x * to.y - from.y * to.x), form(from, to));
        }
    };

    /// Azimuths are in turns.
    struct Sector {
        float start;
        float end;
        Ellipse inner{{1, 0, 0}};
        Ellipse outer{{0, 0, 1}};

        [[nodiscard]] LUDUS_HD float swept(float azimuth) const {
            const Vec2 from = unit_circle(start);
            const Vec2 to = unit_circle(azimuth);
            return std::max(0.0F, outer.area(from, to) - inner.area(from, to));
        }

        /// Newton's method, kept within a bracket.
        [[nodiscard]] LUDUS_HD float sweep_to(float wanted, float whole) const {
            constexpr int kMostSteps = 16;
            constexpr float kTolerance = 1e-4F;
            Vec2 bracket(start, end);
            float azimuth = blend(start, end, saturate(wanted / whole));
            for (int step = 0; step < kMostSteps; ++step) {
                const float excess = swept(azimuth) - wanted;
                if (std::abs(excess) <= kTolerance * whole) break;
                (excess < 0 ? bracket.x : bracket.y) = azimuth;
                const Vec2 heading = unit_circle(azimuth);
                azimuth -= excess / (kPi * (outer.radius2(heading) - inner.radius2(heading)));
                if (!is_between(azimuth, bracket.x, bracket.y)) azimuth = 0.5F * (bracket.x + bracket.y);
            }
            return azimuth;
        }
    };

    LUDUS_HD void add_azimuth(const Vec3& corner) {
        const float azimuth = std::atan2(corner.y, corner.x) * 0.5F * kInvPi;
        std::size_t place = count_++;
        for (; place > 0 && azimuths_[place - 1] > azimuth; --place) azimuths_[place] = azimuths_[place - 1];
        azimuths_[place] = azimuth;
    }

    /// Along the sector's middle, an edge that faces the zenith bounds it from outside, and any other from inside.
    [[nodiscard]] LUDUS_HD Sector sector(std::size_t i) const {
        Sector result{azimuths_[i], i + 1 < count_ ? azimuths_[i + 1] : azimuths_[0] + 1};
        const Sector empty{result.start, result.start};
        const Vec2 middle = unit_circle(0.5F * (result.start + result.end));
        for (const Vec3& plane : planes_) {
            const Ellipse edge{plane};
            const bool horizon_inside = dot(Vec2(plane), middle) > 0;
            if (plane.z <= 0 && !horizon_inside) return empty;
            if (plane.z <= 0 && edge.radius2(middle) > result.inner.radius2(middle)) result.inner = edge;
            if (plane.z > 0 && !horizon_inside && edge.radius2(middle) < result.outer.radius2(middle))
                result.outer = edge;
        }
        return result.inner.radius2(middle) < result.outer.radius2(middle) ? result : empty;
    }

    std::array<Vec3, 3> planes_{};  ///< Of the edges, facing in.
    std::array<float, 4> azimuths_{};
    std::array<float, 4> areas_{};
    std::size_t count_ = 0;
    float area_ = 0;
};

}  // namespace ludus::transport
