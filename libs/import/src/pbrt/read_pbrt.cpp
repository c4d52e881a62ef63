#include "pbrt/assemble.h"
#include "pbrt/camera.h"
#include "pbrt/lights.h"
#include "pbrt/transforms.h"
#include "reader.h"

namespace ludus {
namespace {

/// From pbrt's coordinates to ours.
Affine choose_world(const ImportJob& job, const pbrt::Description& description) {
    if (job.options.keep_coordinates || !is_left_handed(description)) return Affine{1};
    job.log.info(code::kWorldReflected,
                 description.camera ? description.camera->location() : Location{job.files.entry()->name()},
                 "x is negated, so that a right-handed camera gives pbrt's picture; --keep-coordinates leaves it");
    return pbrt::scaling({-1, 1, 1});
}

}  // namespace

void read_pbrt(const ImportJob& job) {
    pbrt::Description description = pbrt::parse(job);
    const Affine world = choose_world(job, description);
    pbrt::Textures textures(job, description);
    pbrt::Materials materials(job, description, textures);
    pbrt::Media media(job, description);

    add_camera(job, description, world, media.resolve(description.camera_medium));
    for (const Index light : description.lights) add_light(job, description.statements[light], world);
    add_shapes(job, description, {textures, materials, media}, world);
    materials.add_unused();
    textures.report_unused();
    media.report_unused();
}

}  // namespace ludus
