#pragma once

// What the codecs share. Each has a probe, which reads and checks the header, and a decoder; both throw.

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>
#include <string_view>

#include "ludus/image/image.h"

namespace ludus {

/// An image file in memory, and the ways to refuse it.
struct ImageFile {
    ByteSpan bytes;
    std::string_view name;
    std::string_view format;   ///< "PNG" and so on, for messages.
    std::uint64_t unread = 0;  ///< How many bytes of the file follow `bytes`. Only a probe does without them.

    [[nodiscard]] std::uint64_t size() const { return bytes.size() + unread; }

    [[noreturn]] void malformed(std::string_view cause) const;
    [[noreturn]] void truncated() const;
    [[noreturn]] void unsupported(std::string_view feature) const;

    /// The shape that a header declares, if it is not empty and lies within the limits.
    [[nodiscard]] ImageShape checked_shape(std::int64_t width, std::int64_t height, PixelFormat pixel_format) const;
    /// Refuses a file that is too short for its pixels, which at their best compression take `least_bytes`.
    void require_bytes(const ImageShape& shape, std::uint64_t least_bytes) const;
};

/// Deflate at its best spends two bits on a match of 258 bytes.
inline constexpr std::uint64_t kMaxDeflateRatio = 1032;

/// Reads a file from front to back, and refuses it as truncated rather than pass its end.
class ByteReader {
public:
    explicit ByteReader(const ImageFile& file) : file_(&file), rest_(file.bytes) {}

    [[nodiscard]] ByteSpan rest() const { return rest_; }

    ByteSpan take(std::size_t count) {
        if (count > rest_.size()) file_->truncated();
        const ByteSpan taken = rest_.first(count);
        rest_ = rest_.subspan(count);
        return taken;
    }
    std::uint8_t byte() { return std::to_integer<std::uint8_t>(take(1).front()); }

    template <class Integer>
    Integer integer(std::endian order) {
        Integer value{};
        std::memcpy(&value, take(sizeof value).data(), sizeof value);
        return order == std::endian::native ? value : std::byteswap(value);
    }

    /// The next run of characters that are not white space. What ends it is left unread.
    std::string_view word();
    /// The next word, which must be a number: std::int64_t or float.
    template <class Number>
    Number number();
    /// The rest of the line, without its LF or CRLF.
    std::string_view line();

private:
    const ImageFile* file_;
    ByteSpan rest_;
};

[[nodiscard]] inline const std::uint8_t* octets(ByteSpan bytes) {
    return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

inline void append_bytes(Bytes& out, ByteSpan bytes) {
    out.resize(out.size() + bytes.size());
    std::ranges::copy(bytes, std::span(out).last(bytes.size()).begin());
}

[[nodiscard]] ImageShape probe_png(const ImageFile& file);
[[nodiscard]] Image decode_png(const ImageFile& file);

[[nodiscard]] ImageShape probe_jpeg(const ImageFile& file);
[[nodiscard]] Image decode_jpeg(const ImageFile& file);

[[nodiscard]] ImageShape probe_webp(const ImageFile& file);
[[nodiscard]] Image decode_webp(const ImageFile& file);

[[nodiscard]] ImageShape probe_pfm(const ImageFile& file);
[[nodiscard]] Image decode_pfm(const ImageFile& file);

[[nodiscard]] ImageShape probe_radiance(const ImageFile& file);
[[nodiscard]] Image decode_radiance(const ImageFile& file);

inline constexpr std::string_view kExrMagic = "v/1\x01";
[[nodiscard]] ImageShape probe_exr(const ImageFile& file);
[[nodiscard]] Image decode_exr(const ImageFile& file);

/// TGA has no magic number, but few other files start with a consistent TGA header.
[[nodiscard]] bool looks_like_tga(ByteSpan bytes);
[[nodiscard]] ImageShape probe_tga(const ImageFile& file);
[[nodiscard]] Image decode_tga(const ImageFile& file);

}  // namespace ludus
