#pragma once

#include <optional>
#include <vector>

#include "ludus/viewport/viewport.h"
#include "materials.h"
#include "mesh_pool.h"
#include "projection.h"

namespace ludus::viewport {

/// One part of one placement.
struct Instance {
    DVec3 centre;
    double radius;
    Index placement;
    Index part;
    Index material;
    Index mesh;
    Coverage coverage;
    bool mirrored;
};

/// The scene's placed parts, sorted so that those of one material make one draw call.
class Instances {
public:
    Instances(const MeshPool& meshes, const Materials& materials) : meshes_(&meshes), materials_(&materials) {}

    void update(const SceneTables& tables, std::vector<MeshRange> ranges);
    [[nodiscard]] std::span<const Instance> all() const { return instances_; }
    [[nodiscard]] const DBounds& bounds() const { return bounds_; }
    /// Leaves out what is far larger than the parts that have the triangles, such as a ground plane.
    [[nodiscard]] const DBounds& core() const { return core_; }
    /// Changes when shadows may have.
    [[nodiscard]] Digest shape() const { return shape_; }

    enum class Pass : std::uint8_t { Camera, Shadow };
    /// Chooses what the next draws draw, and gives the shaders the view. A camera's blended parts are ordered from far
    /// to near; a shadow is cast by both sides of a surface.
    void cull(const ViewProjection& view, Pass pass);
    /// Draws what cull() chose of the coverages from `first` to `last`, with the program in use.
    FrameStats draw(Coverage first, Coverage last) const;

private:
    /// OpenGL's DrawElementsIndirectCommand.
    struct Command {
        std::uint32_t index_count;
        std::uint32_t instance_count;
        std::uint32_t first_index;
        std::uint32_t first_vertex;
        std::uint32_t first_instance;
    };
    struct Batch {
        const Instance* first;
        std::size_t first_command;
        std::size_t command_count;
    };

    void find_core(const SceneTables& tables);
    void make_batches();

    const MeshPool* meshes_;
    const Materials* materials_;
    std::vector<MeshRange> ranges_;
    std::vector<Instance> instances_;
    DBounds bounds_;
    DBounds core_;
    Digest shape_;

    Pass pass_ = Pass::Camera;
    std::vector<std::uint32_t> visible_;
    std::vector<Command> commands_;
    std::vector<Batch> batches_;
    gl::Buffer transform_buffer_ = gl::make_buffer();
    gl::Buffer view_buffer_ = gl::make_buffer();
    gl::Buffer visible_buffer_ = gl::make_buffer();
    gl::Buffer command_buffer_ = gl::make_buffer();
};

}  // namespace ludus::viewport
