// The random walk through a coat that a CoatTable sums up. The model is that of pbrt-v4's LayeredBxDF, after Guo et
// al., "Position-Free Monte Carlo Simulation for Arbitrary Layered BSDFs", 2018.

#include "ludus/transport/bsdf/coated.h"
#include "ludus/transport/sampler.h"
#include "stages.h"

namespace ludus::transport {
namespace {

// Every angle uses the same stratified numbers, so their errors are shared and cancel in the table's shape.
constexpr std::uint32_t kWalks = 2048;
constexpr std::uint32_t kDescents = 512;
constexpr float kFaintest = 1e-4F;

/// Both outcomes of meeting the coat's top, with the share of the light that each takes. The walk follows the one that
/// stays in the layer and counts the other, which leaves less noise than choosing between them.
struct Split {
    Vec3 reflected;
    Vec3 refracted;
    float reflected_share = 0;
    float refracted_share = 0;
    bool total = false;  ///< Whether the reflection is total.
};

Split split_at(const Microfacets& facets, float eta, const Vec3& out, const Vec2& u) {
    const Vec3 facet = facets.sample(out, u);
    const float fresnel = fresnel_dielectric(saturate(dot(out, facet)), eta);
    Split split{reflect_about(out, facet), refract_through(out, facet, eta), 0, 0, fresnel == 1};
    if (split.reflected.z > 0) split.reflected_share = fresnel * facets.unshadowed(out, split.reflected);
    if (split.refracted.z < 0) split.refracted_share = (1 - fresnel) * facets.unshadowed(out, split.refracted);
    return split;
}

/// The mean outcome of the walks from one direction.
struct Tally {
    CoatResponse response;
    std::array<Vec3, CoatTable::kOrders> diffused{};
    float reached_base = 0;
    float glossy_once = 0;   ///< What leaves after one bounce on a glossy base,
    float glossy_twice = 0;  ///< and after two, if the first already sent it within the cone that can leave.
};

class Walk {
public:
    /// It is one of `count`.
    Walk(const CoatLayers& layers, std::uint32_t index, std::uint32_t count, Tally& tally)
        : layers_(layers),
          top_(layers.ior == 1 ? Vec2(0) : layers.top_roughness * layers.top_roughness),
          base_(layers.base_roughness * layers.base_roughness),
          sampler_(0, index),
          tally_(tally),
          share_(1 / static_cast<float>(count)),
          glossy_(layers.glossy_base) {}

    void run(float cosine) {
        const auto u = sampler_.next<4>();
        const Split entry = split_at(top_, layers_.ior, direction_at(cosine, u[2]), {u[0], u[1]});
        tally_.response.reflected += entry.reflected_share * share_;
        tally_.response.entered += entry.refracted_share * share_;
        travel_ = entry.refracted;
        weight_ = Vec3(entry.refracted_share);
        height_ = layers_.thickness;
        for (std::uint32_t depth = 0; depth < layers_.max_depth && max_of(weight_) > kFaintest; ++depth) step();
    }

private:
    void step() {
        const auto u = sampler_.next<4>();
        const float end = travel_.z > 0 ? layers_.thickness : 0;
        const float distance = std::abs((end - height_) / travel_.z);
        if (max_of(layers_.albedo) == 0) {
            weight_ *= std::exp(-distance);
        } else if (const float flight = -std::log(1 - u[2]); flight < distance) {
            height_ += flight * travel_.z;
            travel_ = sample_phase(travel_, layers_.asymmetry, {u[0], u[1]});
            weight_ *= layers_.albedo;
            glossy_ = false;
            return;
        }
        height_ = end;
        if (travel_.z > 0) {
            meet_top({u[0], u[1]});
        } else {
            meet_base({u[0], u[1]});
        }
    }

    void meet_base(const Vec2& u) {
        if (bounces_ == 0) tally_.reached_base += weight_.x * share_;
        const Vec3 out = -travel_;
        travel_ = layers_.glossy_base ? reflect_about(out, base_.sample(out, u)) : sample_cosine(u);
        if (layers_.glossy_base) weight_ *= travel_.z > 0 ? base_.unshadowed(out, travel_) : 0;
        ++bounces_;
    }

    void meet_top(const Vec2& u) {
        const Split split = split_at(top_, 1 / layers_.ior, flip_side(-travel_), u);
        const Vec3 leaving = weight_ * (split.refracted_share * share_);
        if (!glossy_) tally_.diffused[std::min(bounces_, CoatTable::kOrders - 1)] += leaving;
        if (glossy_ && bounces_ == 1) tally_.glossy_once += leaving.x;
        if (glossy_ && bounces_ == 2) tally_.glossy_twice += leaving.x;
        glossy_ = glossy_ && !split.total;
        travel_ = flip_side(split.reflected);
        weight_ *= split.reflected_share;
    }

