#include "codecs/exr_file.h"

#include <algorithm>
#include <utility>

#include "ludus/core/parallel.h"

namespace ludus::exr {
namespace {

// A task reuses its buffers from chunk to chunk, so it should have a good many small ones.
constexpr std::size_t kBytesPerTask = std::size_t{1} << 20U;

std::string& last_message() {
    thread_local std::string message;
    return message;
}

std::int64_t read_memory(exr_const_context_t /*context*/, void* user_data, void* out, std::uint64_t size,
                         std::uint64_t offset, exr_stream_error_func_ptr_t /*report*/) {
    const ByteSpan bytes = static_cast<const ImageFile*>(user_data)->bytes;
    if (offset >= bytes.size()) return 0;
    size = std::min<std::uint64_t>(size, bytes.size() - offset);
    std::memcpy(out, &bytes[offset], size);
    return static_cast<std::int64_t>(size);
}

std::int64_t memory_size(exr_const_context_t /*context*/, void* user_data) {
    return static_cast<std::int64_t>(static_cast<const ImageFile*>(user_data)->size());
}

/// How many times smaller a chunk can be than its pixels.
std::uint64_t best_ratio(unsigned compression) {
    if (compression == EXR_COMPRESSION_NONE) return 1;
    // PXR24 drops a quarter of the bytes and then deflates; the others up to B44A do no better.
    if (compression <= EXR_COMPRESSION_B44A) return 2 * kMaxDeflateRatio;
    // DWA deflates one value for a flat block of 8 x 8 pixels, and HTJ2K stores only headers for a flat chunk.
    return 1024 * kMaxDeflateRatio;
}

/// The library takes such a file for ZIP, and then calls it corrupt.
bool has_unknown_compression(std::string_view content) {
    using namespace std::string_view_literals;
    // The attribute's name, type and size, which its value follows.
    constexpr std::string_view kAttribute = "compression\0compression\0\1\0\0\0"sv;
    const std::size_t at = content.find(kAttribute);
    return at != std::string_view::npos && at + kAttribute.size() < content.size() &&
           content[at + kAttribute.size()] >= EXR_COMPRESSION_LAST_TYPE;
}

/// Points the library at the place of a chunk's samples, or makes it skip a channel that has no target.
void aim(exr_coding_channel_info_t& channel, std::span<const Target> targets, std::size_t x, std::size_t y) {
    const auto target = std::ranges::find(targets, std::string_view(channel.channel_name), &Target::channel);
    channel.decode_to_ptr = nullptr;
    if (target == targets.end() || channel.height == 0) return;
    const auto& [width, height, format] = target->image->shape;
    const auto step_y = static_cast<std::size_t>(channel.y_samples);
    const std::size_t first = (y + step_y - 1) / step_y * width + x;
    channel.decode_to_ptr =
        &target->image->samples<std::uint8_t>()[(first * format.channels + target->slot) * format.sample_bytes()];
    channel.user_data_type = format.type == SampleType::F16 ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT;
    channel.user_bytes_per_element = static_cast<std::int16_t>(format.sample_bytes());
    channel.user_pixel_stride = static_cast<std::int32_t>(format.pixel_bytes());
    channel.user_line_stride = static_cast<std::int32_t>(format.pixel_bytes() * width);
}

}  // namespace

exr_context_initializer_t quiet_settings(void* user_data) {
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.user_data = user_data;
    settings.error_handler_fn = [](exr_const_context_t, exr_result_t, const char* text) { last_message() = text; };
    last_message().clear();
    return settings;
}

std::string explain(exr_result_t result) {
    return last_message().empty() ? exr_get_default_error_message(result) : std::exchange(last_message(), {});
}

Reader::Reader(const ImageFile& file) : file_(file) {
    exr_context_initializer_t settings = quiet_settings(&file_);
    settings.read_fn = read_memory;
    settings.size_fn = memory_size;
    check(exr_start_read(std::out_ptr(context_), "the file", &settings));

    if (has_unknown_compression(as_text(file.bytes))) file.unsupported("a compression that this build's library lacks");

    const exr_storage_t storage = find_flat_part();
    check(exr_get_data_window(context_.get(), part_, &window_));
    size_ = file.checked_shape(std::int64_t{window_.max.x} - window_.min.x + 1,
                               std::int64_t{window_.max.y} - window_.min.y + 1, {SampleType::F16, 1});
    list_channels();
    if (file.unread > 0) {
        // The chunks lie all over the file, so a probe of its head can only check their sum.
        exr_compression_t compression{};
        check(exr_get_compression(context_.get(), part_, &compression));
        file.require_bytes(size_, size_.bytes() / best_ratio(compression));
    } else if (storage == EXR_STORAGE_TILED) {
        list_tiles();
    } else {
        list_scanline_blocks();
    }
}

void Reader::check(exr_result_t result) const {
    // This covers EXR_ERR_OUT_OF_MEMORY too, which the library returns for a corrupt deflate stream.
    if (result != EXR_ERR_SUCCESS) file_.malformed("it is truncated or corrupt (" + explain(result) + ")");
}

exr_storage_t Reader::find_flat_part() {
    int count = 0;
    check(exr_get_count(context_.get(), &count));
    for (part_ = 0; part_ < count; ++part_) {
        exr_storage_t storage{};
        check(exr_get_storage(context_.get(), part_, &storage));
        if (storage == EXR_STORAGE_SCANLINE || storage == EXR_STORAGE_TILED) return storage;
    }
    file_.unsupported("only deep data");
}

void Reader::list_channels() {
    const exr_attr_chlist_t* list = nullptr;
    check(exr_get_channels(context_.get(), part_, &list));
    for (const auto& entry : std::span(list->entries, static_cast<std::size_t>(list->num_channels))) {
        channels_.push_back({entry.name.str, entry.pixel_type == EXR_PIXEL_HALF,
                             static_cast<std::uint32_t>(entry.x_sampling),
                             static_cast<std::uint32_t>(entry.y_sampling)});
    }
    if (channels_.empty()) file_.malformed("it has no channels");
}

void Reader::list_scanline_blocks() {
    std::int32_t lines = 0;
    check(exr_get_scanlines_per_chunk(context_.get(), part_, &lines));
    for (Chunk chunk; chunk.y < size_.height; chunk.y += static_cast<std::size_t>(lines)) {
        check(exr_read_scanline_chunk_info(context_.get(), part_, window_.min.y + static_cast<int>(chunk.y),
                                           &chunk.info));
        add_chunk(chunk);
    }
}

void Reader::list_tiles() {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    check(exr_get_tile_descriptor(context_.get(), part_, &width, &height, nullptr, nullptr));
    for (Chunk chunk; chunk.y < size_.height; chunk.y += height) {
        for (chunk.x = 0; chunk.x < size_.width; chunk.x += width) {
            check(exr_read_tile_chunk_info(context_.get(), part_, static_cast<int>(chunk.x / width),
                                           static_cast<int>(chunk.y / height), 0, 0, &chunk.info));
            add_chunk(chunk);
        }
    }
}

void Reader::add_chunk(const Chunk& chunk) {
    if (chunk.info.packed_size < chunk.info.unpacked_size / best_ratio(chunk.info.compression)) {
        file_.malformed("a chunk is too short for its pixels");
    }
    chunks_.push_back(chunk);
}

std::vector<const exr_attribute_t*> Reader::attributes() const {
    std::int32_t count = 0;
    check(exr_get_attribute_count(context_.get(), part_, &count));
    std::vector<const exr_attribute_t*> list(static_cast<std::size_t>(count));
    check(exr_get_attribute_list(context_.get(), part_, EXR_ATTR_LIST_FILE_ORDER, &count, list.data()));
    return list;
}

ImageShape Reader::shape(PixelFormat format) const { return file_.checked_shape(size_.width, size_.height, format); }

Image Reader::plane_for(const Channel& channel) const {
    return Image(
        file_.checked_shape(size_.width / channel.step_x, size_.height / channel.step_y, {SampleType::F32, 1}));
}

void Reader::decode(std::span<const Chunk> chunks, std::span<const Target> targets) const {
    exr_decode_pipeline_t pipeline = EXR_DECODE_PIPELINE_INITIALIZER;
    const auto destroy = [this](exr_decode_pipeline_t* used) { exr_decoding_destroy(context_.get(), used); };
    const std::unique_ptr<exr_decode_pipeline_t, decltype(destroy)> owner(&pipeline, destroy);
    check(exr_decoding_initialize(context_.get(), part_, &chunks.front().info, &pipeline));
    for (const Chunk& chunk : chunks) {
        check(exr_decoding_update(context_.get(), part_, &chunk.info, &pipeline));
        for (auto& channel : std::span(pipeline.channels, channels_.size())) aim(channel, targets, chunk.x, chunk.y);
        check(exr_decoding_choose_default_routines(context_.get(), part_, &pipeline));
        check(exr_decoding_run(context_.get(), part_, &pipeline));
    }
}

void Reader::read(std::span<const Target> targets) const {
    const std::size_t grain = 1 + kBytesPerTask / (chunks_.front().info.unpacked_size + 1);
    parallel_ranges(chunks_.size(), grain, [&](std::size_t begin, std::size_t end) {
        decode(std::span(chunks_).subspan(begin, end - begin), targets);
    });
}

}  // namespace ludus::exr
