#pragma once

// A level of boxes and ramps, in which all that an agent can and cannot do is known from the plan.

#include <span>
#include <string>
#include <vector>

#include "ludus/core/math.h"

namespace ludus::bench::navigation_suite {

using DVec2 = glm::dvec2;

inline constexpr double kFar = std::numeric_limits<double>::infinity();

/// A strip with one thing in its midst, which is on one side or the other of a limit of the agent's.
struct Hurdle {
    std::string name;
    DVec3 from{0};
    DVec3 to{0};
    bool is_passable = false;
};

/// The corners in plan, as (x, z), around which the shortest way bends.
struct Route {
    std::string name;
    DVec3 from{0};
    DVec3 to{0};
    std::vector<DVec2> corners;
    double side = 1;  ///< 1 if it turns from +x towards +z at each of them, and −1 if the other way.

    /// For a disc, in plan: tangents between the corners, and arcs around them.
    [[nodiscard]] double shortest(double radius) const;
};

struct Course {
    /// For an agent of 0.3 by 1.8 m that takes steps of 0.35 m and slopes of 45°.
    Course();

    [[nodiscard]] std::string as_obj() const;
    /// From a point on a floor to the nearest of the boxes that stand in an agent's way there, in plan.
    [[nodiscard]] static double clearance(const DVec3& point, std::span<const DBounds> boxes);
    struct Footing {
        double in_space = kFar;   ///< To the nearest floor.
        double upright = kFar;    ///< To one straight above or below.
        bool is_at_edge = false;  ///< Whether floors of different heights are within an agent's radius.
    };
    [[nodiscard]] Footing footing(const DVec3& point) const;

    /// A slab whose top rises along x, from `left` at its lower x to `right`.
    struct Floor {
        DBounds box;
        double left = box.upper.y;
        double right = box.upper.y;
    };
    std::vector<Floor> floors;
    std::vector<DBounds> walls;

    std::vector<Hurdle> hurdles;
    std::vector<Route> climbs;  ///< From the ground to the same place on each upper level.
    /// Through the hall's near door and its far one, and the boxes that close them.
    std::vector<Route> crossings;
    std::vector<DBounds> doors;

private:
    void add_hurdles();
    void add_hall();
    void add_tower();
};

}  // namespace ludus::bench::navigation_suite
