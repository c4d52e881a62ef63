#pragma once

// OpenEXR's C core, over memory and with Failures in place of its result codes.

#include <memory>
#include <vector>

#include <openexr.h>

#include "codecs/codec.h"

namespace ludus::exr {

struct Finish {
    void operator()(exr_context_t context) const { exr_finish(&context); }
};
using Context = std::unique_ptr<std::remove_pointer_t<exr_context_t>, Finish>;

/// Settings under which the library prints nothing, and hands `user_data` to the stream functions.
[[nodiscard]] exr_context_initializer_t quiet_settings(void* user_data);
/// What the library last said on this thread of the failure `result`.
[[nodiscard]] std::string explain(exr_result_t result);

struct Channel {
    std::string_view name;
    bool is_half = false;
    std::uint32_t step_x = 1;  ///< Pixels from one sample to the next.
    std::uint32_t step_y = 1;
};

/// Where a channel's samples go: into one channel of an F16 or F32 image that has a pixel for each of them.
struct Target {
    std::string_view channel;
    Image* image = nullptr;
    std::size_t slot = 0;
};

/// The largest level of a file's first part that is not deep, over its data window.
class Reader {
public:
    explicit Reader(const ImageFile& file);
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    ~Reader() = default;

    [[nodiscard]] const std::vector<Channel>& channels() const { return channels_; }
    [[nodiscard]] std::vector<const exr_attribute_t*> attributes() const;
    /// Checked against the limits.
    [[nodiscard]] ImageShape shape(PixelFormat format) const;
    /// An image with room for one channel's samples, as 32-bit floats.
    [[nodiscard]] Image plane_for(const Channel& channel) const;

    /// Decompresses the chunks in parallel.
    void read(std::span<const Target> targets) const;

private:
    /// A block of scanlines or a tile, and where it starts within the data window.
    struct Chunk {
        exr_chunk_info_t info{};
        std::size_t x = 0;
        std::size_t y = 0;
    };

    void check(exr_result_t result) const;
    [[nodiscard]] exr_storage_t find_flat_part();
    void list_channels();
    void list_scanline_blocks();
    void list_tiles();
    void add_chunk(const Chunk& chunk);
    void decode(std::span<const Chunk> chunks, std::span<const Target> targets) const;

    ImageFile file_;
    Context context_;
    int part_ = 0;
    exr_attr_box2i_t window_{};
    ImageShape size_;
    std::vector<Channel> channels_;
    std::vector<Chunk> chunks_;
};

}  // namespace ludus::exr
