#pragma once

// An MTL file's materials as they are written.

#include <map>
#include <optional>

#include "ludus/core/diagnostic.h"
#include "ludus/import/source.h"
#include "ludus/scene/texture.h"

namespace ludus::obj {

struct MtlMap {
    std::string file;
    std::uint64_t line = 0;
    Vec2 offset{0};                    ///< -o
    Vec2 scale{1};                     ///< -s
    float base = 0;                    ///< -mm
    float gain = 1;                    ///< -mm
    float bump_multiplier = 1;         ///< -bm
    bool clamp = false;                ///< -clamp
    std::optional<Channel> channel;    ///< -imfchan
    std::optional<Encoding> encoding;  ///< -colorspace
};

/// Statements are kept by their keyword in lower case, and a synonym under the usual keyword.
struct MtlMaterial {
    SourcePtr library;
    std::uint64_t line = 0;
    bool by_blender = false;                          ///< Blender gives several statements meanings of its own.
    std::map<std::string, Vec3, std::less<>> values;  ///< One number fills all three.
    std::map<std::string, MtlMap, std::less<>> maps;
    Diagnostics log;  ///< What was wrong with its statements, which matters only if it is used.
};

using MtlMaterials = std::map<std::string, MtlMaterial, std::less<>>;

/// Adds a library's materials. Of two with one name, the first stays.
void read_mtl(const SourcePtr& library, MtlMaterials& materials, Diagnostics& log);

}  // namespace ludus::obj
