#include "output/export_mtl.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include <fmt/format.h>

#include "expression.h"
#include "ludus/core/parallel.h"
#include "ludus/image/convert.h"
#include "ludus/image/encode.h"
#include "ludus/scene/optics.h"
#include "output/image_of.h"

namespace ludus {
namespace {

namespace fs = std::filesystem;

std::string heading_for(const fs::path& obj) {
    return fmt::format("# Exported by Ludus with {}\n\n", obj_word(obj.filename().string()));
}

bool is_taken(const fs::path& path) {
    std::error_code ignored;
    return exists(symlink_status(path, ignored));
}

bool starts_with(const fs::path& path, std::string_view text) {
    Bytes start(text.size());
    return guarded([&] { InputFile(path).read(0, start); }) && as_text(start) == text;
}

Bytes png_of(const Bundle& bundle, Index index) {
    const ImageView image = image_of(bundle, index);
    if (!image.shape.format.is_float()) return unwrap(encode_png(image));
    const Image floats = to_float(image, Transfer::Linear, image.shape.format.channels);
    return unwrap(encode_png(quantize(floats.view(), Transfer::Srgb, SampleType::U8).view()));
}

struct ImageFile {
    Index image = kNone;
    fs::path path;
    bool is_new = false;
};

/// The base colour images, in the order of their indices.
std::vector<ImageFile> image_files(const SceneTables& tables) {
    std::set<Index> used;
    for (const Material& material : tables.materials) {
        if (const TextureNode* map = first_image(tables.textures, material.base_color.texture)) used.insert(map->image);
    }
    std::vector<ImageFile> files;
    files.reserve(used.size());
    for (const Index image : used) files.push_back({image});
    return files;
}

void write_image(const Bundle& bundle, const fs::path& obj, ImageFile& file) {
    const Bytes png = png_of(bundle, file.image);
    file.path = obj.parent_path() / fmt::format("{}-{:016x}.png", obj.stem().string(), content_digest(png).low);
    file.is_new = !is_taken(file.path);
    if (file.is_new) write_file(file.path, png);
}

// Whether every reader of MTL takes the node's image as the node does, but for its scale.
bool is_plain_color_map(const SceneTables& tables, const TextureNode& map) {
    const PixelFormat format = tables.images[map.image].format;
    return map.channel == Channel::Rgb && (format.is_float() || map.encoding == Encoding::Srgb) &&
           map.bias == Vec3(0) && map.wrap_u == map.wrap_v && map.wrap_u <= Wrap::Clamp;
}

// MTL has colours and numbers for two models, and one image.
void report_losses(const SceneTables& tables, const Material& material, const Location& file, Diagnostics& log) {
    const bool is_plain_pbr = material.model == MaterialModel::MetallicRoughness && material.gltf == GltfExtensions{} &&
                              material.coat.weight.factor == 0;
    if (material.model != MaterialModel::Diffuse && !is_plain_pbr) {
        log.warn(code::kMaterialApproximated, file,
                 fmt::format("a {} material is written as its colour and roughness; export to .glb to keep more",
                             to_string(material.model)));
    }
    std::uint64_t dropped = 0;
    for_each_texture(material, [&](const Index& texture) {
        if (texture == kNone || tables.textures[texture].op == TextureOp::Constant) return;
        const TextureNode& node = tables.textures[texture];
        if (&texture != &material.base_color.texture || node.op != TextureOp::Image) {
            ++dropped;
        } else if (!is_plain_color_map(tables, node)) {
            log.warn(code::kTextureApproximated, file,
                     "a base colour image loses its channel, encoding, bias or wrapping; .glb keeps more");
        }
    });
    if (dropped == 0) return;
    log.warn(code::kTextureDropped, file, "a texture other than a base colour image is left out; .glb keeps more",
             dropped);
}

std::string definition(std::string_view name, const Material& material, std::span<const TextureNode> textures) {
    const auto value = [&](const auto& input) { return constant_part(textures, input); };
    Vec3 color = value(color_of(material));
    if (const TextureNode* map = first_image(textures, material.base_color.texture)) color *= map->scale;
    const Vec3 emission = value(material.emission);
    std::string text = fmt::format("newmtl {}\nKd {} {} {}\n", name, color.r, color.g, color.b);
    if (emission != Vec3(0)) text += fmt::format("Ke {} {} {}\n", emission.r, emission.g, emission.b);
    if (material.alpha_mode != AlphaMode::Opaque) text += fmt::format("d {}\n", value(material.opacity));
    if (material.model == MaterialModel::Diffuse) return text + "illum 1\n";
    return text + fmt::format("Pr {}\nPm {}\nNi {}\n", value(roughness_of(material)),
                              is_conductor(material) ? 1 : value(material.metallic), material.ior);
}

std::string definitions(const SceneTables& tables, std::span<const ImageFile> images) {
    const std::vector<std::string> names = mtl_names(tables);
    std::string text;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Material& material = tables.materials[i];
        text += definition(names[i], material, tables.textures);
        if (const TextureNode* map = first_image(tables.textures, material.base_color.texture)) {
            const ImageFile& file = *std::ranges::lower_bound(images, map->image, {}, &ImageFile::image);
            text += fmt::format("map_Kd {}{}\n", map->wrap_u == Wrap::Clamp ? "-clamp on " : "",
                                file.path.filename().string());
        }
        text += '\n';
    }
    return text;
}

}  // namespace

std::string obj_word(std::string_view name) {
    std::string word(name);
    std::ranges::replace_if(word, [](unsigned char c) { return c <= ' ' || c == '#' || c == '\\'; }, '_');
    return word;
}

std::vector<std::string> mtl_names(const SceneTables& tables) {
    std::vector<std::string> names;
    std::unordered_set<std::string> taken;
    for (const Material& material : tables.materials) {
        std::string name = material.name.size == 0 ? "material" : obj_word(tables.text(material.name));
        while (!taken.insert(name).second) name += fmt::format("_{}", names.size());
        names.push_back(std::move(name));
    }
    return names;
}

fs::path mtl_path(const fs::path& obj) {
    fs::path path = fs::path(obj).replace_extension(".mtl");
    for (int number = 2; is_taken(path) && !starts_with(path, heading_for(obj)); ++number) {
        path.replace_filename(fmt::format("{}-{}.mtl", obj.stem().string(), number));
    }
    return path;
}

void export_mtl(const Bundle& bundle, const fs::path& obj, Diagnostics& log, Progress& progress) {
    const SceneTables& tables = bundle.tables();
    const fs::path path = mtl_path(obj);
    for (const Material& material : tables.materials) report_losses(tables, material, {path.filename().string()}, log);
    std::vector<ImageFile> images = image_files(tables);
    try {
        progress.begin("writing images", images.size());
        parallel_for(images.size(), [&](std::size_t i) {
            write_image(bundle, obj, images[i]);
            progress.advance(1);
        });
        write_file(path, bytes_of(heading_for(obj) + definitions(tables, images)));
    } catch (...) {
        std::error_code ignored;
        for (const ImageFile& image : images) {
            if (image.is_new) remove(image.path, ignored);
        }
        throw;
    }
}

}  // namespace ludus
