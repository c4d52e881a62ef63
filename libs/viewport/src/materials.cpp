// A material is a header and up to kMostLayers layers, which are the leaves of its mixes. A layer is three words of
// settings, the factor of each Input, and steps of five words that multiply those by their texture expressions.

#include "materials.h"

#include <algorithm>
#include <span>

namespace ludus::viewport {
namespace {

constexpr std::size_t kBlockWords = 1024;  // The 16 KiB that every driver allows a uniform block.
constexpr std::size_t kAlignmentWords = 16;
constexpr std::size_t kMostLayers = 4;
constexpr std::size_t kStepWords = 5;
constexpr std::size_t kSettingWords = 3;
/// The step that multiplies an input by the top of the stack. It follows the TextureOps.
constexpr float kStore = 6;

enum class Input : std::uint8_t {
    Weight,
    BaseColor,
    Transmittance,
    Metallic,
    Roughness,
    Opacity,
    Emission,
    Normal,
    Occlusion,
    Eta,
    K,
    Coat,
    CoatRoughness,
    Specular,
    SpecularColor,
    Transmission,
    Sheen,
    Height,
    Count
};
constexpr std::size_t kLayerWords = kSettingWords + std::to_underlying(Input::Count);

template <class Enum>
float number(Enum value) {
    return static_cast<float>(std::to_underlying(value));
}

/// One turn on the way down a tree of mixes.
struct Share {
    ScalarInput amount;
    bool second;
};

struct Layer {
    const Material* material;
    std::vector<Share> shares;
};

/// Mixes are opened while there is room. One that is left stands for its larger share.
std::vector<Layer> layers_of(const SceneTables& tables, const Material& material) {
    std::vector<Layer> layers{{&material, {}}};
    for (std::size_t i = 0; i < layers.size();) {
        const MaterialMix& mix = layers[i].material->mix;
        if (layers[i].material->model != MaterialModel::Mix) {
            ++i;
        } else if (layers.size() == kMostLayers) {
            layers[i].material = &tables.materials[mix.amount.factor > 0.5F ? mix.second : mix.first];
        } else {
            Layer second{&tables.materials[mix.second], layers[i].shares};
            second.shares.push_back({mix.amount, true});
            layers[i].material = &tables.materials[mix.first];
            layers[i].shares.push_back({mix.amount, false});
            layers.push_back(std::move(second));
        }
    }
    return layers;
}

Coverage coverage_of(const Material& material, std::span<const Layer> layers) {
    if (material.model == MaterialModel::Interface) return Coverage::None;
    const auto transmits = [](const Layer& layer) {
        const MaterialModel model = layer.material->model;
        return model == MaterialModel::Dielectric || model == MaterialModel::ThinDielectric ||
               (model == MaterialModel::MetallicRoughness && layer.material->gltf.transmission.factor > 0);
    };
    if (std::ranges::any_of(layers, transmits)) return Coverage::Glass;
    if (material.alpha_mode == AlphaMode::Opaque) return Coverage::Opaque;
    return material.alpha_mode == AlphaMode::Mask ? Coverage::Masked : Coverage::Blended;
}

class Compiler {
public:
    Compiler(const SceneSource& source, ImagePool& images, std::vector<Vec4>& words)
        : source_(source), images_(images), words_(words), result_{.first_word = words.size()} {}

    CompiledMaterial compile(const Material& material) {
        const std::vector<Layer> layers = layers_of(source_.tables, material);
        words_.emplace_back(layers.size(), number(material.alpha_mode), material.alpha_cutoff,
                            material.emits_both_sides);
        for (const Layer& layer : layers) add_layer(layer, material);
        result_.coverage = coverage_of(material, layers);
        result_.culled = material.double_sided == 0 && result_.coverage != Coverage::Glass;
        if (result_.coverage == Coverage::Masked || result_.coverage == Coverage::Blended) {
            const Digest digest = hash_block(bytes_of(std::span(words_).subspan(result_.first_word)));
            result_.cutout = static_cast<std::uint32_t>(digest.low);
        }
        return result_;
    }

private:
    /// Opacity and emission are those of `whole`, the mix that the layer is of.
    void add_layer(const Layer& layer, const Material& whole) {
        const Material& m = *layer.material;
        const bool has_normal_map = m.normal_map.texture != kNone;
        const bool has_bump = !has_normal_map && m.bump.texture != kNone;
        layer_ = words_.size();
        words_.emplace_back(number(m.model), m.ior, m.coat.ior, 0);
        words_.emplace_back(m.project.weights, m.conductor.from_base_color);
        words_.emplace_back(m.project.powers, has_normal_map ? m.normal_map.scale : 0);
        words_.resize(layer_ + kLayerWords, Vec4(1));

        for (const auto& [amount, second] : layer.shares) {
            multiply(Input::Weight, amount.texture, Vec3(second ? amount.factor : -amount.factor),
                     Vec3(second ? 0 : 1));
        }
        set(Input::Opacity, whole.opacity);
        set(Input::BaseColor, m.base_color);
        set(Input::Normal, ColorInput{Vec3(1), m.normal_map.texture});
        set(Input::Emission, whole.emission);
        set(Input::Metallic, m.metallic);
        set(Input::Roughness, m.roughness);
        set(Input::Transmittance, m.transmittance);
        set(Input::Occlusion, m.occlusion);
        set(Input::Eta, m.conductor.eta);
        set(Input::K, m.conductor.k);
        set(Input::Coat, m.coat.weight);
        set(Input::CoatRoughness, m.coat.roughness);
        set(Input::Specular, m.gltf.specular);
        set(Input::SpecularColor, m.gltf.specular_color);
        set(Input::Transmission, m.gltf.transmission);
        set(Input::Sheen, m.gltf.sheen_color);
        if (has_bump) add_heights(m.bump);
        words_[layer_].w = static_cast<float>(words_.size() - result_.first_word);
    }

