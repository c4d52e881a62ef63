// A slot has up to three maps: base colour with coverage, a surface map, and emission. Slots whose maps would hold the
// same texels share them. While the count allows, base textures come first, then emission, then surface maps.

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include <fmt/format.h>

#include "budget/layers.h"
#include "budget/stages.h"

namespace ludus::budget {
namespace {

constexpr PixelFormat kRgba8{SampleType::U8, 4};
constexpr std::uint32_t kSwatchSide = 4;

std::string content_key(const Map& map) {
    return static_cast<char>(map.kind) + content_key(map.rgb) + content_key(map.blue) + content_key(map.alpha);
}

bool is_empty(const Map& map) { return map.rgb.empty() && map.blue.empty() && map.alpha.empty(); }

// The colour or the normal map gives the size. Where it has no image, the largest of the layers does.
ImageShape shape_of(const Map& map) {
    if (is_empty(map)) return {kSwatchSide, kSwatchSide, kRgba8};
    if (!images_of({&map.rgb}).empty()) return {map.rgb.width, map.rgb.height, kRgba8};
    return {std::max({map.rgb.width, map.blue.width, map.alpha.width}),
            std::max({map.rgb.height, map.blue.height, map.alpha.height}), kRgba8};
}

/// The roughnesses along and across the tangent of the layer that a model shows most.
std::array<ScalarInput*, 2> main_roughness(Material& material) {
    if (material.model == MaterialModel::CoatedDiffuse) return {&material.coat.roughness, &material.coat.roughness_v};
    return {&material.roughness, &material.roughness_v};
}

class Maps {
public:
    explicit Maps(Plan& plan)
        : plan_(plan),
          scene_(plan.job.scene),
          slots_(plan.report.slots),
          first_new_texture_(static_cast<Index>(scene_.textures.size())),
          by_area_(slots_.size()) {
        std::ranges::iota(by_area_, Index{0});
        std::ranges::stable_sort(by_area_, std::greater(), [&](Index slot) { return slots_[slot].area; });
    }

    void place_base_textures() {
        std::vector<Map> bases;
        std::unordered_set<std::string> distinct;
        for (const Material& material : scene_.materials) {
            bases.push_back({.rgb = layer_of(plan_, material, material.base_color.texture),
                             .alpha = layer_of(plan_, material, material.opacity.texture)});
            distinct.insert(content_key(bases.back()));
        }
        // A cut-out that lost its mask would be a slab, which is worse than a lost pattern.
        std::vector<Index> order = by_area_;
        std::ranges::stable_partition(order, [&](Index slot) { return !bases[slot].alpha.empty(); });
        const bool is_crowded = distinct.size() > plan_.limits().textures;
        if (is_crowded) place({});
        for (const Index slot : order) place_base(slot, bases[slot]);
    }

    void place_emission_maps() {
        for (const Index slot : by_area_) {
            Material& material = scene_.materials[slot];
            const Map map{.rgb = layer_of(plan_, material, material.emission.texture)};
            if (is_empty(map)) continue;
            const Index place_found = slots_[slot].emission_texture = place(map);
            if (place_found != kNone) {
                material.emission.texture = read_layer(scene_, map.rgb, place_found, Channel::Rgb, Encoding::Srgb);
            } else {
                average(code::kEmissionApproximated, material, "emission", material.emission);
            }
        }
    }

    void place_surface_maps() {
        for (const Index slot : by_area_) place_surface(slot);
    }

    void average_the_rest() {
        for (Material& material : scene_.materials) {
            for_each_input(material, [&](std::string_view name, auto& input) {
                if (input.texture < first_new_texture_) average(code::kTextureDropped, material, name, input);
            });
        }
    }

    void place_skies() {
        std::unordered_map<Index, Index> map_of_image;
        for (Light& light : scene_.lights) {
            if (light.image == kNone) continue;
            const auto [found, is_new] = map_of_image.try_emplace(light.image, static_cast<Index>(plan_.maps.size()));
            const ImageShape& shape = plan_.job.images[light.image].shape;
            if (is_new) {
                plan_.maps.push_back({.kind = TextureKind::Environment,
                                      .sky = light.image,
                                      .name = distinct_name(scene_.images[light.image].name),
                                      .unhalved = shape,
                                      .shape = shape});
            }
            light.image = found->second;
        }
    }

private:
    void place_base(Index slot, const Map& map) {
        Material& material = scene_.materials[slot];
        Index found = place(map);
        if (found != kNone) {
            material.base_color.texture = read_layer(scene_, map.rgb, found, Channel::Rgb, Encoding::Srgb);
            material.opacity.texture = read_layer(scene_, map.alpha, found, Channel::Alpha, Encoding::Linear);
        } else {
            average(code::kTextureApproximated, material, "base colour", material.base_color);
            if (!map.alpha.empty()) {
                plan_.warn(code::kAlphaApproximated, material, "found no texture for its mask, and became opaque");
                make_opaque(material);
            }
            found = place({});
        }
        // The colour stays exact, as the factor over white texels.
        if (material.base_color.texture == kNone && found != kNone) {
            material.base_color.texture =
                scene_.add_texture({.op = TextureOp::Image, .encoding = Encoding::Srgb, .image = found});
        }
        slots_[slot].base_texture = found;
    }

