#include "output/export_mtl.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include <fmt/format.h>

#include "ludus/core/parallel.h"
#include "ludus/image/convert.h"
#include "ludus/image/encode.h"
#include "output/describe.h"

namespace ludus {
namespace {

std::string image_name(const std::filesystem::path& library, Index image) {
    return fmt::format("{}-{}.png", library.stem().string(), image);
}

void write_image(const Bundle& bundle, Index index, const std::filesystem::path& library) {
    const ImageInfo& info = bundle.tables().images[index];
    const ImageLevel& level = bundle.tables().image_levels[info.first_level];
    ImageView view{{level.width, level.height, info.format}, bundle.pixels(level)};
    Image quantized;
    if (info.format.is_float()) {
        quantized =
            quantize(to_float(view, Transfer::Linear, info.format.channels).view(), Transfer::Srgb, SampleType::U8);
        view = quantized.view();
    }
    write_file(library.parent_path() / image_name(library, index), unwrap(encode_png(view)));
}

// MTL has colours and numbers for these models, and one image.
void report_losses(const SceneTables& tables, const Material& material, const Location& file, Diagnostics& log) {
    if (material.model != MaterialModel::Diffuse && material.model != MaterialModel::MetallicRoughness) {
        log.warn(code::kMaterialApproximated, file,
                 fmt::format("a {} material is written as its colour and roughness; export to .glb to keep more",
                             to_string(material.model)));
    }
    std::uint64_t dropped = 0;
    for_each_texture(material, [&](const Index& texture) {
        if (texture == kNone) return;
        const TextureNode& node = tables.textures[texture];
        if (&texture != &material.base_color.texture || node.op != TextureOp::Image) ++dropped;
    });
    if (dropped == 0) return;
    log.warn(code::kTextureDropped, file, "a texture other than a base colour image is left out; .glb keeps more",
             dropped);
}

std::string definition(std::string_view name, const Material& material) {
    const Vec3& color = material.base_color.factor;
    const Vec3& emission = material.emission.factor;
    std::string text = fmt::format("newmtl {}\nKd {} {} {}\n", name, color.r, color.g, color.b);
    if (emission != Vec3(0)) text += fmt::format("Ke {} {} {}\n", emission.r, emission.g, emission.b);
    if (material.alpha_mode != AlphaMode::Opaque) text += fmt::format("d {}\n", material.opacity.factor);
    if (material.model == MaterialModel::Diffuse) return text + "illum 1\n";
    const bool is_metal =
        material.model == MaterialModel::Conductor || material.model == MaterialModel::CoatedConductor;
    return text + fmt::format("Pr {}\nPm {}\nNi {}\n", material.roughness.factor,
                              is_metal ? 1 : material.metallic.factor, material.ior);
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

void export_mtl(const Bundle& bundle, const std::filesystem::path& path, Diagnostics& log, Progress& progress) {
    const SceneTables& tables = bundle.tables();
    const std::vector<std::string> names = mtl_names(tables);
    std::string text;
    std::set<Index> used;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Material& material = tables.materials[i];
        report_losses(tables, material, {path.filename().string()}, log);
        text += definition(names[i], material);
        if (const TextureNode* map = first_image(tables, material.base_color.texture)) {
            text += fmt::format("map_Kd {}{}\n", map->wrap_u == Wrap::Clamp ? "-clamp on " : "",
                                image_name(path, map->image));
            used.insert(map->image);
        }
        text += '\n';
    }
    const std::vector<Index> images(used.begin(), used.end());
    progress.begin("writing images", images.size());
    parallel_for(images.size(), [&](std::size_t i) {
        write_image(bundle, images[i], path);
        progress.advance(1);
    });
    write_file(path, bytes_of(text));
}

}  // namespace ludus
