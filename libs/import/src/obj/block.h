#pragma once

// The first stage: a block of an OBJ file's lines, parsed with no knowledge of what came before it.

#include <string>
#include <vector>

#include "ludus/core/array.h"
#include "ludus/core/math.h"

namespace ludus::obj {

/// The most v, vt or vn records, and the most welded vertices, of a file. The bits above mark special indices.
inline constexpr std::uint32_t kMaxElements = (1U << 30U) - 1;
/// Stands for an index of 0, or one beyond kMaxElements.
inline constexpr std::uint32_t kBadIndex = kMaxElements + 1;
/// A negative index becomes this plus its index within the block, which is 0 or less if it reaches an earlier block.
inline constexpr std::uint32_t kRelativeIndex = 3U << 30U;

/// Indices from 1, and 0 for none.
struct Corner {
    std::uint32_t position;
    std::uint32_t uv;
    std::uint32_t normal;
    bool operator==(const Corner&) const = default;
};

struct Face {
    std::uint32_t corner_count;
    std::uint32_t line;  ///< Counted from 0 within the block.
};

/// Whatever is not a vertex or a face, and whatever is wrong with those.
struct Statement {
    enum class Kind : std::uint8_t { Keyword, Malformed, Commas, ShortFace };

    Kind kind = Kind::Keyword;
    std::string keyword;
    std::string arguments;
    std::size_t next_face = 0;
    std::uint32_t line = 0;
    std::uint32_t count = 1;  ///< Of like statements in a row, of which this is the first.
};

/// Its arrays keep their memory from one block to the next, and so stay in the processor's cache.
struct Block {
    Array<DVec3> positions;
    Array<Vec4> colors;  ///< Ends with the last position that has a colour.
    Array<Vec2> uvs;     ///< With v turned to run downwards.
    Array<Vec3> normals;
    Array<Corner> corners;
    Array<Face> faces;
    std::vector<Statement> statements;
    Corner highest{};     ///< Of each index.
    double farthest = 0;  ///< The largest magnitude of a coordinate.
    std::uint32_t line_count = 0;
};

/// How many bytes after its text the parser may look at.
inline constexpr std::size_t kBlockPadding = 32;

/// `text` is whole statements, each with its line end.
void parse_block(std::string_view text, Block& block);

}  // namespace ludus::obj
