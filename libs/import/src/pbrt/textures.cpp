#include "pbrt/textures.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "pbrt/procedural.h"
#include "pbrt/transforms.h"
#include "reader.h"
#include "text/numbers.h"

namespace ludus::pbrt {
namespace {

constexpr std::size_t kMaxTextureDepth = 256;
constexpr std::uint64_t kMaxBakedBytes = 2ULL << 30U;

/// pbrt reads an alpha channel only from an RGBA PNG, an EXR or a QOI.
bool pbrt_sees_alpha(const SourcePtr& file) {
    constexpr std::size_t kPngColorType = 25;
    constexpr char kPngRgba = 6;
    std::array<std::byte, kPngColorType + 1> bytes{};
    if (file == nullptr || file->size() < bytes.size()) return false;
    file->read(0, bytes);
    const std::string_view head = as_text(bytes);
    if (head.starts_with("\x89PNG")) return head[kPngColorType] == kPngRgba;
    return head.starts_with("\x76\x2F\x31\x01") || head.starts_with("qoif");
}

Wrap read_wrap(const Statement& texture) {
    const std::string_view wrap = texture.text("wrap", "repeat");
    if (wrap == "repeat") return Wrap::Repeat;
    if (wrap == "black") return Wrap::Black;
    // The two differ only within half a pixel of the edge.
    if (wrap == "clamp" || wrap == "octahedralsphere") return Wrap::Clamp;
    texture.refuse(*texture.find("wrap"), R"("repeat", "clamp", "black" or "octahedralsphere")");
}

/// Unless told otherwise, pbrt decodes every integer image as sRGB, for float textures too.
void read_encoding(const Statement& texture, TextureNode& node) {
    node.encoding = Encoding::Srgb;
    if (const Parameter* const gamma = texture.find("gamma")) {  // pbrt-v3's.
        if (gamma->type == ValueType::Bool) {
            node.encoding = texture.flag("gamma", true) ? Encoding::Srgb : Encoding::Linear;
        } else {
            node.encoding = Encoding::Gamma;
            node.exponent = texture.number("gamma", 1);
        }
    }
    const std::string_view encoding = texture.text("encoding", "sRGB");
    if (encoding == "linear") {
        node.encoding = Encoding::Linear;
    } else if (encoding != "sRGB" && encoding != "srgb") {
        constexpr std::string_view kGamma = "gamma ";
        const char* number = encoding.data() + std::min(kGamma.size(), encoding.size());
        if (!encoding.starts_with(kGamma) || !read_number(number, encoding.data() + encoding.size(), node.exponent) ||
            !std::isnormal(node.exponent)) {
            texture.refuse(*texture.find("encoding"), R"("sRGB", "linear" or "gamma" and a number)");
        }
        node.encoding = Encoding::Gamma;
    }
}

}  // namespace

void Textures::warn(Code code, const Statement& texture, std::string_view what) const {
    job_.log.warn(code, texture.location(), fmt::format("{} {}", texture.title(), what));
}

// Expressions.

Index Textures::projection_of(std::span<const Index> expressions, const Statement& user) const {
    Index common = kNone;
    for (const Index index : expressions) {
        const auto found = projection_by_expression_.find(index);
        if (found == projection_by_expression_.end()) continue;
        if (common == kNone) common = found->second;
        if (projections_[common] != projections_[found->second]) {
            warn(code::kTextureApproximated, user, "has textures with different projections, and all get the first");
        }
    }
    return common;
}

ColorInput Textures::projected(const ColorInput& input, Index projection) {
    if (projection != kNone && input.texture != kNone) projection_by_expression_[input.texture] = projection;
    return input;
}

Index Textures::expression(const ColorInput& input) {
    if (input.texture != kNone && input.factor == Vec3(1)) return input.texture;
    const Index factor = job_.scene.add_texture({.value = input.factor});
    return input.texture == kNone ? factor
                                  : job_.scene.add_texture({.op = TextureOp::Multiply}, {input.texture, factor});
}

ColorInput Textures::apply(const TextureNode& node, std::initializer_list<ColorInput> operands, const Statement& user) {
    std::array<Index, 3> at{};
    std::ranges::transform(operands, at.begin(), [&](const ColorInput& operand) { return expression(operand); });
    const auto add = [&] {
        if (operands.size() == 1) return job_.scene.add_texture(node, {at[0]});
        if (operands.size() == 2) return job_.scene.add_texture(node, {at[0], at[1]});
        return job_.scene.add_texture(node, {at[0], at[1], at[2]});
    };
    const Index result = add();
    if (result == kNone) {
        warn(code::kTextureApproximated, user, "combines more textures than an expression holds, and keeps its first");
        return *operands.begin();
    }
    std::ranges::transform(operands, at.begin(), &ColorInput::texture);
    return projected({Vec3(1), result}, projection_of(std::span(at).first(operands.size()), user));
}

ColorInput Textures::multiply(const ColorInput& a, const ColorInput& b, const Statement& user) {
    const Vec3 factor = a.factor * b.factor;
    if (a.texture == kNone || b.texture == kNone) return {factor, std::min(a.texture, b.texture)};
    return {factor, apply({.op = TextureOp::Multiply}, {{Vec3(1), a.texture}, {Vec3(1), b.texture}}, user).texture};
}

ColorInput Textures::mix(const ColorInput& a, const ColorInput& b, const ColorInput& amount, const Statement& user) {
    if (amount.texture == kNone && a.texture == b.texture)
        return {glm::mix(a.factor, b.factor, amount.factor), a.texture};
    return apply({.op = TextureOp::Mix}, {a, b, amount}, user);
}

ScalarInput Textures::power(const ScalarInput& base, float exponent, const Statement& user) {
    const float factor = std::pow(std::max(base.factor, 0.0F), exponent);
    if (base.texture == kNone) return {factor};
    return {factor, apply({.op = TextureOp::Power, .exponent = exponent}, {{Vec3(1), base.texture}}, user).texture};
}

// Mappings and images.

Index Textures::read_mapping(const Statement& texture, TextureNode& node) {
    using enum TextureProjection::Kind;
    const std::string_view mapping = texture.text("mapping", "uv");
    if (mapping == "uv") {
        // The mesh's v and the image's both run the other way from pbrt's. That keeps a checkerboard's parity too.
        const Vec2 scale(texture.number("uscale", 1), texture.number("vscale", 1));
        const Vec2 shift(texture.number("udelta", 0), 1 - scale.y - texture.number("vdelta", 0));
        node.uv_transform = UvTransform(Vec2(scale.x, 0), Vec2(0, scale.y), shift);
        return kNone;
    }
    TextureProjection projection{.from_world = invert(texture.transform).value_or(Affine(1))};
    if (mapping == "planar") {
        const DMat3 axes = transpose(DMat3(texture.vector("v1", {1, 0, 0}), texture.vector("v2", {0, 1, 0}), Vec3(0)));
        const DVec3 shift(texture.number("udelta", 0), texture.number("vdelta", 0), 0);
        projection.from_world = compose({axes[0], axes[1], axes[2], shift}, projection.from_world);
    } else if (mapping == "spherical" || mapping == "cylindrical") {
        projection.kind = mapping == "spherical" ? Spherical : Cylindrical;
        warn(code::kTextureApproximated, texture, "has a curved mapping, which is exact only at vertices");
    } else {
        texture.refuse(*texture.find("mapping"), R"("uv", "planar", "spherical" or "cylindrical")");
    }
    node.uv_set = 1;
    return ir::append(projections_, projection);
}

Index Textures::image(const Statement& statement, std::string_view name, TextureNode node) {
    const std::string_view reference = statement.text(name);
    if (reference.empty()) return kNone;
    const Result<SourcePtr> file = find_file(job_, reference, statement.place);
    node.op = TextureOp::Image;
    node.image = file ? job_.scene.add_image({(*file)->name(), *file, statement.location()})
                      : job_.image(reference, *job_.files.entry(), statement.location());
    if (node.channel == Channel::AlphaOrMean && !pbrt_sees_alpha(file.value_or(nullptr))) node.channel = Channel::Mean;
    return job_.scene.add_texture(node);
}

ColorInput Textures::image_map(const Statement& texture, Kind kind, float outer_scale) {
    constexpr float kSwatch = 0.5F;
    texture.ignore({"maxanisotropy", "trilinear"});
    const std::string_view filter = texture.text("filter", "bilinear");
    const bool is_inverted = texture.flag("invert", false);
    const float scale = texture.number("scale", 1) * outer_scale;
    const Wrap wrap = read_wrap(texture);
    TextureNode node{.filter = filter == "point" ? Filter::Nearest : Filter::Linear, .wrap_u = wrap, .wrap_v = wrap};
    node.value = Vec3(kSwatch);
    if (!kind) {
        // These filters of pbrt read whole texels, and a texel's float is its first channel.
        const bool reads_texels = filter == "point" || filter == "ewa" || filter == "EWA";
        node.channel = reads_texels ? Channel::Red : Channel::AlphaOrMean;
        node.value = Vec3(is_inverted ? 0 : 1);  // A mask that cannot be read hides nothing.
    }
    if (is_inverted) {
        node.scale = Vec3(-scale);
        node.bias = Vec3(1);
    }
    read_encoding(texture, node);
    const Index projection = read_mapping(texture, node);
    const ColorInput result = projected({Vec3(is_inverted ? 1 : scale), image(texture, "filename", node)}, projection);
    if (result.texture == kNone) {
        warn(code::kTextureUnreadable, texture, R"(has no "filename")");
        return {kind ? Vec3(kSwatch) : Vec3(1)};
    }
    // The first power cuts off what falls below 0.
    return is_inverted && scale > 1 ? apply({.op = TextureOp::Power}, {result}, texture) : result;
}

Index Textures::baked_image(const Statement& texture, std::string_view extension, Bytes file) {
    baked_bytes_ += file.size();
    if (baked_bytes_ > kMaxBakedBytes) fail(code::kLimitExceeded, texture.location(), "baked textures pass 2 GiB");
    const std::string name =
        fmt::format("{}#{}-{}.{}", texture.place.file->name(), texture.type, job_.scene.images.size(), extension);
    return job_.scene.add_image({name, memory_source(name, std::move(file)), texture.location()});
}

// pbrt's textures.

ColorInput Textures::scaled(const Statement& texture, Kind kind) {
    if (texture.has("tex1") || texture.has("tex2")) {  // pbrt-v3's.
        const ColorInput first = input(texture, "tex1", Vec3(1), kind);
        return multiply(first, input(texture, "tex2", Vec3(1), kind), texture);
    }
    const ColorInput scale = input(texture, "scale", Vec3(1), std::nullopt);
    // pbrt folds a constant into an image's own scale, which acts before the image is inverted.
    if (const Index inner = definition(texture, "tex", kind); inner != kNone && scale.texture == kNone) {
        const Statement& map = description_.statements[inner];
        if (map.type == "imagemap" && map.flag("invert", false)) {
            convert_once(inner, kind);  // For its reports.
            return image_map(map, kind, scale.factor.x);
        }
    }
    return multiply(input(texture, "tex", Vec3(1), kind), scale, texture);
}

ColorInput Textures::checkerboard(const Statement& texture, Kind kind) {
    texture.ignore({"aamode"});
    TextureNode node{.op = TextureOp::Checkerboard};
    const Index projection = read_mapping(texture, node);
    const ColorInput even = input(texture, "tex1", Vec3(1), kind);
    return projected(apply(node, {even, input(texture, "tex2", Vec3(0), kind)}, texture), projection);
}

// Between the centres of four pixels, filtering is the same interpolation.
ColorInput Textures::bilerp(const Statement& texture, Kind kind) {
    const auto corner = [&](std::string_view name, float fallback) {
        return input(texture, name, Vec3(fallback), kind).factor;
    };
    const std::array<Vec3, 4> corners{corner("v00", 0), corner("v10", 0), corner("v01", 1), corner("v11", 1)};
    TextureNode node{.op = TextureOp::Image, .wrap_u = Wrap::Clamp, .wrap_v = Wrap::Clamp};
    const Index projection = read_mapping(texture, node);
    node.uv_transform *= 0.5F;
    node.uv_transform[2] += 0.25F;
    node.image = baked_image(texture, "pfm", bake_corners(corners));
    warn(code::kTextureApproximated, texture, "became an image, which keeps its edge values outside the unit square");
    return projected({Vec3(1), job_.scene.add_texture(node)}, projection);
}

ColorInput Textures::dots(const Statement& texture, Kind kind) {
    TextureNode node{.op = TextureOp::Image};
    const Index projection = read_mapping(texture, node);
    const auto [mask, is_new] =
        dot_masks_.try_emplace(std::string(as_text(bytes_of(std::span(&node.uv_transform, 1)))));
    if (is_new) {
        DotMask baked = bake_dots(node.uv_transform);
        mask->second = {baked_image(texture, "tga", std::move(baked.tga)), baked.uv_transform};
    }
    std::tie(node.image, node.uv_transform) = mask->second;
    warn(code::kTextureApproximated, texture, "became an image, which repeats outside the unit square");
    const ColorInput amount = projected({Vec3(1), job_.scene.add_texture(node)}, projection);
    // pbrt-v4 paints the dots with "outside" and the ground with "inside".
    const ColorInput ground = input(texture, "inside", Vec3(1), kind);
    return mix(ground, input(texture, "outside", Vec3(0), kind), amount, texture);
}

ColorInput Textures::mean_value(const Statement& texture, Kind kind) {
    if (texture.type == "checkerboard" || texture.type == "directionmix") {
        warn(code::kTextureApproximated, texture, "does not live in UV space, and became its mean value");
        const float first = texture.type == "checkerboard" ? 1 : 0;
        const ColorInput a = input(texture, "tex1", Vec3(first), kind);
        return mix(a, input(texture, "tex2", Vec3(1 - first), kind), {Vec3(0.5F)}, texture);
    }
    if (const std::optional<Vec3> mean = mean_of_noise(texture)) {
        warn(code::kTextureApproximated, texture, "does not live in UV space, and became its mean value");
        return {*mean};
    }
    warn(code::kTextureDropped, texture, "is not supported, and became a constant");
    return {Vec3(kind ? 0.5F : 1.0F)};
}

ColorInput Textures::convert(const Statement& texture, Kind kind) {
    const std::string& type = texture.type;
    ColorInput result;
    if (type == "imagemap") {
        result = image_map(texture, kind, 1);
    } else if (type == "constant") {
        result = input(texture, "value", Vec3(1), kind);
    } else if (type == "scale") {
        result = scaled(texture, kind);
    } else if (type == "mix") {
        const ColorInput first = input(texture, "tex1", Vec3(0), kind);
        const ColorInput second = input(texture, "tex2", Vec3(1), kind);
        result = mix(first, second, input(texture, "amount", Vec3(0.5F), std::nullopt), texture);
    } else if (type == "checkerboard" && texture.integer("dimension", 2) == 2) {
        result = checkerboard(texture, kind);
    } else if (type == "bilerp") {
        result = bilerp(texture, kind);
    } else if (type == "dots") {
        result = dots(texture, kind);
    } else {
        return mean_value(texture, kind);
    }
    texture.report_unused(job_.log);
    return result;
}

// Parameters.

ColorInput Textures::convert_once(Index definition, Kind kind) {
    if (const auto found = converted_.find({definition, kind}); found != converted_.end()) return found->second;
    const Statement& texture = description_.statements[definition];
    if (std::ranges::contains(converting_, definition)) {
        fail(code::kMalformedInput, texture.location(),
             fmt::format(R"(the texture "{}" is made of itself)", texture.name));
    }
    if (converting_.size() == kMaxTextureDepth) {
        fail(code::kLimitExceeded, texture.location(), fmt::format("textures nest over {} deep", kMaxTextureDepth));
    }
    converting_.push_back(definition);
    const ColorInput result = convert(texture, kind);
    converting_.pop_back();
    return converted_[{definition, kind}] = result;
}

Index Textures::definition(const Statement& statement, std::string_view name, Kind kind) const {
    const Parameter* const parameter = statement.find(name);
    if (parameter == nullptr || parameter->type != ValueType::Texture) return kNone;
    const Definitions& textures = kind ? description_.spectrum_textures : description_.float_textures;
    return textures.find(statement.text(*parameter), statement.epoch);
}

ColorInput Textures::input(const Statement& statement, std::string_view name, const Vec3& fallback, Kind kind) {
    const Parameter* const parameter = statement.find(name);
    if (parameter == nullptr) return {fallback};
    if (parameter->type != ValueType::Texture) {
        if (kind) return {read_color(job_, statement, name, *kind, fallback)};
        if (parameter->count == 1 && !parameter->is_text) return {Vec3(statement.number(name, 0))};
        return {Vec3(dot(read_color(job_, statement, name, ColorUse::Coefficient, fallback), Vec3(1)) / 3)};
    }
    // pbrt-v3 has colours for some parameters that are floats here, so the other kind of texture will do.
    for (const Kind tried : {kind, kind ? Kind() : Kind(ColorUse::Coefficient)}) {
        if (const Index found = definition(statement, name, tried); found != kNone) return convert_once(found, tried);
    }
    job_.log.warn(
        code::kTextureDropped, statement.location(*parameter),
        fmt::format(R"(no texture is named "{}", so "{}" keeps its default)", statement.text(*parameter), name));
    return {fallback};
}

ColorInput Textures::color(const Statement& statement, std::string_view name, const Vec3& fallback, ColorUse use) {
    ColorInput result = input(statement, name, fallback, use);
    if (use == ColorUse::Reflectance && result.texture == kNone) result.factor = clamp(result.factor, 0.0F, 1.0F);
    return result;
}

ScalarInput Textures::scalar(const Statement& statement, std::string_view name, float fallback) {
    const ColorInput result = input(statement, name, Vec3(fallback), std::nullopt);
    return {result.factor.x, result.texture};
}

void Textures::report_unused() const {
    for (const Index texture : description_.textures) {
        const auto first = converted_.lower_bound({texture, std::nullopt});
        if (first != converted_.end() && first->first.first == texture) continue;
        job_.log.info(code::kStatementIgnored, description_.statements[texture].location(), "a texture is never used");
    }
}

}  // namespace ludus::pbrt
