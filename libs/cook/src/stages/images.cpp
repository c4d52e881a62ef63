#include <algorithm>

#include <fmt/format.h>

#include "ludus/image/convert.h"
#include "ludus/image/decode.h"
#include "stages/pixels.h"
#include "stages/stages.h"

namespace ludus {
namespace {

constexpr std::string_view kSkyFault = "the sky cannot be read, and the scene's light depends on it";

void note_uses(CookJob& job) {
    const ir::Scene& scene = job.scene;
    job.images.resize(scene.images.size());
    for (const Light& light : scene.lights) {
        if (light.image != kNone) job.images[light.image].is_sky = true;
    }
    for (const TextureNode& node : scene.textures) {
        if (node.image != kNone && node.channel > Channel::Mean) job.images[node.image].needs_opacity = true;
    }
    for (const ir::DoubtfulBump& bump : scene.doubtful_bumps) {
        const Index root = bump.as_normal_map.texture;
        if (root != kNone && scene.textures[root].image != kNone) {
            job.images[scene.textures[root].image].may_hold_normals = true;
        }
    }
}

// A fault of the machine must not pass for a fault of the image, or the bundle would depend on the machine.
void give_up_on(CookJob& job, Index index, Diagnostic fault) {
    if (fault.code == code::kOutOfMemory || fault.code == code::kSourceChanged) throw Failure(std::move(fault));
    const std::string& name = job.scene.images[index].name;
    if (job.images[index].is_sky) {
        fail(fault.code, {name}, fmt::format("{}: {}", kSkyFault, fault.message));
    }
    job.images[index].shape = {};
    job.log.warn(code::kTextureUnreadable, {name}, fault.message + "; a constant stands in for the image");
}

void report_repairs(CookJob& job, Index index, const PixelRepairs& repairs) {
    const Code code = job.images[index].is_sky ? code::kLightApproximated : code::kTextureApproximated;
    const Location file{job.scene.images[index].name};
    if (repairs.non_finite > 0) {
        job.log.warn(code, file, "a sample that is not finite became 0 or, if infinite, the image's largest",
                     repairs.non_finite);
    }
    if (repairs.negative > 0) job.log.info(code, file, "a negative sample of the sky became 0", repairs.negative);
}

// Nearly every header lies within a file's first bytes. A fault is only believed of the whole file, and a dry run,
// which has no decoder to find that a file is cut short, reads all of it anyway for its digest.
Result<ImageShape> read_shape(const ir::Image& source, bool is_dry_run) {
    constexpr std::size_t kHeadBytes = std::size_t{64} << 10U;
    if (!is_dry_run && source.file->size() > kHeadBytes) {
        Bytes head(kHeadBytes);
        source.file->read(0, head);
        if (Result<ImageShape> shape = probe_image(head, source.file->size(), source.name)) return shape;
    }
    return probe_image(source.file->read_all(), source.name);
}

Finish probe(CookJob& job, Index index) {
    return [&job, index, shape = read_shape(job.scene.images[index], job.writer == nullptr)] {
        CookedImage& cooked = job.images[index];
        cooked.shape = shape.value_or(ImageShape{});
        cooked.may_hold_normals &= cooked.shape.format.channels >= 3;
        if (!shape) give_up_on(job, index, shape.error());
    };
}

Result<RepairedImage> decode_and_repair(ByteSpan file, const std::string& name, bool is_sky) {
    return decode_image(file, name).transform([&](Image image) {
        const PixelRepairs repairs = repair_pixels(image, is_sky);
        return RepairedImage{std::move(image), repairs};
    });
}

// Copies the result from the bundle that is being replaced if that has it, and notes what the next cook needs for that.
Result<RepairedImage> copy_or_decode(ByteSpan file, const std::string& name, CookedImage& cooked,
                                     const EarlierImages& earlier) {
    cooked.key = {content_digest(file), cooked.is_sky};
    std::optional<RepairedImage> copy = earlier.find(*cooked.key, cooked.shape);
    cooked.was_copied = copy.has_value();
    Result<RepairedImage> result = copy ? std::move(*copy) : decode_and_repair(file, name, cooked.is_sky);
    if (result) cooked.repairs = result->repairs;
    return result;
}

Finish cook_image(CookJob& job, Index index) {
    return [&job, index, decoded = examine_image(job, index)]() mutable {
        decoded.report();
        if (decoded.image) job.images[index].pixels = job.writer->add_array(decoded.image->pixels);
    };
}

}  // namespace

DecodedImage decode_source(CookJob& job, Index index) {
    const ir::Image& source = job.scene.images[index];
    const Bytes file = source.file->read_all();
    Result<RepairedImage> result = job.earlier_images != nullptr
                                       ? copy_or_decode(file, source.name, job.images[index], *job.earlier_images)
                                       : decode_and_repair(file, source.name, job.images[index].is_sky);
    if (!result) return {{}, [&job, index, fault = result.error()] { give_up_on(job, index, fault); }};
    return {std::move(result->image),
            [&job, index, repairs = result->repairs] { report_repairs(job, index, repairs); }};
}

DecodedImage examine_image(CookJob& job, Index index) {
    DecodedImage decoded = decode_source(job, index);
    if (!decoded.image) return decoded;
    const ImageView image = decoded.image->view();
    CookedImage& cooked = job.images[index];
    cooked.shape = image.shape;
    if (cooked.needs_opacity) cooked.is_opaque = is_opaque(image);
    if (cooked.may_hold_normals) cooked.holds_normals = holds_normals(image);
    std::vector<Vec3> unit_lux;
    for (const ir::IlluminanceRequest& request : cooked.illuminance_requests) {
        const Light& light = job.scene.lights[request.light];
        unit_lux.push_back(northern_irradiance(image, light.mapping, light.encoding));
    }
    decoded.report = [&job, &cooked, unit_lux, report = std::move(decoded.report)]() mutable {
        report();
        for (std::size_t i = 0; i < unit_lux.size(); ++i)
            meet_request(job, cooked.illuminance_requests[i], unit_lux[i]);
    };
    return decoded;
}

// A decoder holds the file, the pixels, and at worst as much again while it inflates them.
std::uint64_t decoding_memory(const CookJob& job, Index index) {
    return job.scene.images[index].file->size() + 2 * job.images[index].shape.bytes();
}

void probe_images(CookJob& job) {
    note_uses(job);
    std::vector<OrderedTask> tasks;
    for (Index i = 0; i < job.images.size(); ++i) {
        const ir::Image& image = job.scene.images[i];
        if (image.file) {
            tasks.push_back({image.file->size(), image.file->size(), [&job, i] { return probe(job, i); }});
        } else if (job.images[i].is_sky) {
            fail(code::kFileUnreadable, image.origin, fmt::format("{}: '{}' was not found", kSkyFault, image.name));
        }
    }
    run_tasks(job, "reading images", std::move(tasks));
}

std::vector<OrderedTask> image_tasks(CookJob& job, bool may_hold_normals) {
    std::vector<OrderedTask> tasks;
    if (job.writer == nullptr) return tasks;
    for (Index i = 0; i < job.images.size(); ++i) {
        const CookedImage& image = job.images[i];
        if (!image.is_readable() || image.may_hold_normals != may_hold_normals) continue;
        tasks.push_back({image.shape.bytes(), decoding_memory(job, i), [&job, i] { return cook_image(job, i); }});
    }
    // One image is decoded by one thread, so a large one that came last would leave the others idle.
    std::ranges::stable_sort(tasks, std::greater(), &OrderedTask::work);
    return tasks;
}

}  // namespace ludus
