// Which coat tables a scene needs. Materials that differ only in colour share them.

#include <algorithm>

#include "ludus/core/parallel.h"
#include "ludus/transport/material.h"
#include "stages.h"

namespace ludus::transport {
namespace {

std::vector<Vec2> roughness_levels(const ScalarInput& u, const ScalarInput& v) {
    // The outcome changes slowly with roughness, and rounding lets nearly equal materials share a table.
    constexpr float kSteps = 128;
    if (!varies(u, v)) return {round(Vec2(u.factor, v.factor) * kSteps) / kSteps};
    std::vector<Vec2> levels(kCoatRoughnessLevels);
    for (std::size_t i = 0; i < levels.size(); ++i)
        levels[i] = Vec2(static_cast<float>(i) / (kCoatRoughnessLevels - 1));
    return levels;
}

/// In the order in which coat_table_at() counts them.
std::vector<CoatLayers> layers_of(const Material& material) {
    constexpr std::uint32_t kDeepest = 128;
    const Coat& coat = material.coat;
    const bool glossy = material.model == MaterialModel::CoatedConductor;
    std::vector<CoatLayers> layers;
    for (const Vec2& top : roughness_levels(coat.roughness, coat.roughness_v)) {
        for (const Vec2& base :
             glossy ? roughness_levels(material.roughness, material.roughness_v) : std::vector{Vec2(0)}) {
            layers.push_back({top, base, glossy, coat.ior, coat.thickness, saturate(coat.albedo), coat.asymmetry,
                              std::min(coat.max_depth, kDeepest)});
        }
    }
    return layers;
}

}  // namespace

std::vector<CoatTable> tabulate_coats(std::span<MaterialData> materials) {
    std::vector<CoatLayers> wanted;
    for (MaterialData& material : materials) {
        const MaterialModel model = material.source.model;
        if (model != MaterialModel::CoatedDiffuse && model != MaterialModel::CoatedConductor) continue;
        const std::vector<CoatLayers> layers = layers_of(material.source);
        const auto found = std::ranges::search(wanted, layers);
        material.first_coat_table = static_cast<Index>(found.begin() - wanted.begin());
        if (found.empty()) wanted.insert(wanted.end(), layers.begin(), layers.end());
    }
    std::vector<CoatTable> tables(wanted.size());
    parallel_for(tables.size(), [&](std::size_t i) { tables[i] = tabulate_coat(wanted[i]); });
    return tables;
}

}  // namespace ludus::transport
