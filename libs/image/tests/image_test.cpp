#include <cmath>
#include <numeric>
#include <random>

#include <catch2/catch_test_macros.hpp>

#include "image_files.h"
#include "ludus/core/color.h"
#include "ludus/image/compare.h"
#include "ludus/image/decode.h"
#include "ludus/image/encode.h"
#include "ludus/image/resample.h"

namespace ludus::test {
namespace {

using namespace std::string_literals;
using enum SampleType;
using Values = std::vector<double>;

Image decode(const std::string& file) {
    Image image = unwrap(decode_image(bytes_of(file), "file"));
    CHECK(unwrap(probe_image(bytes_of(file), "file")) == image.shape);
    return image;
}

template <class Sample>
Image image_of(const ImageShape& shape, const std::vector<Sample>& samples) {
    Image image(shape);
    std::ranges::copy(samples, image.samples<Sample>().begin());
    return image;
}

/// The samples as they are stored, integers unscaled.
Values values_of(const Image& image) {
    const auto widen = [](auto samples) { return Values(samples.begin(), samples.end()); };
    switch (image.shape.format.type) {
        case U8: return widen(image.view().samples<std::uint8_t>());
        case U16: return widen(image.view().samples<std::uint16_t>());
        case F16: return widen(image.view().samples<_Float16>());
        default: return widen(image.view().samples<float>());
    }
}

bool near(const Values& a, const Values& b, double tolerance) {
    return std::ranges::equal(a, b, [=](double x, double y) { return std::abs(x - y) <= tolerance; });
}

Values repeated(const Values& pixel, std::size_t count) {
    Values values;
    while (count-- > 0) values.insert(values.end(), pixel.begin(), pixel.end());
    return values;
}

Image noise(const ImageShape& shape) {
    std::mt19937 random(shape.width);
    Image image(shape);
    for (std::byte& byte : image.pixels) byte = static_cast<std::byte>(random());
    return image;
}

std::string tga(int type, int width, int height, int bits, int descriptor, const std::vector<int>& data) {
    return octets({0, 0, type, 0, 0, 0, 0, 0, 0, 0, 0, 0, width, 0, height, 0, bits, descriptor}) + octets(data);
}

std::string radiance(const std::string& resolution, const std::vector<int>& data) {
    return "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n" + resolution + '\n' + octets(data);
}

struct Example {
    std::string name;
    std::string file;
    ImageShape shape;
    Values values;
    double tolerance = 0;
};

std::vector<Example> examples() {
    const std::string palette = png_chunk("PLTE", octets({1, 2, 3, 4, 5, 6}));
    const std::string webp =
        octets({0x52, 0x49, 0x46, 0x46, 0x22, 0x00, 0x00, 0x00, 0x57, 0x45, 0x42, 0x50, 0x56, 0x50,
                0x38, 0x4C, 0x15, 0x00, 0x00, 0x00, 0x2F, 0x01, 0x00, 0x00, 0x10, 0x0F, 0x70, 0x0A,
                0x8F, 0x2B, 0x78, 0xD4, 0xE3, 0x81, 0xFF, 0xC1, 0xA1, 0x02, 0x11, 0xFD, 0x0F, 0x00});
    constexpr std::size_t kExrPixels = std::size_t{ExrFile::kWidth} * ExrFile::kHeight;
    const auto exr = [](PixelFormat format) { return ImageShape{ExrFile::kWidth, ExrFile::kHeight, format}; };
    const exr_attr_chromaticities_t xyz{1, 0, 0, 1, 0, 0, 1 / 3.F, 1 / 3.F};
    return {
        {"PNG, 2 bits", png_file({4, 1, 2}, octets({0, 0x1B})), {4, 1, {U8, 1}}, {0, 85, 170, 255}},
        {"PNG, 1 bit with a key",
         png_file({2, 1, 1}, octets({0, 0x40}), png_chunk("tRNS", octets({0, 1}))),
         {2, 1, {U8, 2}},
         {0, 255, 255, 0}},
        {"PNG, 16 bits with a key",
         png_file({2, 1, 16}, octets({0, 1, 2, 2, 1}), png_chunk("tRNS", octets({1, 2}))),
         {2, 1, {U16, 2}},
         {258, 0, 513, 65535}},
        {"PNG, RGB with a key",
         png_file({2, 1, 8, 2}, octets({0, 1, 2, 3, 1, 2, 4}), png_chunk("tRNS", octets({0, 1, 0, 2, 0, 3}))),
         {2, 1, {U8, 4}},
         {1, 2, 3, 0, 1, 2, 4, 255}},
        {"PNG, palette", png_file({2, 1, 4, 3}, octets({0, 0x10}), palette), {2, 1, {U8, 3}}, {4, 5, 6, 1, 2, 3}},
        {"PNG, palette with alpha",
         png_file({2, 1, 8, 3}, octets({0, 1, 0}), palette + png_chunk("tRNS", "\x07")),
         {2, 1, {U8, 4}},
         {4, 5, 6, 255, 1, 2, 3, 7}},
        {"PNG, interlaced",
         png_file({3, 3, 8, 0, 1}, octets({0, 1, 0, 3, 0, 7, 9, 0, 2, 0, 8, 0, 4, 5, 6})),
         {3, 3, {U8, 1}},
         {1, 2, 3, 4, 5, 6, 7, 8, 9}},
        {"PNG, a row too many", png_file({}, octets({0, 5, 0, 6})), {1, 1, {U8, 1}}, {5}},
        {"JPEG, grey", jpeg_file(TJPF_GRAY, {90}, false), {16, 16, {U8, 1}}, repeated({90}, 256)},
        {"JPEG, progressive",
         jpeg_file(TJPF_RGB, {200, 100, 50}, true),
         {16, 16, {U8, 3}},
         repeated({200, 100, 50}, 256),
         1},
        {"JPEG, CMYK",
         jpeg_file(TJPF_CMYK, {200, 100, 50, 51}, false),
         {16, 16, {U8, 3}},
         repeated({40, 20, 10}, 256),
         1},
        {"JPEG, stray bytes",
         jpeg_file(TJPF_GRAY, {90}, false).insert(20, "ab"),
         {16, 16, {U8, 1}},
         repeated({90}, 256)},
        {"WebP", webp, {2, 1, {U8, 4}}, {10, 20, 30, 255, 40, 50, 60, 128}},
        {"TGA, from the bottom", tga(2, 1, 2, 24, 0, {1, 2, 3, 4, 5, 6}), {1, 2, {U8, 3}}, {6, 5, 4, 3, 2, 1}},
        {"TGA, from the right",
         tga(2, 2, 1, 32, 0x38, {1, 2, 3, 4, 5, 6, 7, 8}),
         {2, 1, {U8, 4}},
         {7, 6, 5, 8, 3, 2, 1, 4}},
        {"TGA, padding for alpha", tga(2, 1, 1, 32, 0, {1, 2, 3, 0}), {1, 1, {U8, 4}}, {3, 2, 1, 255}},
        {"TGA, 15 bits", tga(2, 1, 1, 15, 0, {0x01, 0x7C}), {1, 1, {U8, 3}}, {255, 0, 8}},
        {"TGA, 16 bits", tga(2, 2, 1, 16, 1, {0xE0, 0x83, 0, 0}), {2, 1, {U8, 4}}, {0, 255, 0, 255, 0, 0, 0, 0}},
        {"TGA, a run over three rows",
         tga(11, 2, 3, 8, 0x20, {0, 1, 0x83, 2, 0, 3}),
         {2, 3, {U8, 1}},
         {1, 2, 2, 2, 2, 3}},
        {"TGA, palette from 5",
         octets({1, 1, 1, 5, 0, 2, 0, 24, 0, 0, 0, 0, 2, 0, 1, 0, 8, 0, 'i', 1, 2, 3, 4, 5, 6, 6, 5}),
         {2, 1, {U8, 3}},
         {6, 5, 4, 3, 2, 1}},
        {"PFM, big-endian and scaled", "Pf\n1 2\n2\n\x3F\x80\0\0\x40\x40\0\0"s, {1, 2, {F32, 1}}, {6, 2}},
        {"PFM, data that starts like a line end", "Pf\n1 1\n-1\n\n\0\x80\x3F"s, {1, 1, {F32, 1}}, {1 + 10 * 0x1p-23}},
        {"Radiance, flat",
         radiance("-Y 1 +X 2", {128, 64, 0, 129, 9, 9, 9, 0}),
         {2, 1, {F32, 3}},
         {1, 0.5, 0, 0, 0, 0}},
        {"Radiance, runs",
         radiance("-Y 1 +X 8", {2, 2, 0, 8, 136, 1, 2, 2, 2, 134, 2, 136, 3, 136, 136}),
         {8, 1, {F32, 3}},
         repeated({1, 2, 3}, 8)},
        {"Radiance, old runs",
         radiance("-Y 1 +X 4", {1, 2, 3, 136, 1, 1, 1, 3}),
         {4, 1, {F32, 3}},
         repeated({1, 2, 3}, 4)},
        {"Radiance, by columns",
         radiance("-X 2 +Y 2", {1, 0, 0, 136, 2, 0, 0, 136, 3, 0, 0, 136, 4, 0, 0, 136}),
         {2, 2, {F32, 3}},
         {4, 0, 0, 2, 0, 0, 3, 0, 0, 1, 0, 0}},
        {"EXR, grey floats", ExrFile{.channels = {{"Y", 0.1F}}, .type = EXR_PIXEL_FLOAT}.write(), exr({F32, 1}),
         repeated({0.1F}, kExrPixels)},
        {"EXR, depth alone", ExrFile{{{"Z", 7}}, 0, EXR_COMPRESSION_NONE}.write(), exr({F16, 1}),
         repeated({7}, kExrPixels)},
        {"EXR, no blue", ExrFile{{{"R", 1}, {"G", 2}}}.write(), exr({F16, 3}), repeated({1, 2, 0}, kExrPixels)},
        {"EXR, a layer", ExrFile{{{"Z", 9}, {"a.R", 1}, {"a.G", 2}, {"a.B", 3}}}.write(), exr({F16, 3}),
         repeated({1, 2, 3}, kExrPixels)},
        {"EXR, luminance and chroma", ExrFile{{{"Y", 1}, {"RY", 1, 2}, {"BY", -0.5F, 2}}}.write(), exr({F16, 3}),
         repeated({2, 0.7532, 0.5}, kExrPixels), 1e-3},
        {"EXR, D65 in XYZ",
         ExrFile{.channels = {{"R", 0.9505F}, {"G", 1}, {"B", 1.089F}}, .chromaticities = xyz}.write(), exr({F16, 3}),
         repeated({1, 1, 1}, kExrPixels), 3e-3},
        // The first column of the matrix in ITU-R BT.2407.
        {"EXR, Rec. 2020 by name", ExrFile{.channels = {{"R", 1}, {"G", 0}}, .interop_id = "lin_rec2020_scene"}.write(),
         exr({F16, 3}), repeated({1.6605, -0.1246, -0.0182}, kExrPixels), 1e-3},
    };
}

/// The rows of `image`, each under a filter picked at random.
std::string filtered_rows(const Image& image) {
    std::mt19937 random(image.shape.height);
    const auto pixel = static_cast<int>(image.shape.format.pixel_bytes());
    const int row = pixel * static_cast<int>(image.shape.width);
    const auto at = [&](int x, int y) {
        return x < 0 || y < 0 ? 0 : int{*(image.view().samples<std::uint8_t>().begin() + std::ptrdiff_t{y} * row + x)};
    };
    std::vector<int> rows;
    for (int y = 0; std::cmp_less(y, image.shape.height); ++y) {
        const auto filter = static_cast<int>(random() % 5);
        rows.push_back(filter);
        for (int x = 0; x < row; ++x) {
            rows.push_back(at(x, y) - png_prediction(filter, at(x - pixel, y), at(x, y - 1), at(x - pixel, y - 1)));
        }
    }
    return octets(rows);
}

}  // namespace

TEST_CASE("each kind of image file decodes to its values") {
    for (const Example& example : examples()) {
        INFO(example.name);
        const Image image = decode(example.file);
        CHECK(image.shape == example.shape);
        CHECK(near(values_of(image), example.values, example.tolerance));
    }
    CHECK(values_of(decode("Pf\r\n1 1\r\n-1.0\r\n\0\0\x80\x3F"s)) == Values{1});
}

TEST_CASE("a truncated image is refused or whole, and one with a changed byte never crashes") {
    for (const Example& example : examples()) {
        INFO(example.name);
        const Image whole = decode(example.file);
        std::size_t wrong = 0;
        for (std::size_t i = 0; i < example.file.size(); ++i) {
            const Result<Image> cut = decode_image(bytes_of(example.file.substr(0, i)), "file");
            const bool is_right = cut ? cut->pixels == whole.pixels : cut.error().location.file == "file";
            wrong += is_right ? 0 : 1;
            std::string changed = example.file;
            changed[i] = static_cast<char>(changed[i] + 1);
            const Result<Image> other = decode_image(bytes_of(changed), "file");
            wrong += other || other.error().location.file == "file" ? 0 : 1;
        }
        CHECK(wrong == 0);
    }
}

TEST_CASE("refusals name their cause") {
    std::string future_exr = ExrFile{{{"Y", 1}}}.write();
    future_exr[future_exr.rfind("compression") + 16] = 100;
    std::string many_scans = jpeg_file(TJPF_GRAY, {90}, true);
    const std::size_t last_scan = many_scans.rfind("\xFF\xDA");
    const std::string scan = many_scans.substr(last_scan, many_scans.size() - 2 - last_scan);
    for (int i = 0; i < 500; ++i) many_scans.insert(last_scan, scan);
    const std::vector<std::tuple<std::string, Code, std::string>> refusals = {
        {many_scans, code::kLimitExceeded, "500 scans"},
        {future_exr, code::kUnsupportedFormat, "compression"},
        {"", code::kUnsupportedFormat, "empty"},
        {"\xABKTX 20\xBB", code::kUnsupportedFormat, "KTX2"},
        {"DDS |", code::kUnsupportedFormat, "DDS"},
        {"BM6", code::kUnsupportedFormat, "BMP"},
        {"qoif", code::kUnsupportedFormat, "QOI"},
        {"GIF89a", code::kUnsupportedFormat, "GIF"},
        {"II*\0\x08"s, code::kUnsupportedFormat, "TIFF"},
        {"version https://git-lfs", code::kUnsupportedFormat, "git lfs pull"},
        {png_file({70000, 1}, "a"), code::kLimitExceeded, "70000 x 1"},
        {png_file({60000, 60000, 8, 6}, "a"), code::kLimitExceeded, "4 GiB"},
        {png_file({8000, 8000}, "a"), code::kMalformedInput, "cannot hold 8000 x 8000"},
        {png_file({}, octets({5, 0})), code::kMalformedInput, "unknown filter"},
        {png_file({1, 1, 8, 3}, octets({0, 0})), code::kMalformedInput, "palette"},
        {radiance("-Y 9000 +X 9000", {}), code::kMalformedInput, "cannot hold"},
        {tga(10, 255, 255, 24, 0, {}), code::kMalformedInput, "cannot hold"},
        {"PF\n9000 9000\n-1\n", code::kMalformedInput, "truncated"},
    };
    for (const auto& [file, expected, text] : refusals) {
        INFO(text);
        const Result<Image> image = decode_image(bytes_of(file), "file");
        REQUIRE(!image);
        CHECK(image.error().code == expected);
        CHECK(image.error().message.contains(text));
    }
}

TEST_CASE("PNG's filters are undone in any mix, and its encoder loses nothing") {
    constexpr std::array kColorTypes{0, 4, 2, 6};
    for (const SampleType type : {U8, U16}) {
        for (std::uint16_t channels = 1; channels <= 4; ++channels) {
            for (const std::uint32_t width : {1U, 7U, 131U}) {
                Image image = noise({width, 40, {type, channels}});
                CHECK(decode(std::string(as_text(unwrap(encode_png(image.view()))))).pixels == image.pixels);
                const Image decoded =
                    decode(png_file({width, 40, type == U8 ? 8 : 16, kColorTypes[channels - 1]}, filtered_rows(image)));
                for (std::size_t i = 0; type == U16 && i < image.pixels.size(); i += 2)
                    std::swap(image.pixels[i], image.pixels[i + 1]);
                CHECK(decoded.pixels == image.pixels);
            }
        }
    }
}

TEST_CASE("OpenEXR decodes in every compression, in scanlines and in tiles") {
    Values expected;
    for (int y = 0; y < ExrFile::kHeight; ++y) {
        const Values row = repeated({1 + y / 64., 2 + y / 64., 3 + y / 64., 0.25 + y / 64.}, ExrFile::kWidth);
        expected.insert(expected.end(), row.begin(), row.end());
    }
    for (int i = 0; i < 2 * EXR_COMPRESSION_LAST_TYPE; ++i) {
        CAPTURE(i);
        const auto compression = static_cast<exr_compression_t>(i / 2);
        const ExrFile file{
            {{"R", 1}, {"G", 2}, {"B", 3}, {"A", 0.25F}, {"Z", 9}}, 1 / 64.F, compression, EXR_PIXEL_HALF, i % 2 == 1};
        const bool is_lossy = compression >= EXR_COMPRESSION_B44 && compression <= EXR_COMPRESSION_DWAB;
        const std::string written = file.write();
        const Image image = decode(written);
        CHECK(near(values_of(image), expected, is_lossy ? 0.05 : 0));
        CHECK(unwrap(probe_image(bytes_of(written).first(written.size() - 60), written.size(), "file")) == image.shape);
    }
}

TEST_CASE("float images survive PFM and OpenEXR") {
    const Image color = to_float(noise({9, 70, {U16, 3}}).view(), Transfer::Srgb, 3);
    CHECK(decode(std::string(as_text(unwrap(encode_pfm(color.view()))))).pixels == color.pixels);

    const Image weight = to_float(color.view(), Transfer::Linear, 1);
    const LayeredImage layers{{{{"R", "G", "B"}, color}, {{"weight"}, weight}}, {{"shard", "1/2"}, {"note", ""}}};
    const Bytes file = unwrap(encode_exr(layers));
    CHECK(decode(std::string(as_text(file))).pixels == color.pixels);
    const LayeredImage read = unwrap(decode_exr_channels(file, "file"));
    CHECK(read.attributes == layers.attributes);
    REQUIRE(read.layers.size() == 4);
    CHECK(read.layers.back().channels.front() == "weight");
    CHECK(read.layers.back().image.pixels == weight.pixels);

    CHECK(!encode_png(color.view()));
    CHECK(!encode_pfm(noise({1, 1, {U8, 3}}).view()));
    CHECK(!encode_exr({{{{"R"}, color}}}));
}

TEST_CASE("conversion follows the sRGB curve, and leaves alpha linear") {
    const Image grey = image_of<std::uint8_t>({1, 1, {U8, 2}}, {188, 51});
    CHECK(near(values_of(to_float(grey.view(), Transfer::Srgb, 4)), {0.50289, 0.50289, 0.50289, 0.2}, 1e-5));
    const Image rgb = image_of<float>({1, 1, {F32, 3}}, {1, 2, 6});
    CHECK(values_of(to_float(rgb.view(), Transfer::Srgb, 2)) == Values{3, 1});
    CHECK(!is_opaque(grey.view()));
    CHECK(is_opaque(to_float(rgb.view(), Transfer::Linear, 4).view()));

    const Image odd = image_of<float>({1, 1, {F32, 4}}, {-1, NAN, 9, 0.2F});
    CHECK(values_of(quantize(odd.view(), Transfer::Srgb, U8)) == Values{0, 0, 255, 51});
    const Image ramp = to_float(noise({9000, 1, {U16, 1}}).view(), Transfer::Srgb, 1);
    Values exact;
    for (const double value : values_of(ramp)) exact.push_back(255 * linear_to_srgb(static_cast<float>(value)));
    CHECK(near(values_of(quantize(ramp.view(), Transfer::Srgb, U8)), exact, 0.5001));
    CHECK(quantize(ramp.view(), Transfer::Srgb, U16).pixels == noise({9000, 1, {U16, 1}}).pixels);
}

TEST_CASE("halving keeps the mean in linear light, and normals of unit length") {
    const Image stripes = image_of<std::uint8_t>({2, 1, {U8, 2}}, {0, 0, 255, 254});
    CHECK(values_of(halve(stripes.view(), Transfer::Srgb)) == Values{188, 127});

    const auto mean = [](const Values& v) { return std::reduce(v.begin(), v.end()) / static_cast<double>(v.size()); };
    for (const auto [width, height] : {std::array{8U, 6U}, {7U, 5U}, {1U, 3U}, {1U, 1U}}) {
        const Image image = to_float(noise({width, height, {U8, 3}}).view(), Transfer::Srgb, 3);
        const Image half = halve(image.view(), Transfer::Linear);
        CHECK(half.shape == ImageShape{std::max(width / 2, 1U), std::max(height / 2, 1U), {F32, 3}});
        CHECK(std::abs(mean(values_of(half)) - mean(values_of(image))) < 1e-6);
    }

    // A unit +X and a short +Z count alike.
    const Image normals = image_of<float>({2, 1, {F32, 3}}, {1, 0.5F, 0.5F, 0.5F, 0.5F, 0.6F});
    CHECK(near(values_of(halve_normals(normals.view())), {0.853553, 0.5, 0.853553}, 1e-6));
}

TEST_CASE("comparison gives the error figures and a map") {
    const Image reference = image_of<float>({2, 1, {F32, 1}}, {1, 1});
    const Image image = image_of<float>({2, 1, {F32, 1}}, {1, 3});
    const ImageError error = unwrap(compare_images(image.view(), reference.view()));
    CHECK(
        near({error.mse, error.relative_mse, error.nrmse, error.mean_ratio}, {2, 2 / 1.01, std::sqrt(2.0), 2}, 1e-12));
    CHECK(values_of(unwrap(error_map(image.view(), reference.view()))) == Values{0, 0, 0, 255, 255, 255});
    CHECK(!compare_images(image.view(), noise({1, 2, {U8, 1}}).view()));
    CHECK(!compare_images(image_of<float>({2, 1, {F32, 1}}, {1, NAN}).view(), reference.view()));

    // Every row of a tall image counts, in its own place.
    const Image black = image_of<float>({1, 19, {F32, 1}}, std::vector<float>(19));
    Image marked = black;
    marked.samples<float>()[18] = 19;
    CHECK(near({unwrap(compare_images(marked.view(), black.view())).mse}, {19}, 1e-12));
    CHECK(values_of(unwrap(error_map(marked.view(), black.view()))).back() == 255);
    marked.samples<float>()[17] = NAN;
    CHECK(compare_images(marked.view(), black.view()).error().message.contains("(0, 17)"));
}

}  // namespace ludus::test
