#pragma once

#include <map>
#include <vector>

#include "gl.h"
#include "ludus/viewport/scene_source.h"

namespace ludus::viewport {

/// Where a mesh lies in the pool.
struct MeshRange {
    std::uint32_t first_index = 0;
    std::uint32_t index_count = 0;
    std::uint32_t first_vertex = 0;
};

/// Every mesh in one vertex and one index buffer, so that one call can draw any number of them.
class MeshPool {
public:
    MeshPool();

    /// Adds the meshes that it lacks, and returns the range of each of the scene's.
    [[nodiscard]] std::vector<MeshRange> update(const SceneSource& source);
    /// Its binding kInstanceBinding is left for a list of instances.
    [[nodiscard]] GLuint vertex_array() const { return *vertex_array_; }
    [[nodiscard]] std::uint64_t uploaded_bytes() const { return uploaded_bytes_; }

    static constexpr GLuint kInstanceBinding = 1;

private:
    struct Arena {
        gl::Buffer buffer;
        std::size_t used = 0;
        std::size_t capacity = 0;

        void reserve(std::size_t more);
        void append(ByteSpan bytes);
    };

    [[nodiscard]] MeshRange add(const MeshView& mesh);

    gl::VertexArray vertex_array_ = gl::make_vertex_array();
    Arena vertices_;
    Arena indices_;
    std::map<ContentKey, MeshRange> ranges_;
    std::uint64_t uploaded_bytes_ = 0;
};

}  // namespace ludus::viewport