    void place_surface(Index slot) {
        Material& material = scene_.materials[slot];
        const auto [roughness, across] = main_roughness(material);
        const bool is_isotropic = std::ranges::equal(expression_of(scene_.textures, roughness->texture),
                                                     expression_of(scene_.textures, across->texture));
        const Map map{.kind = TextureKind::Surface,
                      .rgb = layer_of(plan_, material, material.normal_map.texture, /*holds_normals=*/true),
                      .blue = layer_of(plan_, material, roughness->texture),
                      .alpha = layer_of(plan_, material, material.metallic.texture)};
        if (is_empty(map)) return;
        const Index found = slots_[slot].surface_texture = place(map);
        if (found != kNone) {
            material.normal_map.texture = read_normals(scene_, map.rgb, found);
            roughness->texture = read_layer(scene_, map.blue, found, Channel::Blue, Encoding::Linear);
            material.metallic.texture = read_layer(scene_, map.alpha, found, Channel::Alpha, Encoding::Linear);
            if (is_isotropic) across->texture = roughness->texture;
            return;
        }
        if (std::exchange(material.normal_map, {}).texture != kNone) {
            plan_.warn(code::kNormalMapDropped, material, "found no texture for its normal map, which is left out");
        }
        if (is_isotropic && !map.blue.empty()) take_mean(map.blue, *across);
        average(code::kTextureApproximated, material, "roughness", *roughness);
        average(code::kTextureApproximated, material, "metallic", material.metallic);
    }

    /// The map's index, or kNone if it is new and the count is used up.
    Index place(Map map) {
        const std::string key = content_key(map);
        if (const auto found = map_of_content_.find(key); found != map_of_content_.end()) return found->second;
        if (plan_.maps.size() >= plan_.limits().textures) return kNone;
        std::string name;
        for (const Index image : images_of({&map.rgb, &map.blue, &map.alpha})) {
            name += (name.empty() ? "" : " + ") + scene_.images[image].name;
        }
        if (name.empty()) name = is_empty(map) ? "white swatch" : "pattern";
        map.name = distinct_name(name);
        map.shape = map.unhalved = shape_of(map);
        plan_.admit(&Budget::textures, plan_.maps.size() + 1, "textures");
        return map_of_content_[key] = ir::append(plan_.maps, std::move(map));
    }

    std::string distinct_name(const std::string& name) {
        const unsigned uses = ++name_uses_[name];
        return uses == 1 ? name : fmt::format("{} ({})", name, uses);
    }

    template <class Input>
    void average(Code code, const Material& material, std::string_view name, Input& input) {
        if (input.texture == kNone) return;
        plan_.warn(code, material, fmt::format("has no map for its {} texture, whose mean stands in", name));
        take_mean(layer_of(plan_, material, input.texture), input);
    }

    template <class Input>
    void take_mean(Layer layer, Input& input) {
        if (layer.baked.size() == 1) {
            layer.baked[0].scale *= layer.reader.scale;
            layer.baked[0].bias += layer.reader.bias;
        }
        const auto [found, is_new] = mean_of_content_.try_emplace(content_key(layer), plan_.means.size());
        if (is_new) plan_.means.push_back({std::move(layer)});
        plan_.means[found->second].factors.push_back(channels_of(input.factor));
        input.texture = kNone;
    }

    Plan& plan_;
    ir::Scene& scene_;
    std::vector<BudgetSlot>& slots_;
    Index first_new_texture_;  ///< Textures before it read the source's images, and those from it on read maps.
    std::vector<Index> by_area_;
    std::unordered_map<std::string, Index> map_of_content_;
    std::unordered_map<std::string, std::size_t> mean_of_content_;
    std::unordered_map<std::string, unsigned> name_uses_;
};

}  // namespace

void plan_maps(Plan& plan) {
    Maps maps(plan);
    maps.place_base_textures();
    maps.place_emission_maps();
    maps.place_surface_maps();
    maps.average_the_rest();
    maps.place_skies();
}

}  // namespace ludus::budget
