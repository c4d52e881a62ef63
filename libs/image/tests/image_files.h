#pragma once

// Writers of small image files, which share no code with the decoders.

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include <libdeflate.h>
#include <openexr.h>
#include <turbojpeg.h>

#include "scratch.h"

namespace ludus::test {

inline std::string octets(const std::vector<int>& values) { return {values.begin(), values.end()}; }

inline std::string big_endian(std::size_t value) {
    return {static_cast<char>(value >> 24U), static_cast<char>(value >> 16U), static_cast<char>(value >> 8U),
            static_cast<char>(value)};
}

inline std::string png_chunk(const std::string& type, const std::string& content) {
    const std::string body = type + content;
    return big_endian(content.size()) + body + big_endian(libdeflate_crc32(0, body.data(), body.size()));
}

struct PngHeader {
    std::size_t width = 1;
    std::size_t height = 1;
    int depth = 8;
    int color_type = 0;
    int interlace = 0;
};

/// `rows` have their filter bytes. The data is split over two chunks.
inline std::string png_file(const PngHeader& h, const std::string& rows, const std::string& chunks = "") {
    libdeflate_compressor* compressor = libdeflate_alloc_compressor(6);
    std::string data(rows.size() + 64, '\0');
    data.resize(libdeflate_zlib_compress(compressor, rows.data(), rows.size(), data.data(), data.size()));
    libdeflate_free_compressor(compressor);
    return "\x89PNG\r\n\x1A\n" +
           png_chunk("IHDR",
                     big_endian(h.width) + big_endian(h.height) + octets({h.depth, h.color_type, 0, 0, h.interlace})) +
           chunks + png_chunk("IDAT", data.substr(0, 3)) + png_chunk("IDAT", data.substr(3)) + png_chunk("IEND", "");
}

/// What a PNG filter predicts, as the standard words it.
inline int png_prediction(int filter, int a, int b, int c) {
    const int pa = std::abs(b - c);
    const int pb = std::abs(a - c);
    const int pc = std::abs(a + b - 2 * c);
    const int b_or_c = pb <= pc ? b : c;
    return std::array{0, a, b, (a + b) / 2, pa <= pb && pa <= pc ? a : b_or_c}.at(static_cast<std::size_t>(filter));
}

/// 16 x 16 pixels of one colour.
inline std::string jpeg_file(TJPF layout, const std::vector<int>& color, bool progressive) {
    std::string pixels;
    for (int i = 0; i < 256; ++i) pixels += octets(color);
    tjhandle handle = tj3Init(TJINIT_COMPRESS);
    tj3Set(handle, TJPARAM_QUALITY, 100);
    tj3Set(handle, TJPARAM_SUBSAMP, layout == TJPF_GRAY ? TJSAMP_GRAY : TJSAMP_420);
    tj3Set(handle, TJPARAM_PROGRESSIVE, progressive ? 1 : 0);
    unsigned char* data = nullptr;
    std::size_t size = 0;
    tj3Compress8(handle, reinterpret_cast<const unsigned char*>(pixels.data()), 16, 0, 16, layout, &data, &size);
    std::string file(data, data + size);
    tj3Free(data);
    tj3Destroy(handle);
    return file;
}

struct ExrChannel {
    std::string name;
    float value = 0;
    int step = 1;
};

/// Every channel is its value on the first row of samples, and rises by `slope` with each further row.
struct ExrFile {
    std::vector<ExrChannel> channels;
    float slope = 0;
    exr_compression_t compression = EXR_COMPRESSION_ZIP;
    exr_pixel_type_t type = EXR_PIXEL_HALF;
    bool tiled = false;
    std::optional<exr_attr_chromaticities_t> chromaticities;
    const char* interop_id = nullptr;

    static constexpr int kWidth = 24;
    static constexpr int kHeight = 40;
    static constexpr int kTile = 16;
    static constexpr exr_attr_box2i_t kData{{-4, 6}, {kWidth - 5, kHeight + 5}};

    [[nodiscard]] std::string write() const {
        const Scratch folder;
        exr_context_t context = nullptr;
        exr_start_write(&context, (folder / "a.exr").c_str(), EXR_WRITE_FILE_DIRECTLY, nullptr);
        write_header(context);
        int lines = kTile;
        if (!tiled) exr_get_scanlines_per_chunk(context, 0, &lines);
        for (int y = 0; y < kHeight; y += lines) {
            for (int x = 0; x < kWidth; x += tiled ? kTile : kWidth) write_chunk(context, x, y);
        }
        exr_finish(&context);
        return folder.read("a.exr");
    }

private:
    void write_header(exr_context_t context) const {
        int part = 0;
        exr_add_part(context, nullptr, tiled ? EXR_STORAGE_TILED : EXR_STORAGE_SCANLINE, &part);
        const exr_attr_box2i_t display{{0, 0}, {99, 99}};
        const exr_attr_v2f_t centre{};
        exr_initialize_required_attr(context, 0, &display, &kData, 1, &centre, 1, EXR_LINEORDER_INCREASING_Y,
                                     compression);
        if (tiled) exr_set_tile_descriptor(context, 0, kTile, kTile, EXR_TILE_ONE_LEVEL, EXR_TILE_ROUND_DOWN);
        if (chromaticities) exr_attr_set_chromaticities(context, 0, "chromaticities", &*chromaticities);
        if (interop_id != nullptr) exr_attr_set_string(context, 0, "colorInteropID", interop_id);
        for (const auto& [name, value, step] : channels) {
            exr_add_channel(context, 0, name.c_str(), type, EXR_PERCEPTUALLY_LOGARITHMIC, step, step);
        }
        exr_write_header(context);
    }

    void write_chunk(exr_context_t context, int x, int y) const {
        exr_chunk_info_t chunk{};
        if (tiled) {
            exr_write_tile_chunk_info(context, 0, x / kTile, y / kTile, 0, 0, &chunk);
        } else {
            exr_write_scanline_chunk_info(context, 0, kData.min.y + y, &chunk);
        }
        exr_encode_pipeline_t pipeline = EXR_ENCODE_PIPELINE_INITIALIZER;
        exr_encoding_initialize(context, 0, &chunk, &pipeline);
        std::vector<std::vector<float>> planes(channels.size());
        for (std::size_t c = 0; c < channels.size(); ++c) {
            exr_coding_channel_info_t& out = pipeline.channels[c];
            const ExrChannel& channel = *std::ranges::find(channels, out.channel_name, &ExrChannel::name);
            for (int row = y / channel.step; row < kHeight; ++row) {
                planes[c].insert(planes[c].end(), kWidth, channel.value + slope * static_cast<float>(row));
            }
            out.encode_from_ptr = reinterpret_cast<const std::uint8_t*>(planes[c].data());
            out.user_data_type = EXR_PIXEL_FLOAT;
            out.user_bytes_per_element = 4;
            out.user_pixel_stride = 4;
            out.user_line_stride = 4 * kWidth;
        }
        exr_encoding_choose_default_routines(context, 0, &pipeline);
        exr_encoding_run(context, 0, &pipeline);
        exr_encoding_destroy(context, &pipeline);
    }
};

}  // namespace ludus::test
