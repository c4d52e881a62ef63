#pragma once

#include <memory>
#include <span>
#include <vector>

#include "embree_device.h"
#include "ludus/transport/prepared_scene.h"
#include "ludus/transport/ray.h"

namespace ludus {

/// A prepared scene in Embree's trees. It is a tracer, as transport/ray.h describes.
class EmbreeScene {
public:
    EmbreeScene(const transport::PreparedScene& scene, double paths_per_triangle);

    [[nodiscard]] transport::Hit intersect(const transport::Ray& ray) const;
    [[nodiscard]] bool occluded(const transport::Ray& ray) const;
    /// The same for many rays. They go in packets, which is faster even when they diverge.
    void intersect(std::span<const transport::Ray* const> rays, std::span<transport::Hit> hits) const;
    void occluded(std::span<const transport::Ray* const> rays, std::span<bool> results) const;

private:
    using SceneHandle = std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)>;
    struct Query;

    [[nodiscard]] SceneHandle new_scene() const;
    void attach_triangles(RTCScene scene, unsigned id, Index part, const Vec3* positions) const;
    void attach_flattened(RTCScene scene);
    void attach_copies(RTCScene scene);
    [[nodiscard]] transport::TriangleRef identify(unsigned array, unsigned copy, unsigned geometry,
                                                  unsigned primitive) const;
    template <class Arguments>
    [[nodiscard]] Arguments arguments(Query& query) const;
    void intersect_packet(std::span<const transport::Ray* const> rays, std::span<transport::Hit> hits) const;
    static void filter(const RTCFilterFunctionNArguments* arguments);

    const transport::PreparedScene& scene_;
    RTCBuildQuality quality_;
    std::uint32_t traits_ = 0;  ///< Of all parts together.
    Array<Vec3> placed_positions_;
    std::vector<Index> prototype_of_;  ///< Of each instance; none for one that is flattened.
    EmbreeDevice device_;
    SceneHandle root_;
};

}  // namespace ludus
