#include "mesh_pool.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <set>

#include <glm/ext/vector_int4_sized.hpp>
#include <glm/ext/vector_uint4_sized.hpp>

#include "ludus/core/parallel.h"

namespace ludus::viewport {
namespace {

/// A zero normal or tangent stands for none.
struct Vertex {
    Vec3 position;
    glm::i16vec4 normal;
    glm::i8vec4 tangent;
    Vec4 uv;
    glm::u16vec4 color;
};

template <class T>
T attribute(std::span<const T> values, std::size_t index, float otherwise) {
    return values.empty() ? T(otherwise) : values[index];
}

Array<Vertex> interleave(const MeshView& mesh) {
    constexpr std::size_t kGrain = 32768;
    Array<Vertex> vertices(mesh.positions.size());
    parallel_ranges(vertices.size(), kGrain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            vertices[i] = {mesh.positions[i], Vec4(attribute(mesh.normals, i, 0), 0) * 32767.0F,
                           attribute(mesh.tangents, i, 0) * 127.0F,
                           Vec4(attribute(mesh.uv0, i, 0), attribute(mesh.uv1, i, 0)),
                           clamp(attribute(mesh.colors, i, 1), 0.0F, 1.0F) * 65535.0F};
        }
    });
    return vertices;
}

}  // namespace

MeshPool::MeshPool() {
    struct Attribute {
        GLint size;
        GLenum type;
        GLuint offset;
    };
    constexpr auto kAttributes = std::to_array<Attribute>({{3, GL_FLOAT, offsetof(Vertex, position)},
                                                           {4, GL_SHORT, offsetof(Vertex, normal)},
                                                           {4, GL_BYTE, offsetof(Vertex, tangent)},
                                                           {4, GL_FLOAT, offsetof(Vertex, uv)},
                                                           {4, GL_UNSIGNED_SHORT, offsetof(Vertex, color)}});
    GLuint location = 0;
    for (const Attribute& format : kAttributes) {
        glEnableVertexArrayAttrib(*vertex_array_, location);
        glVertexArrayAttribFormat(*vertex_array_, location, format.size, format.type, GL_TRUE, format.offset);
        glVertexArrayAttribBinding(*vertex_array_, location++, 0);
    }
    glEnableVertexArrayAttrib(*vertex_array_, location);
    glVertexArrayAttribIFormat(*vertex_array_, location, 1, GL_UNSIGNED_INT, 0);
    glVertexArrayAttribBinding(*vertex_array_, location, kInstanceBinding);
    glVertexArrayBindingDivisor(*vertex_array_, kInstanceBinding, 1);
}

void MeshPool::Arena::reserve(std::size_t more) {
    if (used + more <= capacity) return;
    gl::Buffer larger = gl::make_buffer();
    capacity = used + std::max(more, used / 4);
    glNamedBufferStorage(*larger, static_cast<GLsizeiptr>(capacity), nullptr, GL_DYNAMIC_STORAGE_BIT);
    if (used > 0) glCopyNamedBufferSubData(*buffer, *larger, 0, 0, static_cast<GLsizeiptr>(used));
    buffer = std::move(larger);
}

void MeshPool::Arena::append(ByteSpan bytes) {
    if (!bytes.empty()) glNamedBufferSubData(*buffer, static_cast<GLintptr>(used), std::ssize(bytes), bytes.data());
    used += bytes.size();
}

MeshRange MeshPool::add(const MeshView& mesh) {
    const MeshRange range{static_cast<std::uint32_t>(indices_.used / sizeof(std::uint32_t)),
                          static_cast<std::uint32_t>(3 * mesh.triangles.size()),
                          static_cast<std::uint32_t>(vertices_.used / sizeof(Vertex))};
    vertices_.append(bytes_of(interleave(mesh)));
    indices_.append(bytes_of(mesh.triangles));
    uploaded_bytes_ += mesh.positions.size() * sizeof(Vertex) + mesh.triangles.size_bytes();
    return range;
}

std::vector<MeshRange> MeshPool::update(const SceneSource& source) {
    std::vector<Keyed<MeshView>> meshes;
    std::size_t needed = 0;
    for (Index i = 0; i < source.tables.meshes.size(); ++i) {
        needed += meshes.emplace_back(source.mesh(i)).content.positions.size() * sizeof(Vertex);
    }
    // Meshes that have left the scene stay, for an undo, until they take most of the pool.
    const bool grows = std::ranges::any_of(meshes, [&](const auto& mesh) { return !ranges_.contains(mesh.key); });
    if (grows && vertices_.used > 3 * needed) {
        ranges_.clear();
        vertices_ = {};
        indices_ = {};
    }

    std::set<ContentKey> added;
    std::size_t vertex_bytes = 0;
    std::size_t index_bytes = 0;
    for (const auto& [key, mesh] : meshes) {
        if (ranges_.contains(key) || !added.insert(key).second) continue;
        vertex_bytes += mesh.positions.size() * sizeof(Vertex);
        index_bytes += mesh.triangles.size_bytes();
    }
    vertices_.reserve(vertex_bytes);
    indices_.reserve(index_bytes);
    glVertexArrayVertexBuffer(*vertex_array_, 0, *vertices_.buffer, 0, sizeof(Vertex));
    glVertexArrayElementBuffer(*vertex_array_, *indices_.buffer);

    std::vector<MeshRange> ranges;
    ranges.reserve(meshes.size());
    for (const auto& [key, mesh] : meshes) {
        const auto [place, is_new] = ranges_.try_emplace(key);
        if (is_new) place->second = add(mesh);
        ranges.push_back(place->second);
    }
    return ranges;
}

}  // namespace ludus::viewport
