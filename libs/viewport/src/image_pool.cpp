#include "image_pool.h"

#include <algorithm>
#include <array>

namespace ludus::viewport {
namespace {

/// By SampleType, then by channels.
constexpr std::array<std::array<GLenum, 4>, 4> kFormats{{{GL_R8, GL_RG8, GL_RGBA8, GL_RGBA8},
                                                         {GL_R16, GL_RG16, GL_RGBA16, GL_RGBA16},
                                                         {GL_R16F, GL_RG16F, GL_RGBA16F, GL_RGBA16F},
                                                         {GL_R32F, GL_RG32F, GL_RGBA32F, GL_RGBA32F}}};
constexpr std::array<GLenum, 4> kSampleTypes{GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_HALF_FLOAT, GL_FLOAT};
constexpr std::array<GLenum, 4> kLayouts{GL_RED, GL_RG, GL_RGB, GL_RGBA};
/// By Wrap.
constexpr std::array<GLint, 4> kWraps{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT, GL_CLAMP_TO_BORDER};
/// The widest texture that every OpenGL 4.5 driver takes.
constexpr std::uint32_t kWidestTexture = 16384;

/// Every `step`th pixel of every `step`th row.
Bytes decimate(ByteSpan pixels, glm::uvec2 size, std::size_t pixel_bytes, std::size_t step) {
    Bytes kept;
    for (std::size_t y = 0; y < size.y; y += step) {
        for (std::size_t x = 0; x < size.x; x += step) {
            const ByteSpan pixel = pixels.subspan((y * size.x + x) * pixel_bytes, pixel_bytes);
            kept.insert(kept.end(), pixel.begin(), pixel.end());
        }
    }
    return kept;
}

gl::Texture upload(ByteSpan pixels, glm::uvec2 size, PixelFormat format, bool srgb) {
    const std::uint32_t step = (std::max(size.x, size.y) - 1) / kWidestTexture + 1;
    const Bytes fitted = step > 1 ? decimate(pixels, size, format.pixel_bytes(), step) : Bytes();
    size = (size - 1U) / step + 1U;
    const std::size_t type = std::to_underlying(format.type);
    const std::size_t layout = format.channels - 1U;
    gl::Texture texture =
        gl::make_texture(srgb ? GL_SRGB8_ALPHA8 : kFormats[type][layout], size, gl::full_mip_count(size));
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTextureSubImage2D(*texture, 0, 0, 0, static_cast<GLsizei>(size.x), static_cast<GLsizei>(size.y), kLayouts[layout],
                        kSampleTypes[type], step > 1 ? fitted.data() : pixels.data());
    glGenerateTextureMipmap(*texture);
    if (format.channels < 3) {
        const std::array<GLint, 4> grey{GL_RED, GL_RED, GL_RED, format.has_alpha() ? GL_GREEN : GL_ONE};
        glTextureParameteriv(*texture, GL_TEXTURE_SWIZZLE_RGBA, grey.data());
    }
    return texture;
}

}  // namespace

ImagePool::ImagePool() {
    // A software rasteriser takes many times as long over an anisotropic sample.
    const bool software =
        std::string_view(reinterpret_cast<const char*>(glGetString(GL_RENDERER))).contains("llvmpipe");
    if (!software && epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic")) anisotropy_ = 8;
}

BoundImage ImagePool::use(const SceneSource& source, const TextureNode& node) {
    const ImageInfo& image = source.tables.images[node.image];
    const Encoding encoding = image.format.is_float() ? Encoding::Linear : node.encoding;
    const bool srgb =
        encoding == Encoding::Srgb && image.format.type == SampleType::U8 && node.channel != Channel::Alpha;
    const auto [key, pixels] = source.pixels(node.image);
    Entry& entry = textures_[{key, srgb}];
    if (*entry.texture == 0) {
        const ImageLevel& level = source.tables.image_levels[image.first_level];
        entry.texture = upload(pixels, {level.width, level.height}, image.format, srgb);
        uploaded_bytes_ += pixels.size();
    }
    entry.used = true;
    return {*entry.texture, sampler_for(node), srgb ? Encoding::Linear : encoding};
}

GLuint ImagePool::sampler_for(const TextureNode& node) {
    gl::Sampler& sampler = samplers_[{node.filter, node.wrap_u, node.wrap_v}];
    if (*sampler != 0) return *sampler;
    GLuint name = 0;
    glCreateSamplers(1, &name);
    sampler = gl::Sampler(name);
    const bool nearest = node.filter == Filter::Nearest;
    glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER, nearest ? GL_NEAREST_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_LINEAR);
    glSamplerParameteri(name, GL_TEXTURE_MAG_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
    glSamplerParameteri(name, GL_TEXTURE_WRAP_S, kWraps[std::to_underlying(node.wrap_u)]);
    glSamplerParameteri(name, GL_TEXTURE_WRAP_T, kWraps[std::to_underlying(node.wrap_v)]);
    if (anisotropy_ > 1 && !nearest) glSamplerParameterf(name, GL_TEXTURE_MAX_ANISOTROPY_EXT, anisotropy_);
    return name;
}

void ImagePool::sweep() {
    std::erase_if(textures_, [](const auto& entry) { return !entry.second.used; });
    for (auto& [key, entry] : textures_) entry.used = false;
}

}  // namespace ludus::viewport
