// Source images are halved first and packed afterwards. A box filter commutes with packing, and this way a task
// holds one full-size image at a time and packs few texels.

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "budget/layers.h"
#include "budget/stages.h"
#include "fill_image.h"
#include "ludus/core/direction.h"
#include "ludus/image/resample.h"
#include "stages/stages.h"

namespace ludus::budget {
namespace {

// A mean is taken over at most this many texels each way, each the box-filtered mean of those beneath it.
constexpr std::uint32_t kMeanSide = 64;

/// How the texels of an image are averaged.
enum class Blend : std::uint8_t { Linear, Srgb, Normals };

/// One channel of an 8-bit image. With a step of 0, it is a constant.
struct Plane {
    const std::uint8_t* first = nullptr;
    std::size_t step = 0;

    [[nodiscard]] std::uint8_t operator[](std::size_t texel) const { return first[texel * step]; }
};

constexpr std::uint8_t kFullByte = 255;
constexpr Plane kFullPlane{&kFullByte};

/// The source images of one map, each halved as near to the map's size as it goes.
class Sources {
public:
    Sources(CookJob& job, const Map& map) : map_(map) {
        for (const Index index : images_of({&map.rgb, &map.blue, &map.alpha})) {
            DecodedImage decoded = decode_source(job, index);
            reports_.push_back(std::move(decoded.report));
            if (decoded.image) reduce(index, std::make_shared<const Image>(std::move(*decoded.image)));
        }
    }

    [[nodiscard]] bool can_read(const Layer& layer) const {
        return std::ranges::all_of(layer.baked, [&](const TextureNode& node) { return can_read(layer, node); });
    }

    /// An image that could not be decoded gives its node's constant.
    [[nodiscard]] TextureSampler sampler(const Layer& layer) const {
        Expression expression = layer.baked;
        for (TextureNode& node : expression) {
            if (!can_read(layer, node)) node = {.value = node.value * node.scale + node.bias};
        }
        return {expression, [&](const TextureNode& node) { return reduced_.at(key_of(layer, node))->view(); }};
    }

    /// A component of a layer, if an image has it in the map's size and in 8 bits of this encoding, as most do.
    [[nodiscard]] std::optional<Plane> plane(const Layer& layer, unsigned component, Encoding encoding) const {
        if (layer.empty()) return kFullPlane;
        const TextureNode& node = layer.baked.back();
        if (node.op != TextureOp::Image || !can_read(layer, node) || node.encoding != encoding ||
            node.channel == Channel::Mean || node.scale != Vec3(1) || node.bias != Vec3(0)) {
            return std::nullopt;
        }
        const ImageView image = reduced_.at(key_of(layer, node))->view();
        const auto [width, height, format] = image.shape;
        if (format.type != SampleType::U8 || width != map_.shape.width || height != map_.shape.height)
            return std::nullopt;
        const std::uint8_t* samples = image.samples<std::uint8_t>().data();
        if (node.channel == Channel::Alpha)
            return format.has_alpha() ? Plane{samples + format.channels - 1, format.channels} : kFullPlane;
        if (node.channel != Channel::Rgb)
            component = unsigned{std::to_underlying(node.channel)} - std::to_underlying(Channel::Red);
        return Plane{samples + (format.channels < 3 ? 0 : component), format.channels};
    }

    [[nodiscard]] std::vector<Finish> take_reports() { return std::move(reports_); }

private:
    using Key = std::pair<Index, Blend>;

    [[nodiscard]] Key key_of(const Layer& layer, const TextureNode& node) const {
        // Every blend averages alpha alike, so a mask can share its colour's halving.
        if (node.channel == Channel::Alpha && map_.kind == TextureKind::Color) return {node.image, Blend::Srgb};
        if (node.encoding != Encoding::Linear) return {node.image, Blend::Srgb};
        return {node.image, map_.kind == TextureKind::Surface && &layer == &map_.rgb ? Blend::Normals : Blend::Linear};
    }

    [[nodiscard]] bool can_read(const Layer& layer, const TextureNode& node) const {
        return node.op != TextureOp::Image || reduced_.contains(key_of(layer, node));
    }

    void reduce(Index index, const std::shared_ptr<const Image>& full) {
        for (const Layer* layer : {&map_.rgb, &map_.blue, &map_.alpha}) {
            for (const TextureNode& node : layer->baked) {
                const Key key = key_of(*layer, node);
                if (node.image == index && !reduced_.contains(key)) reduced_[key] = halved_to_fit(full, key.second);
            }
        }
    }

    [[nodiscard]] std::shared_ptr<const Image> halved_to_fit(std::shared_ptr<const Image> image, Blend blend) const {
        const Transfer transfer = blend == Blend::Srgb ? Transfer::Srgb : Transfer::Linear;
        while (true) {
            const ImageShape next = halved(image->shape);
            if (next == image->shape || next.width < map_.shape.width || next.height < map_.shape.height) return image;
            image = std::make_shared<const Image>(blend == Blend::Normals ? halve_normals(image->view())
                                                                          : halve(image->view(), transfer));
        }
    }

