#include "gltf/textures.h"

#include <cmath>

#include "gltf/uri.h"

namespace ludus::gltf {
namespace {

// OpenGL's numbers.
constexpr std::uint64_t kNearest = 9728;
constexpr std::uint64_t kClampToEdge = 33071;
constexpr std::uint64_t kMirroredRepeat = 33648;

Wrap wrap_of(JsonValue sampler, std::string_view axis) {
    const std::uint64_t mode = integer_or(sampler, axis, 0);
    if (mode == kClampToEdge) return Wrap::Clamp;
    return mode == kMirroredRepeat ? Wrap::Mirror : Wrap::Repeat;
}

/// Turns as Khronos's TextureTransformTest and viewers do; the sample code of the extension turns the other way.
UvTransform uv_transform_of(JsonValue transform) {
    const Vec2 scale = vector_or(transform, "scale", Vec2(1));
    const float angle = real_or(transform, "rotation", 0);
    return {scale.x * Vec2(std::cos(angle), 0 - std::sin(angle)), scale.y * Vec2(std::sin(angle), std::cos(angle)),
            vector_or(transform, "offset", Vec2(0))};
}

}  // namespace

Index Textures::image(Index index) {
    if (images_[index] != kNone) return images_[index];
    const ImportJob& job = document_.job;
    const JsonValue description = document_.images[index];
    const Index view = document_.buffer_views.index(description, "bufferView");
    const std::string_view uri = view == kNone ? description.at("uri").string() : std::string_view();
    if (view == kNone && !is_data_uri(uri)) {
        return images_[index] = job.image(path_of_uri(uri, job.files), *document_.file, document_.origin);
    }
    ir::Image embedded{.name = document_.file->name() + "#" + document_.images.label(index),
                       .origin = document_.origin};
    document_.or_warn(code::kTextureUnreadable, "a plain value stands for the image", [&] {
        embedded.file = view == kNone ? decode_data_uri(uri, embedded.name, document_.origin)
                                      : buffers_.range(document_.buffer_views[view], embedded.name);
    });
    return images_[index] = job.scene.add_image(std::move(embedded));
}

/// Prefers an image that can be decoded. One that cannot is still named, so that the report tells of it.
Index Textures::image_of(JsonValue texture) {
    for (const OptionalJson& owner :
         {extension(texture, "EXT_texture_webp"), OptionalJson(texture), extension(texture, "KHR_texture_basisu"),
          extension(texture, "EXT_texture_avif"), extension(texture, "MSFT_texture_dds")}) {
        const Index source = document_.images.index(owner, "source");
        if (source != kNone) return image(source);
    }
    texture.refuse("names no image");
}

Index Textures::add(const OptionalJson& owner, std::string_view name, TextureNode node) {
    const OptionalJson info = member(owner, name);
    Index result = kNone;
    document_.or_warn(code::kTextureDropped, "the texture is left out", [&] {
        const Index index = document_.textures.index(info, "index");
        if (index == kNone) return;
        const JsonValue texture = document_.textures[index];
        if (const Index sampler = document_.samplers.index(texture, "sampler"); sampler != kNone) {
            const JsonValue modes = document_.samplers[sampler];
            node.wrap_u = wrap_of(modes, "wrapS");
            node.wrap_v = wrap_of(modes, "wrapT");
            if (integer_or(modes, "magFilter", 0) == kNearest) node.filter = Filter::Nearest;
        }
        const OptionalJson transform = extension(info, "KHR_texture_transform");
        if (transform) node.uv_transform = uv_transform_of(*transform);
        for (const OptionalJson& set : {member(info, "texCoord"), member(transform, "texCoord")}) {
            if (set) node.uv_set = static_cast<std::uint8_t>(set->integer(0, UINT8_MAX));
        }
        node.op = TextureOp::Image;
        node.image = image_of(texture);
        result = document_.job.scene.add_texture(node);
    });
    return result;
}

}  // namespace ludus::gltf
