#pragma once

#include "ludus/transport/options.h"
#include "ludus/transport/ray.h"
#include "ludus/transport/warp.h"

namespace ludus::transport {

/// A camera in render space, for one size of picture.
struct CameraView {
    Vec3 eye{0};
    Frame axes{};      ///< To the right, up and ahead.
    Vec2 top_left{0};  ///< Of the picture, one unit ahead of a perspective camera's eye.
    float pixel_size = 0;
    float lens_radius = 0;
    float focus_distance = 1;
    Index medium = kNone;
    bool orthographic = false;
};

/// An offset from a pixel's centre, distributed as the filter. Every sample then has the same weight, and one pixel.
LUDUS_HD inline Vec2 sample_filter(PixelFilter filter, const Vec2& u) {
    if (filter == PixelFilter::Box) return u - 0.5F;
    constexpr float kSigma = 0.5F;
    constexpr float kWithinRadius = 0.98889F;  // 1 − exp(−1.5² / 2σ²)
    return unit_circle(u.y) * (kSigma * safe_sqrt(-2 * std::log(1 - u.x * kWithinRadius)));
}

/// `raster` counts pixels from the top left corner.
LUDUS_HD inline Ray camera_ray(const CameraView& camera, const Vec2& raster, const Vec2& u_lens) {
    const Vec2 film = camera.top_left + Vec2(raster.x, -raster.y) * camera.pixel_size;
    Vec2 start = camera.orthographic ? film : Vec2(0);
    Vec2 slope = camera.orthographic ? Vec2(0) : film;
    if (camera.lens_radius > 0) {
        const Vec2 lens = sample_disk(u_lens) * camera.lens_radius;
        start += lens;
        slope -= lens / camera.focus_distance;
    }
    return {.origin = camera.eye + camera.axes.to_world({start, 0}),
            .direction = normalize(camera.axes.to_world({slope, 1})),
            .noise = Ray::kFromCamera};
}

}  // namespace ludus::transport
