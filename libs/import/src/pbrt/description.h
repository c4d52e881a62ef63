#pragma once

// A pbrt scene as its files state it, in pbrt's coordinates. Names are not yet resolved, because pbrt lets a file use
// a material, texture, medium or object before it defines it.

#include <deque>
#include <unordered_map>

#include "pbrt/geometry.h"
#include "pbrt/statement.h"

namespace ludus {
struct ImportJob;
}

namespace ludus::pbrt {

/// What names stand for. pbrt-v3 lets a file define a name again; each time it does, a new epoch begins, and a
/// statement sees the definitions of its own epoch.
class Definitions {
public:
    /// Moves `epoch` on if the name is taken.
    void define(const std::string& name, Index value, std::uint32_t& epoch);
    /// kNone for a name that is never defined.
    [[nodiscard]] Index find(std::string_view name, std::uint32_t epoch) const;

private:
    std::unordered_map<std::string, std::vector<std::pair<std::uint32_t, Index>>> by_name_;
};

/// What the graphics state says of a shape. Each index is a statement's.
struct Surface {
    Index material = kNone;
    Index light = kNone;
    Index alpha = kNone;
    Index inside = kNone;
    Index outside = kNone;
    bool is_reversed = false;
    bool operator==(const Surface&) const = default;
};

struct Shape {
    Affine transform{1};
    Index geometry = kNone;
    Surface surface;
};

/// The shapes between ObjectBegin and ObjectEnd.
struct Group {
    std::string name;
    Place place;
    std::vector<Shape> shapes;
};

struct Instance {
    Affine transform{1};
    Index reference = kNone;  ///< The statement that names the group.
};

struct Description {
    /// Equal statements that define nothing are stored once.
    std::deque<Statement> statements;
    Definitions float_textures;
    Definitions spectrum_textures;
    Definitions materials;
    Definitions media;
    Definitions groups_by_name;
    std::vector<Index> textures;
    std::vector<Index> named_materials;
    std::vector<Index> named_media;
    std::vector<Index> lights;

    std::vector<Geometry> geometries;
    std::vector<Shape> shapes;
    std::vector<Group> groups;
    Array<Instance> instances;

    std::optional<Statement> camera;  ///< Its transform takes the camera to the world.
    Index camera_medium = kNone;
    double target_distance = 1;  ///< Of the LookAt before the camera. Only an editor cares.
    Statement film;
    Statement sampler;
    Statement integrator;
};

/// Reads the entry and all that it includes.
[[nodiscard]] Description parse(const ImportJob& job);

/// pbrt takes every path from the entry's folder. Failing that, it is tried from the folder of the file that gives it,
/// and only then may a file of the same name stand in.
[[nodiscard]] Result<SourcePtr> find_file(const ImportJob& job, std::string_view reference, const Place& place);

}  // namespace ludus::pbrt
