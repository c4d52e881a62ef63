#include "instances.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include <glm/ext/matrix_float4x4.hpp>

namespace ludus::viewport {
namespace {

/// The columns of the basis with the high part of the translation in their w, and then the low part.
using PackedTransform = std::array<Vec4, 4>;

PackedTransform pack(const Affine& transform) {
    const SplitPoint place(transform[3]);
    return {Vec4(transform[0], place.high.x), Vec4(transform[1], place.high.y), Vec4(transform[2], place.high.z),
            Vec4(place.low, 0)};
}

struct ViewBlock {
    glm::mat4 to_clip;
    Vec4 origin_high;
    Vec4 origin_low;
};

}  // namespace

void Instances::update(const SceneTables& tables, std::vector<MeshRange> ranges) {
    ranges_ = std::move(ranges);
    instances_.clear();
    batches_.clear();
    bounds_ = {};
    for (Index i = 0; i < tables.placements.size(); ++i) {
        const Placement& placement = tables.placements[i];
        const Object& object = tables.objects[placement.object];
        for (Index part = object.first_part; part < object.first_part + object.part_count; ++part) {
            const auto [mesh, material, inside, outside] = tables.parts[part];
            const DBounds box = transform_bounds(placement.to_world, tables.meshes[mesh].bounds);
            const Coverage coverage = (*materials_)[material].coverage;
            if (box.empty() || coverage == Coverage::None) continue;
            bounds_.grow(box);
            instances_.push_back(
                {box.centre(), length(box.size()) / 2, i, part, material, mesh, coverage, mirrors(placement.to_world)});
        }
    }
    std::ranges::stable_sort(instances_, {}, [](const Instance& instance) {
        return std::tuple(instance.coverage, instance.material, instance.mirrored, instance.mesh);
    });

    find_core(tables);

    std::vector<PackedTransform> transforms;
    std::vector<glm::uvec4> shapes;
    transforms.reserve(instances_.size());
    shapes.reserve(instances_.size());
    for (const Instance& instance : instances_) {
        transforms.push_back(pack(tables.placements[instance.placement].to_world));
        const MeshRange& range = ranges_[instance.mesh];
        shapes.emplace_back(range.first_index, range.index_count, std::to_underlying(instance.coverage),
                            (*materials_)[instance.material].cutout);
    }
    gl::fill(transform_buffer_, bytes_of(transforms));
    shape_ = join_blocks(std::array{hash_block(bytes_of(transforms)), hash_block(bytes_of(shapes))});
}

void Instances::find_core(const SceneTables& tables) {
    constexpr double kOutsize = 12;
    double log_radii = 0;
    double triangles = 0;
    for (const Instance& instance : instances_) {
        const double weight = instance.radius > 0 ? tables.meshes[instance.mesh].triangle_count : 0;
        log_radii += weight * std::log(instance.radius + 1e-30);
        triangles += weight;
    }
    const double limit = kOutsize * std::exp(log_radii / std::max(triangles, 1.0));
    core_ = {};
    for (const Instance& instance : instances_) {
        // Only what is flat is left out: the walls of a room, however large, hide the sky.
        const DBounds box =
            transform_bounds(tables.placements[instance.placement].to_world, tables.meshes[instance.mesh].bounds);
        if (instance.radius <= limit || box.size().y > instance.radius / kOutsize) core_.grow(box);
    }
}

void Instances::cull(const ViewProjection& view, Pass pass) {
    pass_ = pass;
    const Frustum frustum(view);
    visible_.clear();
    for (std::uint32_t i = 0; i < instances_.size(); ++i) {
        if (frustum.touches(instances_[i].centre, instances_[i].radius)) visible_.push_back(i);
    }
    if (pass == Pass::Camera) {
        const auto blended = std::ranges::partition_point(
            visible_, [&](std::uint32_t i) { return instances_[i].coverage < Coverage::Blended; });
        std::ranges::stable_sort(blended, visible_.end(), std::greater(),
                                 [&](std::uint32_t i) { return distance(instances_[i].centre, view.origin); });
    }
    make_batches();

    const SplitPoint origin(view.origin);
    gl::fill(view_buffer_, bytes_of(std::array{ViewBlock{view.to_clip, {origin.high, 0}, {origin.low, 0}}}));
    gl::fill(visible_buffer_, bytes_of(visible_));
    gl::fill(command_buffer_, bytes_of(commands_));
}

void Instances::make_batches() {
    commands_.clear();
    batches_.clear();
    const Instance* last = nullptr;
    for (std::uint32_t i = 0; i < visible_.size(); ++i) {
        const Instance& instance = instances_[visible_[i]];
        // To a shadow, all opaque materials are the same.
        const bool plain = pass_ == Pass::Shadow && instance.coverage == Coverage::Opaque;
        const bool same_batch =
            last != nullptr && (plain || (instance.material == last->material && instance.mirrored == last->mirrored));
        if (!same_batch) batches_.push_back({&instance, commands_.size(), 0});
        if (!same_batch || instance.mesh != last->mesh) {
            const MeshRange& range = ranges_[instance.mesh];
            commands_.push_back({range.index_count, 0, range.first_index, range.first_vertex, i});
            ++batches_.back().command_count;
        }
        ++commands_.back().instance_count;
        last = &instance;
    }
}

FrameStats Instances::draw(Coverage first, Coverage last) const {
    FrameStats stats;
    if (batches_.empty()) return stats;
    glBindVertexArray(meshes_->vertex_array());
    glBindVertexBuffer(MeshPool::kInstanceBinding, *visible_buffer_, 0, sizeof(std::uint32_t));
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, *command_buffer_);
    glBindBufferBase(GL_UNIFORM_BUFFER, gl::kViewBlock, *view_buffer_);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, gl::kInstanceStorage, *transform_buffer_);
    for (const Batch& batch : batches_) {
        const Instance& instance = *batch.first;
        if (instance.coverage < first || instance.coverage > last) continue;
        materials_->bind(instance.material);
        (pass_ == Pass::Camera && (*materials_)[instance.material].culled ? glEnable : glDisable)(GL_CULL_FACE);
        glFrontFace(instance.mirrored ? GL_CW : GL_CCW);
        glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT,
                                    std::bit_cast<const void*>(batch.first_command * sizeof(Command)),
                                    static_cast<GLsizei>(batch.command_count), 0);
        ++stats.draw_calls;
        for (const Command& command : std::span(commands_).subspan(batch.first_command, batch.command_count)) {
            stats.instances += command.instance_count;
            stats.triangles += std::uint64_t{command.instance_count} * command.index_count / 3;
        }
    }
    glDisable(GL_CULL_FACE);
    glBindSamplers(0, gl::kSkyUnit, nullptr);
    return stats;
}

}  // namespace ludus::viewport
