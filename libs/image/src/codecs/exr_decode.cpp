// Makes a picture of an OpenEXR file's channels.

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <optional>

#include "codecs/exr_file.h"
#include "ludus/image/decode.h"
#include "ludus/image/encode.h"
#include "primaries.h"
#include "rows.h"

namespace ludus {
namespace {

using exr::Channel;

// Files give the same primaries to three or four digits.
constexpr float kSamePrimaries = 2e-3F;

/// The file's channel for each of the picture's. One that is null stays 0.
struct Selection {
    std::vector<const Channel*> channels;
    bool is_luminance_chroma = false;  ///< The first three are RY, Y and BY.

    [[nodiscard]] PixelFormat format() const {
        const bool half = std::ranges::all_of(channels, [](const Channel* c) { return c == nullptr || c->is_half; });
        return {half ? SampleType::F16 : SampleType::F32, static_cast<std::uint16_t>(channels.size())};
    }
    /// Whether every channel has a sample for each pixel.
    [[nodiscard]] bool is_dense() const {
        return std::ranges::all_of(channels,
                                   [](const Channel* c) { return c != nullptr && c->step_x == 1 && c->step_y == 1; });
    }
};

/// "diffuse." of "diffuse.R", and nothing of "R".
std::string_view layer_of(std::string_view name) { return name.substr(0, name.rfind('.') + 1); }

/// The colour of one layer, and its alpha. Without channels of the usual names, nothing.
Selection select_in_layer(const std::vector<Channel>& channels, std::string_view layer) {
    const auto find = [&](std::string_view wanted) -> const Channel* {
        const auto found = std::ranges::find_if(channels, [&](const Channel& channel) {
            return channel.name.starts_with(layer) &&
                   std::ranges::equal(channel.name.substr(layer.size()), wanted,
                                      [](unsigned char a, char b) { return std::toupper(a) == b; });
        });
        return found == channels.end() ? nullptr : &*found;
    };
    const auto present = [](const Selection& selection) {
        return std::ranges::count_if(selection.channels, [](const Channel* c) { return c != nullptr; });
    };
    Selection selection{{find("R"), find("G"), find("B")}};
    if (present(selection) == 1) std::erase(selection.channels, nullptr);
    if (present(selection) == 0) {
        selection = {{find("RY"), find("Y"), find("BY")}, true};
        if (present(selection) < 3) selection = {{find("X"), find("Y"), find("Z")}};
        if (present(selection) < 3) selection = {{find("Y")}};
    }
    if (present(selection) == 0) return {};
    if (const Channel* alpha = find("A")) selection.channels.push_back(alpha);
    return selection;
}

/// The unnamed layer, or else the first one with colour, or else the first channel as grey.
Selection select_channels(const std::vector<Channel>& channels) {
    Selection selection = select_in_layer(channels, "");
    for (auto channel = channels.begin(); selection.channels.empty() && channel != channels.end(); ++channel) {
        if (channel->name.ends_with(".R") || channel->name.ends_with(".r")) {
            selection = select_in_layer(channels, layer_of(channel->name));
        }
    }
    return selection.channels.empty() ? Selection{{&channels.front()}} : selection;
}

/// For one of the Color Interop Forum's names of linear spaces, such as "lin_ap1_scene". Rec. 709 for any other.
Primaries primaries_named(std::string_view id) {
    constexpr Vec2 kAcesWhite{0.32168F, 0.33767F};
    if (id.starts_with("lin_ap0_")) return {{0.7347F, 0.2653F}, {0, 1}, {0.0001F, -0.077F}, kAcesWhite};
    if (id.starts_with("lin_ap1_")) return {{0.713F, 0.293F}, {0.165F, 0.83F}, {0.128F, 0.044F}, kAcesWhite};
    if (id.starts_with("lin_p3d65_")) return {{0.68F, 0.32F}, {0.265F, 0.69F}, {0.15F, 0.06F}};
    if (id.starts_with("lin_rec2020_")) return {{0.708F, 0.292F}, {0.17F, 0.797F}, {0.131F, 0.046F}};
    return {};
}

std::string_view text_of(const exr_attribute_t& attribute) {
    return {attribute.string->str, static_cast<std::size_t>(attribute.string->length)};
}

/// By "chromaticities", or else by "colorInteropID", which OpenEXR 3.4 adds.
Primaries primaries_of(const exr::Reader& reader) {
    Primaries named;
    for (const exr_attribute_t* attribute : reader.attributes()) {
        if (attribute->type == EXR_ATTR_STRING && std::string_view(attribute->name) == "colorInteropID")
            named = primaries_named(text_of(*attribute));
        if (attribute->type != EXR_ATTR_CHROMATICITIES || std::string_view(attribute->name) != "chromaticities")
            continue;
        const exr_attr_chromaticities_t c = *attribute->chromaticities;
        const Primaries primaries{
            {c.red_x, c.red_y}, {c.green_x, c.green_y}, {c.blue_x, c.blue_y}, {c.white_x, c.white_y}};
        if (std::isnormal(determinant(primaries.to_xyz()))) return primaries;
    }
    return named;
}

/// Like pbrt-v4, this keeps each colour's XYZ and does not adapt to the other white. Nothing if there is no need.
std::optional<Mat3> conversion_to_rec709(const Primaries& primaries) {
    const Mat3 conversion = xyz_to_rec709() * primaries.to_xyz();
    const Mat3 change = conversion - Mat3(1);
    const bool same = std::max({length(change[0]), length(change[1]), length(change[2])}) < kSamePrimaries;
    return same ? std::nullopt : std::optional(conversion);
}

/// Calls `change` for the first three channels of each pixel.
template <class Change>
void change_colors(Image& image, Change change) {
    const std::size_t channels = image.shape.format.channels;
    parallel_rows(image.shape, [&](std::size_t begin, std::size_t end) {
        std::vector<float> row(image.shape.width * channels);
        for (std::size_t y = begin; y < end; ++y) {
            load_row(image.view(), y, Transfer::Linear, row);
            for (std::size_t i = 0; i < row.size(); i += channels) {
                const Vec3 color = change(Vec3(row[i], row[i + 1], row[i + 2]));
                std::ranges::copy(std::array{color.r, color.g, color.b}, &row[i]);
            }
            store_row(row, Transfer::Linear, image, y);
        }
    });
}

/// A channel's value at a pixel. Samples lie on the first pixel of their block, and are interpolated in between.
float interpolate(const ImageView& plane, const Channel& channel, std::size_t x, std::size_t y) {
    const auto between = [](std::size_t at, std::size_t step, std::size_t size, auto sample) {
        const float first = sample(at / step);
        if (at % step == 0 || at / step + 1 == size) return first;
        return std::lerp(first, sample(at / step + 1), static_cast<float>(at % step) / static_cast<float>(step));
    };
    return between(y, channel.step_y, plane.shape.height, [&](std::size_t row) {
        return between(x, channel.step_x, plane.shape.width,
                       [&](std::size_t column) { return plane.samples<float>()[row * plane.shape.width + column]; });
    });
}

void read_dense(const exr::Reader& reader, const Selection& selection, Image& image) {
    std::vector<exr::Target> targets;
    targets.reserve(selection.channels.size());
    for (const Channel* channel : selection.channels) targets.push_back({channel->name, &image, targets.size()});
    reader.read(targets);
}

void read_sparse(const exr::Reader& reader, const Selection& selection, Image& image) {
    const std::size_t channels = selection.channels.size();
    std::vector<Image> planes(channels);
    std::vector<exr::Target> targets;
    for (std::size_t c = 0; c < channels; ++c) {
        if (selection.channels[c] == nullptr) continue;
        planes[c] = reader.plane_for(*selection.channels[c]);
        targets.push_back({selection.channels[c]->name, &planes[c]});
    }
    reader.read(targets);
    parallel_rows(image.shape, [&](std::size_t begin, std::size_t end) {
        std::vector<float> row(image.shape.width * channels);
        for (std::size_t y = begin; y < end; ++y) {
            for (std::size_t i = 0; i < row.size(); ++i) {
                const Channel* channel = selection.channels[i % channels];
                row[i] = channel == nullptr ? 0 : interpolate(planes[i % channels].view(), *channel, i / channels, y);
            }
            store_row(row, Transfer::Linear, image, y);
        }
    });
}

/// RY is (R − Y) / Y and BY is (B − Y) / Y; green makes up the luminance.
void luminance_chroma_to_rgb(Image& image, const Primaries& primaries) {
    const Vec3 weights = transpose(primaries.to_xyz())[1];
    change_colors(image, [weights](Vec3 stored) {
        const float red = (stored.r + 1) * stored.g;
        const float blue = (stored.b + 1) * stored.g;
        return Vec3(red, (stored.g - red * weights.r - blue * weights.b) / weights.g, blue);
    });
}

}  // namespace

ImageShape probe_exr(const ImageFile& file) {
    const exr::Reader reader(file);
    return reader.shape(select_channels(reader.channels()).format());
}

Image decode_exr(const ImageFile& file) {
    const exr::Reader reader(file);
    const Selection selection = select_channels(reader.channels());
    Image image(reader.shape(selection.format()));
    (selection.is_dense() ? read_dense : read_sparse)(reader, selection, image);

    const Primaries primaries = primaries_of(reader);
    if (selection.is_luminance_chroma) luminance_chroma_to_rgb(image, primaries);
    if (const auto conversion = conversion_to_rec709(primaries); conversion && selection.channels.size() >= 3) {
        change_colors(image, [matrix = *conversion](Vec3 color) { return matrix * color; });
    }
    return image;
}

Result<LayeredImage> decode_exr_channels(ByteSpan file, const std::string& name) {
    return guarded([&] {
        const ImageFile source{file, name, "OpenEXR"};
        if (!as_text(file).starts_with(kExrMagic))
            fail(code::kUnsupportedFormat, {name}, "the file is not an OpenEXR image");
        const exr::Reader reader(source);
        const std::vector<Channel>& channels = reader.channels();
        if (channels.size() > kMaxImageBytes / reader.shape({SampleType::F32, 1}).bytes()) {
            fail(code::kLimitExceeded, {name},
                 "the OpenEXR image's channels together pass the limit on a decoded image");
        }
        LayeredImage image;
        image.layers.reserve(channels.size());
        std::vector<exr::Target> targets;
        for (const Channel& channel : channels) {
            if (channel.step_x != 1 || channel.step_y != 1) source.unsupported("subsampled layers");
            image.layers.push_back({{std::string(channel.name)}, reader.plane_for(channel)});
            targets.push_back({channel.name, &image.layers.back().image});
        }
        reader.read(targets);
        for (const exr_attribute_t* attribute : reader.attributes()) {
            // "type" belongs to the file's structure.
            if (attribute->type != EXR_ATTR_STRING || std::string_view(attribute->name) == "type") continue;
            image.attributes[attribute->name] = text_of(*attribute);
        }
        return image;
    });
}

}  // namespace ludus
