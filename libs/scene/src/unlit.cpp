#include "ludus/scene/unlit.h"

#include <algorithm>

namespace ludus {
namespace {

float max_of(const Vec3& color) { return std::max({color.r, color.g, color.b}); }

}  // namespace

bool is_unlit(const SceneTables& tables) {
    const auto lights_scene = [&](const Part& part) {
        const Material& material = tables.materials[part.material];
        const float brightest = max_of(material.emission.factor);
        const bool only_glows = material.model == MaterialModel::MetallicRoughness &&
                                material.emission.texture != kNone &&
                                (brightest <= 1 || tables.info.camera_is_framed != 0);
        return brightest > 0 && !only_glows;
    };
    return std::ranges::none_of(tables.lights, [](const Light& light) { return max_of(light.intensity) > 0; }) &&
           std::ranges::none_of(tables.media, [](const Medium& medium) { return max_of(medium.emission) > 0; }) &&
           std::ranges::none_of(tables.parts, lights_scene);
}

}  // namespace ludus
