#include <algorithm>
#include <numbers>

#include <fmt/format.h>

#include "ludus/core/color.h"
#include "stages/stages.h"

namespace ludus {
namespace {

bool is_enabled(const Light& light) { return light.intensity != Vec3(0); }

// The resolver's guesses suit the references of a file, and not a name that the user has just typed.
SourcePtr find_sky(Resolver& files, const std::filesystem::path& sky, const std::filesystem::path& root) {
    std::error_code ignored;
    const std::filesystem::path folder = weakly_canonical(absolute(root / "."), ignored);
    const std::filesystem::path path = sky_on_disk(sky, root);
    const bool on_disk = exists(path, ignored);
    Diagnostics repairs;
    if (on_disk && !path.lexically_relative(folder).string().starts_with("../")) {
        return unwrap(files.find(path.string(), *files.entry(), {}, repairs));
    }
    // It may lie in an archive, or be named from the entry's folder.
    const Result<SourcePtr> file = files.find(sky.string(), *files.entry(), {}, repairs);
    if (file && repairs.entries().empty()) return *file;
    if (!on_disk) fail(code::kFileUnreadable, {sky.string()}, "the environment was not found");
    fail(code::kPathOutsideRoot, {sky.string()},
         "the environment lies outside the import root; copy it there, or give --root a folder that holds both");
}

}  // namespace

std::filesystem::path import_root(const std::filesystem::path& entry, const std::filesystem::path& root) {
    if (!root.empty()) return root;
    return is_directory(entry) ? entry : entry.parent_path();
}

std::filesystem::path sky_on_disk(const std::filesystem::path& sky, const std::filesystem::path& root) {
    std::error_code ignored;
    const std::filesystem::path named = absolute(exists(root / sky, ignored) ? root / sky : sky);
    return weakly_canonical(named.parent_path(), ignored) / named.filename();
}

void add_environment(CookJob& job, Resolver& files, const std::filesystem::path& sky,
                     const std::filesystem::path& root) {
    const auto is_sky = [](const Light& light) { return light.kind == LightKind::Environment && is_enabled(light); };
    if (std::ranges::any_of(job.scene.lights, is_sky)) {
        fail(code::kInvalidArgument, job.entry, "the scene has an environment of its own; leave out --environment");
    }
    const SourcePtr file = find_sky(files, sky, root);
    job.scene.lights.push_back({.name = job.scene.add_text(file->name()),
                                .kind = LightKind::Environment,
                                .intensity = Vec3(1),
                                .image = job.scene.add_image({file->name(), file, {file->name()}})});
}

void report_disabled_lights(CookJob& job) {
    const std::string_view remedy = std::ranges::any_of(job.scene.lights, is_enabled)
                                        ? ""
                                        : "; no light is left on, so give one an intensity or add --environment FILE";
    for (const Light& light : job.scene.lights) {
        if (is_enabled(light)) continue;
        const std::string name = light.name.size == 0 ? "" : fmt::format(" '{}'", job.scene.text(light.name));
        job.log.warn(code::kLightDisabled, job.entry,
                     fmt::format("the {} light{} has no intensity{}", to_string(light.kind), name, remedy));
    }
}

void settle_skies(CookJob& job) {
    for (Light& light : job.scene.lights) {
        if (light.image == kNone || light.mapping != SkyMapping::EqualArea) continue;
        const ImageShape& shape = job.images[light.image].shape;
        if (shape.width == shape.height) continue;
        light.mapping = SkyMapping::LatLong;
        job.log.info(code::kLightApproximated, job.scene.images[light.image].origin,
                     fmt::format("the sky '{}' is not square, so it is read as a latitude-longitude map",
                                 job.scene.images[light.image].name));
    }
    for (const ir::IlluminanceRequest& request : job.scene.illuminance_requests) {
        const Index image = job.scene.lights[request.light].image;
        if (image == kNone) {
            meet_request(job, request, Vec3(std::numbers::pi_v<float>));
        } else {
            job.images[image].illuminance_requests.push_back(request);
        }
    }
}

void meet_request(CookJob& job, const ir::IlluminanceRequest& request, const Vec3& unit_lux) {
    Light& light = job.scene.lights[request.light];
    const Vec3 scaled = light.intensity * (request.lux / luminance(light.intensity * unit_lux));
    if (std::isfinite(luminance(scaled))) {
        light.intensity = scaled;
    } else {
        job.log.warn(code::kLightApproximated, job.entry,
                     "an environment's upper half is black, so the illuminance asked of it is ignored");
    }
}

}  // namespace ludus
