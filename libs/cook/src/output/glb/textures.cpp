#include "output/glb/textures.h"

#include <cmath>

#include "ludus/core/parallel.h"
#include "ludus/image/encode.h"
#include "output/image_of.h"

namespace ludus::glb {
namespace {

// OpenGL's numbers, by Wrap and by Filter.
constexpr std::array kWrapModes{10497, 33071, 33648, 33071};
constexpr std::array kMagFilters{9729, 9728};
constexpr std::array kMinFilters{9987, 9728};

std::string content_key(const Recipe& recipe) {
    std::string key(1, static_cast<char>(recipe.encoding));
    key += as_text(bytes_of(recipe.color));
    for (const Expression& scalar : recipe.scalars) (key += ';') += as_text(bytes_of(scalar));
    return key;
}

void write_transform(JsonWriter& json, const UvTransform& transform) {
    const Vec2 across = normalize(transform[0]);
    json.member("offset", transform[2]);
    json.member("rotation", std::atan2(0 - across.y, across.x));
    json.member("scale", Vec2(length(transform[0]), dot(transform[1], Vec2(-across.y, across.x))));
}

}  // namespace

Index Textures::image(const Recipe& recipe, const Layout& layout) {
    const Index ready = ready_image(asset_.bundle, recipe);
    const auto [found, is_new] = image_by_content_.try_emplace(
        ready == kNone ? content_key(recipe) : std::to_string(ready), static_cast<Index>(images_.size()));
    if (is_new) images_.push_back({ready, recipe, layout});
    return found->second;
}

Index Textures::sampler(const TextureNode& mapping) {
    if (mapping.wrap_u == Wrap::Black || mapping.wrap_v == Wrap::Black) {
        asset_.warn(code::kTextureApproximated, "glTF has no black border; the texture's edge is extended");
    }
    return asset_.add_once("samplers", [&](JsonWriter& json) {
        json.member("magFilter", kMagFilters.at(std::to_underlying(mapping.filter)));
        json.member("minFilter", kMinFilters.at(std::to_underlying(mapping.filter)));
        json.member("wrapS", kWrapModes.at(std::to_underlying(mapping.wrap_u)));
        json.member("wrapT", kWrapModes.at(std::to_underlying(mapping.wrap_v)));
    });
}

unsigned Textures::write_reference(JsonWriter& json, const Recipe& recipe) {
    const Layout layout = layout_of(asset_.bundle, recipe);
    const TextureNode& mapping = layout.mapping;
    if (!layout.exact) {
        asset_.warn(
            code::kTextureApproximated,
            "a texture with a sheared mapping, or with several, is baked for coordinates from 0 to 1 and repeated");
    }
    json.member("index", asset_.add_once("textures", [&](JsonWriter& texture) {
        texture.member("source", image(recipe, layout));
        texture.member("sampler", sampler(mapping));
    }));
    if (mapping.uv_set != 0) json.member("texCoord", 1);
    if (mapping.uv_transform != UvTransform(1)) {
        json.key("extensions").object([&] {
            asset_.extension(json, "KHR_texture_transform").object([&] {
                write_transform(json, mapping.uv_transform);
            });
        });
    }
    return mapping.uv_set != 0 ? 1 : 0;
}

void Textures::add_images(Progress& progress) {
    const Bundle& bundle = asset_.bundle;
    std::vector<Bytes> files(images_.size());
    progress.begin("writing images", images_.size());
    parallel_for(images_.size(), [&](std::size_t i) {
        const auto& [ready, recipe, layout] = images_[i];
        files[i] = unwrap(encode_png(ready == kNone ? bake(bundle, recipe, layout).view() : image_of(bundle, ready)));
        progress.advance(1);
    });
    for (std::size_t i = 0; i < files.size(); ++i) {
        asset_.add("images", [&](JsonWriter& json) {
            if (images_[i].ready != kNone) asset_.label(json, asset_.tables.images[images_[i].ready].source);
            json.member("mimeType", "image/png");
            json.member("bufferView", asset_.add_view(asset_.keep(std::move(files[i])), 0));
        });
    }
}

}  // namespace ludus::glb
