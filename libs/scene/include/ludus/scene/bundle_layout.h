#pragma once

// The container of a bundle: a header, aligned sections, and a directory of them (docs/bundle-format.md).

#include <array>
#include <cstdint>
#include <string_view>

#include "ludus/core/hash.h"

namespace ludus::layout {

inline constexpr std::array kMagic{'L', 'U', 'D', 'U', 'S', 'C', 'N', '\n'};
inline constexpr std::uint32_t kVersion = 1;

/// Sections start on a cache line, and the arrays in them on a vector register.
inline constexpr std::uint64_t kSectionAlignment = 64;
inline constexpr std::uint64_t kArrayAlignment = 16;

[[nodiscard]] constexpr std::uint64_t align_up(std::uint64_t offset, std::uint64_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

/// Four letters that say what a section holds.
struct Tag {
    std::array<char, 4> letters{};

    [[nodiscard]] constexpr std::string_view text() const { return {letters.data(), letters.size()}; }
    bool operator==(const Tag&) const = default;
};

[[nodiscard]] consteval Tag tag(std::string_view name) { return {{name[0], name[1], name[2], name[3]}}; }

/// Vertices, triangles and pixels. Unlike a table's, this tag may be on any number of sections.
inline constexpr Tag kDataTag = tag("DATA");
inline constexpr Tag kInfoTag = tag("INFO");
inline constexpr Tag kStringsTag = tag("TEXT");

/// Calls `visit` with the tag and the span of each table of records, of a SceneTables or a const SceneTables.
template <class AnyTables, class Visit>
void for_each_table(AnyTables& tables, const Visit& visit) {
    visit(tag("MESH"), tables.meshes);
    visit(tag("PART"), tables.parts);
    visit(tag("OBJS"), tables.objects);
    visit(tag("PLAC"), tables.placements);
    visit(tag("NODE"), tables.nodes);
    visit(tag("MATL"), tables.materials);
    visit(tag("TEXN"), tables.textures);
    visit(tag("IMAG"), tables.images);
    visit(tag("LEVL"), tables.image_levels);
    visit(tag("MEDI"), tables.media);
    visit(tag("LITE"), tables.lights);
    visit(tag("CAMR"), tables.cameras);
}

/// What a reader does with a section whose tag it does not know.
enum class Need : std::uint32_t { Optional, Required };

struct Header {
    std::array<char, 8> magic = kMagic;
    std::uint32_t version = kVersion;
    std::uint32_t section_count = 0;
    std::uint64_t directory = 0;  ///< Where the directory starts. It ends with the file.
    Digest directory_digest;
};

inline constexpr std::uint64_t kFirstSection = align_up(sizeof(Header), kSectionAlignment);

/// An entry of the directory. Each section starts at the first aligned byte after the one before it.
struct Section {
    Tag tag;
    Need need = Need::Required;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    Digest digest;
};

}  // namespace ludus::layout
