#include <algorithm>

#include "codecs/exr_file.h"
#include "ludus/image/encode.h"
#include "rows.h"

namespace ludus {
namespace {

// Noisy floats hardly compress, so higher levels only cost time.
constexpr int kZipLevel = 1;

void check(exr_result_t result) {
    if (result != EXR_ERR_SUCCESS) fail(code::kInvalidArgument, {}, "cannot encode OpenEXR: " + exr::explain(result));
}

std::int64_t write_memory(exr_const_context_t /*context*/, void* user_data, const void* data, std::uint64_t size,
                          std::uint64_t offset, exr_stream_error_func_ptr_t /*report*/) {
    Bytes& file = *static_cast<Bytes*>(user_data);
    // No exception may pass through the C library.
    if (offset + size > file.size() && !guarded([&] { file.resize(offset + size); })) return -1;
    std::copy_n(static_cast<const std::byte*>(data), size, file.data() + offset);
    return static_cast<std::int64_t>(size);
}

ImageShape common_size(const LayeredImage& image) {
    const auto fits = [&](const LayeredImage::Layer& layer) {
        const ImageShape& first = image.layers.front().image.shape;
        const PixelFormat format{SampleType::F32, static_cast<std::uint16_t>(layer.channels.size())};
        return is_complete(layer.image.view()) && layer.image.shape == ImageShape{first.width, first.height, format};
    };
    if (image.layers.empty() || !std::ranges::all_of(image.layers, fits)) {
        fail(code::kInvalidArgument, {}, "OpenEXR takes 32-bit float layers of one size, with a name for each channel");
    }
    return image.layers.front().image.shape;
}

void write_header(exr_context_t context, const LayeredImage& image, const ImageShape& size) {
    int part = 0;
    check(exr_set_longname_support(context, 1));
    check(exr_add_part(context, nullptr, EXR_STORAGE_SCANLINE, &part));
    check(exr_initialize_required_attr_simple(context, part, static_cast<std::int32_t>(size.width),
                                              static_cast<std::int32_t>(size.height), EXR_COMPRESSION_ZIP));
    check(exr_set_zip_compression_level(context, part, kZipLevel));
    for (const LayeredImage::Layer& layer : image.layers) {
        for (const std::string& name : layer.channels) {
            check(exr_add_channel(context, part, name.c_str(), EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
        }
    }
    for (const auto& [name, text] : image.attributes)
        check(exr_attr_set_string(context, part, name.c_str(), text.c_str()));
    check(exr_write_header(context));
}

/// Points the library at a channel's samples from row `y` on.
void aim(exr_coding_channel_info_t& channel, const LayeredImage& image, std::size_t y) {
    for (const auto& [names, layer] : image.layers) {
        const auto name = std::ranges::find(names, channel.channel_name);
        if (name == names.end()) continue;
        const std::size_t row_bytes = layer.shape.width * layer.shape.format.pixel_bytes();
        const auto slot = static_cast<std::size_t>(name - names.begin());
        channel.encode_from_ptr = octets(layer.pixels) + y * row_bytes + slot * sizeof(float);
        channel.user_pixel_stride = static_cast<std::int32_t>(layer.shape.format.pixel_bytes());
        channel.user_line_stride = static_cast<std::int32_t>(row_bytes);
    }
}

/// The library writes chunks only in order, so its pipeline stops short of writing and blocks compress in parallel.
Bytes compress_block(exr_context_t context, const LayeredImage& image, int y) {
    exr_chunk_info_t chunk{};
    check(exr_write_scanline_chunk_info(context, 0, y, &chunk));
    exr_encode_pipeline_t pipeline = EXR_ENCODE_PIPELINE_INITIALIZER;
    const auto destroy = [context](exr_encode_pipeline_t* used) { exr_encoding_destroy(context, used); };
    const std::unique_ptr<exr_encode_pipeline_t, decltype(destroy)> owner(&pipeline, destroy);
    check(exr_encoding_initialize(context, 0, &chunk, &pipeline));
    for (auto& channel : std::span(pipeline.channels, static_cast<std::size_t>(pipeline.channel_count))) {
        aim(channel, image, static_cast<std::size_t>(y));
    }
    check(exr_encoding_choose_default_routines(context, 0, &pipeline));
    pipeline.yield_until_ready_fn = nullptr;
    pipeline.write_fn = nullptr;
    check(exr_encoding_run(context, 0, &pipeline));
    Bytes block;
    append_bytes(block, {static_cast<const std::byte*>(pipeline.compressed_buffer), pipeline.compressed_bytes});
    return block;
}

}  // namespace

Result<Bytes> encode_exr(const LayeredImage& image) {
    return guarded([&] {
        const ImageShape size = common_size(image);
        Bytes file;
        exr_context_initializer_t settings = exr::quiet_settings(&file);
        settings.write_fn = write_memory;
        exr::Context context;
        check(exr_start_write(std::out_ptr(context), "the image", EXR_WRITE_FILE_DIRECTLY, &settings));
        write_header(context.get(), image, size);

        std::int32_t lines = 0;
        check(exr_get_scanlines_per_chunk(context.get(), 0, &lines));
        const auto first_row = [lines](std::size_t block) { return static_cast<int>(block) * lines; };
        std::vector<Bytes> blocks((size.height - 1) / static_cast<std::size_t>(lines) + 1);
        parallel_for(blocks.size(),
                     [&](std::size_t i) { blocks[i] = compress_block(context.get(), image, first_row(i)); });
        for (std::size_t i = 0; i < blocks.size(); ++i) {
            const Bytes block = std::move(blocks[i]);
            check(exr_write_scanline_chunk(context.get(), 0, first_row(i), block.data(), block.size()));
        }
        context.reset();
        return file;
    });
}

}  // namespace ludus
