#pragma once

// The header of Greg Turk's Polygon File Format: elements, each a table of records with scalar and list properties.

#include <optional>
#include <string>
#include <vector>

#include "ludus/import/source.h"

namespace ludus::ply {

/// Real headers have a few hundred bytes.
inline constexpr std::size_t kMaxHeaderBytes = std::size_t{1} << 20U;

enum class Format : std::uint8_t { Ascii, LittleEndian, BigEndian };
enum class Type : std::uint8_t { I8, U8, I16, U16, I32, U32, I64, U64, F32, F64 };

/// Calls `visit` with a zero of the C++ type that `type` stands for.
template <class Visit>
auto visit_type(Type type, const Visit& visit) {
    switch (type) {
        case Type::I8: return visit(std::int8_t{});
        case Type::U8: return visit(std::uint8_t{});
        case Type::I16: return visit(std::int16_t{});
        case Type::U16: return visit(std::uint16_t{});
        case Type::I32: return visit(std::int32_t{});
        case Type::U32: return visit(std::uint32_t{});
        case Type::I64: return visit(std::int64_t{});
        case Type::U64: return visit(std::uint64_t{});
        case Type::F32: return visit(float{});
        default: return visit(double{});
    }
}

[[nodiscard]] inline std::size_t size_of(Type type) {
    return visit_type(type, [](auto value) { return sizeof value; });
}

/// Names of properties and elements are in lower case.
struct Property {
    std::string name;
    Type type = Type::F32;
    std::optional<Type> length_type;  ///< For a list.
};

struct Element {
    std::string name;
    std::size_t count = 0;
    std::vector<Property> properties;
};

struct TextureFile {
    std::string reference;
    std::uint64_t line = 0;
};

struct Header {
    Format format = Format::Ascii;
    std::vector<Element> elements;
    std::vector<TextureFile> textures;  ///< From MeshLab's "comment TextureFile".
    std::uint64_t bytes = 0;
    std::uint64_t lines = 0;
};

/// Also checks that the rest of the file is long enough for the declared counts, so that they are safe to allocate.
[[nodiscard]] Header read_header(const Source& source);

[[noreturn]] void refuse_truncated(const Source& source, const Element& element);

}  // namespace ludus::ply
