#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "budget/stages.h"
#include "ludus/image/resample.h"
#include "stages/stages.h"

namespace ludus::budget {
namespace {

void admit_energy(const Plan& plan, double energy, std::string_view what) {
    constexpr double kLargestCount = 0x1p63;
    plan.admit(&Budget::emission, static_cast<std::uint64_t>(std::clamp(std::ceil(energy), 0.0, kLargestCount)), what);
}

// A sky that the user chose has whatever peaks its photographer found, and is not the scene's authored energy.
void admit_light(const Plan& plan, Index index, float peak) {
    if (index == plan.chosen_sky) return;
    const Light& light = plan.job.scene.lights[index];
    const std::string name = light.name.size == 0 ? "" : fmt::format(" '{}'", plan.job.scene.text(light.name));
    admit_energy(plan, double{largest(light.intensity)} * peak,
                 fmt::format("the intensity of the {} light{}", to_string(light.kind), name));
}

float peak_of(const Image& sky) {
    if (sky.shape.format.type == SampleType::F32) return std::ranges::max(sky.view().samples<float>());
    if (sky.shape.format.type == SampleType::F16) return std::ranges::max(sky.view().samples<_Float16>());
    return 1;
}

void reduce_lights(Plan& plan) {
    CookJob& job = plan.job;
    std::vector<Light>& lights = job.scene.lights;
    const auto skies = static_cast<std::uint64_t>(std::ranges::count(lights, LightKind::Environment, &Light::kind));
    plan.admit(&Budget::lights, lights.size() - skies, "point, spot and distant lights");
    plan.admit(&Budget::environments, skies, "environments");
    for (Index i = 0; i < lights.size(); ++i) {
        if (lights[i].image == kNone) admit_light(plan, i, 1);
        if (std::exchange(lights[i].range, 0) == 0) continue;
        job.log.warn(code::kLightApproximated, job.entry, "the budget profile stores no range for a light");
    }
}

void reduce_cameras(CookJob& job) {
    for (Camera& camera : job.scene.cameras) {
        // A film's size gives the aspect ratio again.
        const bool loses_aspect = camera.aspect != 0 && job.scene.info.film_width == 0;
        if (loses_aspect || camera.near != 0 || camera.far != 0) {
            job.log.warn(code::kCameraApproximated, job.entry,
                         "the budget profile stores no aspect ratio and no clip planes for a camera");
        }
        camera.aspect = camera.near = camera.far = 0;
        camera.medium = kNone;
    }
}

void drop_media(CookJob& job) {
    if (job.scene.media.empty()) return;
    job.log.warn(code::kMediumApproximated, job.entry, "the budget profile stores no medium", job.scene.media.size());
    job.scene.media.clear();
}

Finish bake_sky(Plan& plan, Index index) {
    CookJob& job = plan.job;
    Map& map = plan.maps[index];
    DecodedImage decoded = examine_image(job, map.sky);
    const Light& user = *std::ranges::find(job.scene.lights, index, &Light::image);
    const Transfer transfer = user.encoding == Encoding::Srgb ? Transfer::Srgb : Transfer::Linear;
    while (decoded.image && decoded.image->shape.pixel_count() > map.shape.pixel_count()) {
        decoded.image = halve(decoded.image->view(), transfer);
    }
    return [&plan, &job, &map, index, decoded = std::move(decoded)]() mutable {
        decoded.report();  // It throws for a sky that cannot be decoded.
        for (Index i = 0; i < job.scene.lights.size(); ++i) {
            if (job.scene.lights[i].image == index) admit_light(plan, i, peak_of(*decoded.image));
        }
        map.shape = decoded.image->shape;
        map.pixels = job.writer->add_array(decoded.image->pixels);
    };
}

}  // namespace

void reduce_lighting(Plan& plan) {
    reduce_lights(plan);
    reduce_cameras(plan.job);
    drop_media(plan.job);
}

void admit_emission(const Plan& plan, Material& material, float gain) {
    const double radiance = double{largest(material.emission.factor)} * gain;
    if (plan.emission_is_decorative() && radiance > static_cast<double>(plan.limits().emission)) {
        plan.warn(code::kEmissionDropped, material, "emits more than --max-emission, and became an ordinary surface");
        material.emission = {};
    } else {
        admit_energy(plan, radiance, "the radiance of " + plan.title(material));
    }
}

void bake_skies(Plan& plan) {
    std::vector<OrderedTask> tasks;
    for (Index i = 0; i < plan.maps.size() && plan.job.writer != nullptr; ++i) {
        const Map& map = plan.maps[i];
        if (map.sky == kNone) continue;
        tasks.push_back(
            {map.unhalved.bytes(), decoding_memory(plan.job, map.sky), [&plan, i] { return bake_sky(plan, i); }});
    }
    run_tasks(plan.job, "baking the sky", std::move(tasks));
}

}  // namespace ludus::budget