    const CoatLayers& layers_;
    Microfacets top_;
    Microfacets base_;
    Sampler sampler_;
    Tally& tally_;
    float share_;
    Vec3 travel_{0};
    Vec3 weight_{0};
    float height_ = 0;
    std::uint32_t bounces_ = 0;
    bool glossy_;
};

Tally tally_walks(const CoatLayers& layers, float cosine, std::uint32_t count) {
    Tally tally;
    for (std::uint32_t index = 0; index < count; ++index) Walk(layers, index, count, tally).run(cosine);
    return tally;
}

/// Under a clear coat, what follows the first bounce on a diffuse base is the same from every angle. So only the
/// descent is walked, and the rest is taken from `whole`.
Tally tally_descents(CoatLayers layers, float cosine, const Tally& whole) {
    layers.max_depth = 1;
    Tally tally = tally_walks(layers, cosine, kDescents);
    tally.diffused = whole.diffused;
    for (Vec3& order : tally.diffused) order *= tally.reached_base / (whole.reached_base + 1e-20F);
    return tally;
}

using ByCosine = std::array<float, CoatTable::kCosineSteps + 1>;

float cosine_of(std::size_t entry) {
    constexpr float kGrazing = 0.005F;
    return std::max(static_cast<float>(entry) / CoatTable::kCosineSteps, kGrazing);
}

/// The albedo of the lobe that CoatedConductorBsdf gives the first bounce on a white metal.
float glossy_albedo(const CoatLayers& layers, const CoatTable& table, float cosine) {
    constexpr std::uint32_t kSamples = 256;
    const Microfacets top(layers.top_roughness * layers.top_roughness);
    const ConductorBsdf metal{Microfacets(layers.base_roughness * layers.base_roughness),
                              ComplexIor::from_reflectance(Vec3(1))};
    const CoatedConductorBsdf whole(table, top, layers.ior, layers.thickness, metal);
    const CoatedBsdf coat{&table, top, layers.ior, Vec3(0)};
    float sum = 0;
    for (std::uint32_t i = 0; i < kSamples; ++i) {
        const auto u = Sampler(0, i).next<4>();
        const Vec3 out = direction_at(cosine, u[3]);
        const BsdfSample sample = whole.sample(out, u[2], {u[0], u[1]});
        if (is_positive_finite(sample.pdf)) sum += sample.weight.x - coat.evaluate(out, sample.in).value.x / sample.pdf;
    }
    return sum / kSamples;
}

/// A rough coat turns back more of the metal's reflection than the closed form knows of. So what it lets in is scaled,
/// alike for both directions, until that lobe holds what the walks found.
void fit_glossy_lobe(const CoatLayers& layers, const ByCosine& walked, CoatTable& table) {
    constexpr int kRounds = 3;
    for (int round = 0; round < kRounds; ++round) {
        const CoatTable bare{.by_cosine = table.by_cosine};
        for (std::size_t i = 0; i < walked.size(); ++i) {
            const float modelled = glossy_albedo(layers, bare, cosine_of(i));
            if (modelled > kFaintest) table.by_cosine[i].entered *= std::sqrt(std::min(walked[i] / modelled, 2.0F));
        }
    }
}

}  // namespace

CoatTable tabulate_coat(const CoatLayers& layers) {
    constexpr float kStep = 1.0F / CoatTable::kCosineSteps;
    const bool forgets = !layers.glossy_base && max_of(layers.albedo) == 0;
    const Tally overhead = forgets ? tally_walks(layers, 1, kWalks) : Tally{};
    CoatTable table;
    ByCosine glossy{};
    float mean_diffused = 0;
    float turned_back = 0;
    for (std::uint32_t i = 0; i <= CoatTable::kCosineSteps; ++i) {
        const float cosine = static_cast<float>(i) * kStep;
        const float from = cosine_of(i);
        Tally tally = forgets ? tally_descents(layers, from, overhead) : tally_walks(layers, from, kWalks);

        // The integral of 2·cos times this entry's share of the linear interpolation.
        float weight = 2 * cosine * kStep;
        if (i == 0) weight = kStep * kStep / 3;
        if (i == CoatTable::kCosineSteps) weight = kStep - kStep * kStep / 3;
        for (std::uint32_t order = 0; order < CoatTable::kOrders; ++order) {
            tally.response.diffused += mean_of(tally.diffused[order]);
            table.by_order[order] += tally.diffused[order] * weight;
            if (max_of(tally.diffused[order]) > 0) table.order_count = std::max(table.order_count, order + 1);
        }
        mean_diffused += tally.response.diffused * weight;
        turned_back += tally.glossy_once * tally.response.reflected * weight;
        table.echo += tally.glossy_twice * weight;
        table.by_cosine[i] = tally.response;
        glossy[i] = tally.glossy_once;
    }
    for (CoatResponse& response : table.by_cosine) response.diffused /= mean_diffused + 1e-20F;
    table.echo = std::min(1.0F, table.echo / (turned_back + 1e-20F));
    // Under a coat that is smooth, or nearly, the closed form is exact.
    constexpr float kNearlySmooth = 0.1F;
    if (layers.glossy_base && std::max(layers.top_roughness.x, layers.top_roughness.y) > kNearlySmooth)
        fit_glossy_lobe(layers, glossy, table);
    return table;
}

}  // namespace ludus::transport