    const Map& map_;
    std::map<Key, std::shared_ptr<const Image>> reduced_;
    std::vector<Finish> reports_;
};

/// What baking found out, which the materials that read the map must follow.
struct Baked {
    Image image;
    float gain = 1;  ///< What the colours were divided by, to fit into 8 bits.
    bool has_rgb = true;
    bool has_alpha = true;
    Box<Vec3> coverage;
};

using Texel = glm::vec<4, std::uint8_t>;

/// Copies bytes, which is many times as quick as evaluating them. Empty unless all four planes are there.
std::optional<Image> interleave(const ImageShape& shape, const std::array<std::optional<Plane>, 4>& planes) {
    if (!std::ranges::all_of(planes, [](const auto& plane) { return plane.has_value(); })) return std::nullopt;
    const auto [red, green, blue, alpha] = std::array{*planes[0], *planes[1], *planes[2], *planes[3]};
    Image image(shape);
    const std::span<Texel> texels = image.samples<Texel>();
    for (std::size_t i = 0; i < texels.size(); ++i) texels[i] = {red[i], green[i], blue[i], alpha[i]};
    return image;
}

std::optional<Image> copy_color(const Map& map, const Sources& sources) {
    const auto color = [&](unsigned component) { return sources.plane(map.rgb, component, Encoding::Srgb); };
    return interleave(map.shape, {color(0), color(1), color(2), sources.plane(map.alpha, 0, Encoding::Linear)});
}

void bake_color(const Map& map, const Sources& sources, bool may_pass_one, Baked& baked) {
    const TextureSampler color = sources.sampler(map.rgb);
    const TextureSampler coverage = sources.sampler(map.alpha);
    if (may_pass_one) {
        for_each_texel(map.shape, 0, map.shape.height,
                       [&](const Vec2& place) { baked.gain = std::max(baked.gain, largest(color(place))); });
    }
    const float scale = 1 / baked.gain;
    const auto texel_at = [&](const Vec2& place) { return Vec4(color(place) * scale, coverage(place).x); };
    std::optional<Image> copy = copy_color(map, sources);
    baked.image = copy ? std::move(*copy) : fill_image(map.shape.width, map.shape.height, Transfer::Srgb, texel_at);
    if (map.alpha.empty()) return;
    const auto [least, most] =
        std::ranges::minmax(baked.image.view().samples<Texel>(), {}, [](const Texel& texel) { return texel.a; });
    baked.coverage = {Vec3(least.a) / float{kFullByte}, Vec3(most.a) / float{kFullByte}};
}

// The reader finds z from x and y, so they must be those of a unit vector.
Vec2 unit_slope(const Vec3& encoded) { return Vec2(unit_or_zero(encoded * 2.0F - 1.0F)) * 0.5F + 0.5F; }

std::optional<Image> copy_surface(const Map& map, const Sources& sources, bool is_flat) {
    static constexpr std::uint8_t kNoSlope = 128;
    const auto linear = [&](const Layer& layer, unsigned component) {
        return sources.plane(layer, component, Encoding::Linear);
    };
    const auto normal = [&](unsigned component) { return is_flat ? Plane{&kNoSlope} : linear(map.rgb, component); };
    std::optional<Image> image =
        interleave(map.shape, {normal(0), normal(1), linear(map.blue, 0), linear(map.alpha, 0)});
    if (!image || is_flat) return image;
    const Plane z = *normal(2);
    for (std::size_t i = 0; Texel& texel : image->samples<Texel>()) {
        const Vec2 slope = unit_slope(Vec3(texel.x, texel.y, z[i++]) / float{kFullByte}) * float{kFullByte} + 0.5F;
        texel = {slope.x, slope.y, texel.z, texel.w};
    }
    return image;
}

Image bake_surface(const Map& map, const Sources& sources) {
    const bool is_flat = map.rgb.empty() || !sources.can_read(map.rgb);
    if (std::optional<Image> copy = copy_surface(map, sources, is_flat)) return std::move(*copy);
    const TextureSampler normal = sources.sampler(map.rgb);
    const TextureSampler roughness = sources.sampler(map.blue);
    const TextureSampler metallic = sources.sampler(map.alpha);
    return fill_image(map.shape.width, map.shape.height, Transfer::Linear, [&](const Vec2& place) {
        return Vec4(is_flat ? Vec2(0.5F) : unit_slope(normal(place)), roughness(place).x, metallic(place).x);
    });
}

// Vertex colours have an alpha of their own, which the texels do not tell.
bool keeps_everything(const Plan& plan, Index slot, const Box<Vec3>& coverage) {
    const Material& material = plan.job.scene.materials[slot];
    if (plan.attributes[slot][kColors]) return false;
    if (material.opacity.texture == kNone) return material.opacity.factor >= material.alpha_cutoff;
    const TextureNode& reader = plan.job.scene.textures[material.opacity.texture];
    const Vec3 least = min(coverage.lower * reader.scale, coverage.upper * reader.scale) + reader.bias;
    const bool has_border = reader.wrap_u == Wrap::Black || reader.wrap_v == Wrap::Black;
    return !has_border && least.x * material.opacity.factor >= material.alpha_cutoff;
}

void follow_bake(Plan& plan, Index map, const Baked& baked) {
    ir::Scene& scene = plan.job.scene;
    for (Index i = 0; i < scene.materials.size(); ++i) {
        Material& material = scene.materials[i];
        const BudgetSlot& slot = plan.report.slots[i];
        if (slot.surface_texture == map && !baked.has_rgb) material.normal_map = {};
        if (slot.emission_texture == map) scene.textures[material.emission.texture].scale *= baked.gain;
        if (slot.base_texture != map) continue;
        scene.textures[material.base_color.texture].scale *= baked.gain;
        if (!baked.has_alpha || keeps_everything(plan, i, baked.coverage)) make_opaque(material);
    }
}

Finish bake_map(Plan& plan, Index index, bool may_pass_one) {
    Map& map = plan.maps[index];
    Sources sources(plan.job, map);
    Baked baked{.has_rgb = sources.can_read(map.rgb), .has_alpha = sources.can_read(map.alpha)};
    if (map.kind == TextureKind::Color) {
        bake_color(map, sources, may_pass_one, baked);
    } else {
        baked.image = bake_surface(map, sources);
    }
    return [&plan, &map, index, reports = sources.take_reports(), baked = std::move(baked)]() mutable {
        for (Finish& report : reports) report();
        follow_bake(plan, index, baked);
        map.pixels = plan.job.writer->add_array(baked.image.pixels);
    };
}

Finish take_mean(CookJob& job, const Mean& mean) {
    Map map{.rgb = mean.layer, .shape = {mean.layer.width, mean.layer.height}};
    while (std::max(map.shape.width, map.shape.height) > kMeanSide) map.shape = halved(map.shape);
    Sources sources(job, map);
    const TextureSampler sampler = sources.sampler(map.rgb);
    DVec3 sum(0);
    for_each_texel(map.shape, 0, map.shape.height, [&](const Vec2& place) { sum += sampler(place); });
    const Vec3 value(sum / static_cast<double>(map.shape.pixel_count()));
    return [&mean, value, reports = sources.take_reports()]() mutable {
        for (Finish& report : reports) report();
        for (const std::span<float> factor : mean.factors) multiply(factor, value);
    };
}

// Only the pixels tell how bright an emission map or its mean is, and whether a mask cuts anything.
void settle_slots(Plan& plan) {
    ir::Scene& scene = plan.job.scene;
    for (std::size_t i = 0; i < scene.materials.size(); ++i) {
        Material& material = scene.materials[i];
        const Index map = material.emission.texture;
        const TextureNode reader = map == kNone ? TextureNode{} : scene.textures[map];
        admit_emission(plan, material, largest(max(reader.scale, 0.0F) + reader.bias));
        BudgetSlot& slot = plan.report.slots[i];
        if (!emits(material)) slot.kind = SlotKind::Surface;
        slot.alpha_masked = material.alpha_mode == AlphaMode::Mask;
    }
}

OrderedTask task_reading(const CookJob& job, const std::vector<Index>& images, std::uint64_t result_bytes,
                         std::function<Finish()> run) {
    OrderedTask task{result_bytes, result_bytes, std::move(run)};
    for (const Index image : images) {
        task.work += job.images[image].shape.bytes();
        task.memory += decoding_memory(job, image);
    }
    return task;
}

}  // namespace

void bake_maps(Plan& plan) {
    CookJob& job = plan.job;
    std::vector<OrderedTask> tasks;
    for (Index i = 0; i < plan.maps.size(); ++i) {
        const Map& map = plan.maps[i];
        if (map.sky != kNone) continue;
        const std::vector<Index> images = images_of({&map.rgb, &map.blue, &map.alpha});
        const bool may_pass_one = map.rgb.baked.size() > 1 || std::ranges::any_of(images, [&](Index image) {
                                      return job.images[image].shape.format.is_float();
                                  });
        tasks.push_back(
            task_reading(job, images, map.shape.bytes(), [=, &plan] { return bake_map(plan, i, may_pass_one); }));
    }
    for (const Mean& mean : plan.means) {
        tasks.push_back(task_reading(job, images_of({&mean.layer}), 0, [&] { return take_mean(job, mean); }));
    }
    if (job.writer != nullptr) run_tasks(job, "baking textures", std::move(tasks));
    settle_slots(plan);
}

}  // namespace ludus::budget
