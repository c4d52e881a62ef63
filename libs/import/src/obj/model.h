#pragma once

// The second stage: an OBJ file's content, with its faces welded and sorted into the meshes that they will become.

#include "ludus/core/diagnostic.h"
#include "ludus/core/progress.h"
#include "ludus/import/source.h"
#include "obj/welder.h"

namespace ludus::obj {

/// A name and the line that first gives it.
struct Mention {
    std::string name;
    std::uint64_t line = 0;
};

/// The names from the o and g statements in force. Either may be empty.
struct Group {
    std::string object;
    std::string name;
    auto operator<=>(const Group&) const = default;
};

enum class Normals : std::uint8_t {
    Authored,
    Flat,
    Smooth,  ///< In place of a normal's index, each corner has its smoothing group's number.
};

struct MeshPlan {
    Index group = 0;
    Index material = 0;
    Normals normals = Normals::Flat;
    std::uint64_t line = 0;
    std::vector<Run> runs;
};

/// The attribute arrays count from 1, as the file does. Element 0 is zero, and stands for a missing value.
struct Model {
    GrowingArray<Vec3> positions;
    GrowingArray<Vec3> residuals;  ///< What rounding took from each position. Empty if none is far.
    GrowingArray<Vec4> colors;     ///< Empty if no position has one.
    GrowingArray<Vec2> uvs;
    GrowingArray<Vec3> normals;
    Welder welder;
    std::vector<MeshPlan> meshes;
    std::vector<Group> groups;       ///< Those that have faces.
    std::vector<Mention> materials;  ///< Those that have faces. Faces before any usemtl have one with no name.
    std::vector<Mention> libraries;  ///< The arguments of each mtllib.
};

/// Every position index of the result is in range. Any other index may be too high, which has been reported.
void read_model(const Source& text, Model& model, Diagnostics& log, Progress& progress);

}  // namespace ludus::obj