    /// Height holds the height here, at the next pixel and at the one above.
    void add_heights(const ScalarInput& bump) {
        if (!has_room(bump.texture, 3)) return;
        for (int shift = 0; shift < 3; ++shift) {
            Vec3 component(0);
            component[shift] = 1;
            multiply(Input::Height, bump.texture, component * bump.factor, 1.0F - component, shift);
        }
    }

    template <class T>
    void set(Input input, const Textured<T>& value) {
        multiply(input, value.texture, Vec3(value.factor), Vec3(0), 0, std::is_same_v<T, float>);
    }

    [[nodiscard]] bool has_room(Index texture, std::size_t times) const {
        const std::size_t needed = times * (source_.tables.textures[texture].length + 1U) * kStepWords;
        return words_.size() - result_.first_word + needed + kMostLayers * kLayerWords <= kBlockWords;
    }

    /// input *= expression · scale + bias
    void multiply(Input input, Index texture, const Vec3& scale, const Vec3& bias, int shift = 0, bool scalar = true) {
        if (texture == kNone || !has_room(texture, 1)) {
            words_[layer_ + kSettingWords + std::to_underlying(input)] *= Vec4(scale + bias, 1);
            return;
        }
        for (const TextureNode& node : source_.tables.expression(texture)) add_node(node, shift);
        words_.insert(words_.end(),
                      {Vec4(kStore, number(input), scalar, 0), Vec4(scale, 0), Vec4(bias, 0), Vec4(0), Vec4(0)});
    }

    void add_node(TextureNode node, int shift) {
        BoundImage image;
        std::size_t unit = 0;
        if (node.op == TextureOp::Image) {
            image = images_.use(source_, node);
            unit = unit_for(image);
        }
        if (unit == result_.textures.size()) {
            node.op = TextureOp::Constant;
            node.value = node.value * node.scale + node.bias;
        }
        const UvTransform& uv = node.uv_transform;
        words_.insert(words_.end(), {Vec4(number(node.op), unit, number(node.channel), number(image.remaining)),
                                     Vec4(node.op == TextureOp::Constant ? node.value : node.scale, node.exponent),
                                     Vec4(node.bias, 0), Vec4(uv[0].x, uv[1].x, uv[2].x, node.uv_set),
                                     Vec4(uv[0].y, uv[1].y, uv[2].y, shift)});
    }

    /// One past the last if all are taken.
    std::size_t unit_for(const BoundImage& image) {
        std::size_t unit = 0;
        for (; unit < result_.textures.size(); ++unit) {
            if (result_.textures[unit] == 0) {
                result_.textures[unit] = image.texture;
                result_.samplers[unit] = image.sampler;
            }
            if (result_.textures[unit] == image.texture && result_.samplers[unit] == image.sampler) break;
        }
        return unit;
    }

    const SceneSource& source_;
    ImagePool& images_;
    std::vector<Vec4>& words_;
    CompiledMaterial result_;
    std::size_t layer_ = 0;
};

}  // namespace

void Materials::update(const SceneSource& source, ImagePool& images) {
    std::vector<Vec4> words;
    compiled_.clear();
    for (const Material& material : source.tables.materials) {
        compiled_.push_back(Compiler(source, images, words).compile(material));
        words.resize((words.size() + kAlignmentWords - 1) / kAlignmentWords * kAlignmentWords);
    }
    // A whole block is bound from wherever a material starts.
    words.resize(words.size() + kBlockWords);
    gl::fill(words_, bytes_of(words));
}

void Materials::bind(Index material) const {
    const CompiledMaterial& compiled = compiled_[material];
    glBindBufferRange(GL_UNIFORM_BUFFER, gl::kMaterialBlock, *words_,
                      static_cast<GLintptr>(compiled.first_word * sizeof(Vec4)), kBlockWords * sizeof(Vec4));
    glBindTextures(0, gl::kSkyUnit, compiled.textures.data());
    glBindSamplers(0, gl::kSkyUnit, compiled.samplers.data());
}

}  // namespace ludus::viewport
