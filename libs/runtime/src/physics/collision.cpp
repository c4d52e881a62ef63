#include <algorithm>

#include <Jolt/Core/ByteBuffer.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/ScaledShape.h>
#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>
#include <meshoptimizer.h>

#include "ludus/core/parallel.h"
#include "ludus/world/assembly.h"
#include "physics/scenery.h"

// It does not include what it uses, so it comes last.
#include <Jolt/AABBTree/TriangleCodec/TriangleCodecIndexed8BitPackSOA4Flags.h>

namespace ludus::physics {
namespace {

/// A larger mesh is split in space, so that threads share it and it stays within Jolt's limits.
constexpr std::size_t kChunkTriangles = 1U << 15U;
/// Not worth simplifying.
constexpr std::size_t kFewTriangles = 64;
/// Jolt refuses triangles under 1e-6 square units. Each chunk is scaled to this size, so that they are the same
/// specks in any unit.
constexpr float kChunkSize = 64;
/// Jolt also rounds a chunk's vertices to 21 bits. One that is more than this many times as large as its finest
/// triangle is split, so that a wide ground takes nothing from the details that stand on it.
constexpr float kMostSizeRatio = 16'384;
/// Of a placement's axes. A scale that is more uneven than this might be too small for Jolt, along one of them.
constexpr double kLeastAxisRatio = 1e-3;
/// A placement whose axes are further from perpendicular, by their cosine, gets its own copy of the mesh.
constexpr double kMostShear = 1e-5;

struct Chunk {
    JPH::ShapeRefC shape;  ///< Null if none of its triangles has an area.
    Vec3 centre{0};
    float unit = 1;
    Digest digest;
};

/// A mesh, and the linear map that is baked into it.
struct Form {
    Index mesh = kNone;
    DMat3 baked{1};
    double largest_scale = 1;  ///< Of its uses.
    std::vector<Chunk> chunks;
    std::string problem;
};

/// A form at a placement.
struct Use {
    std::size_t form = 0;
    Index placement = kNone;
    Affine to_world{1};
};

float size_of(const Bounds& bounds) { return to_jolt(bounds.size()).ReduceMax(); }

/// Cuts a mesh into shares that each make one chunk.
struct Splitter {
    std::span<const Vec3> positions;
    float least_detail = 0;
    std::vector<std::span<Triangle>> shares;

    [[nodiscard]] Bounds bounds_of(const Triangle& triangle) const {
        Bounds bounds;
        for (int i = 0; i < 3; ++i) bounds.grow(positions[triangle[i]]);
        return bounds;
    }

    void split(std::span<Triangle> triangles) {
        const std::size_t cut = triangles.size() > kChunkTriangles ? halve(triangles) : part_by_size(triangles);
        if (cut == 0) {
            shares.push_back(triangles);
            return;
        }
        split(triangles.first(cut));
        split(triangles.subspan(cut));
    }

    /// Across their longest extent.
    [[nodiscard]] std::size_t halve(std::span<Triangle> triangles) const {
        Bounds bounds;
        for (const Triangle& triangle : triangles) bounds.grow(positions[triangle.x]);
        const int axis = to_jolt(bounds.size()).GetHighestComponentIndex();
        const std::size_t half = triangles.size() / 2;
        std::ranges::nth_element(triangles, triangles.begin() + static_cast<std::ptrdiff_t>(half), {},
                                 [&](const Triangle& triangle) { return positions[triangle.x][axis]; });
        return half;
    }

    /// Puts those that are large enough for the whole first. 0 if all are.
    [[nodiscard]] std::size_t part_by_size(std::span<Triangle> triangles) const {
        Bounds all;
        for (const Triangle& triangle : triangles) all.grow(bounds_of(triangle));
        const float finest = size_of(all) / kMostSizeRatio;
        if (finest <= least_detail) return 0;
        const auto too_fine = std::ranges::partition(
            triangles, [&](const Triangle& triangle) { return size_of(bounds_of(triangle)) >= finest; });
        if (too_fine.empty()) return 0;
        return too_fine.size() == triangles.size() ? halve(triangles) : triangles.size() - too_fine.size();
    }
};

/// Jolt's own Sanitize() also hashes every triangle, to find duplicates that do no harm.
void drop_degenerate(JPH::MeshShapeSettings& mesh) {
    JPH::IndexedTriangleList& triangles = mesh.mIndexedTriangles;
    // Dropping one may shrink the bounds, and so move the grid that the others are rounded to.
    for (std::size_t before = 0; before != triangles.size() && !triangles.empty();) {
        before = triangles.size();
        const JPH::TriangleCodecIndexed8BitPackSOA4Flags::ValidationContext grid(triangles, mesh.mTriangleVertices);
        const auto dropped = std::ranges::remove_if(triangles, [&](const JPH::IndexedTriangle& triangle) {
            return triangle.IsDegenerate(mesh.mTriangleVertices) || grid.IsDegenerate(triangle);
        });
        triangles.resize(before - dropped.size());
    }
}

/// Welds the corners that only normals or texture coordinates kept apart, since bodies would catch on those seams, and
/// simplifies. Borders stay, so that no crack opens towards a neighbour.
void fill(JPH::MeshShapeSettings& mesh, std::span<const Vec3> corners, float tolerance) {
    JPH::VertexList& vertices = mesh.mTriangleVertices;
    std::vector<unsigned> to(corners.size());
    vertices.resize(
        meshopt_generateVertexRemap(to.data(), nullptr, to.size(), corners.data(), to.size(), sizeof(Vec3)));
    meshopt_remapVertexBuffer(vertices.data(), corners.data(), corners.size(), sizeof(Vec3), to.data());
    if (to.size() > 3 * kFewTriangles) {
        to.resize(meshopt_simplify(to.data(), to.data(), to.size(), &vertices[0].x, vertices.size(), sizeof(Vec3),
                                   3 * kFewTriangles, tolerance,
                                   meshopt_SimplifyLockBorder | meshopt_SimplifyErrorAbsolute));
    }
    mesh.mIndexedTriangles.reserve(to.size() / 3);
    for (std::size_t i = 0; i < to.size(); i += 3) mesh.mIndexedTriangles.emplace_back(to[i], to[i + 1], to[i + 2], 0);
}

Chunk make_chunk(std::span<const Triangle> triangles, std::span<const Vec3> positions, float tolerance) {
    std::vector<Vec3> corners;
    corners.reserve(3 * triangles.size());
    Bounds bounds;
    for (const Triangle& triangle : triangles)
        for (int i = 0; i < 3; ++i) bounds.grow(corners.emplace_back(positions[triangle[i]]));
    Chunk chunk{
        .centre = bounds.centre(), .unit = size_of(bounds) / kChunkSize, .digest = hash_block(bytes_of(corners))};
    if (!std::isnormal(chunk.unit)) return chunk;
    for (Vec3& corner : corners) corner = (corner - chunk.centre) / chunk.unit + 0.0F;  // The sum makes −0 into 0.

    JPH::MeshShapeSettings mesh;
    fill(mesh, corners, std::min(tolerance / chunk.unit, kChunkSize));
    drop_degenerate(mesh);
    if (mesh.mIndexedTriangles.empty()) return chunk;
    const JPH::ShapeSettings::ShapeResult made = mesh.Create();
    if (made.HasError()) fail(code::kLimitExceeded, {}, std::string(made.GetError()));
    chunk.shape = two_sided(made.Get());
    return chunk;
}

void prepare(Form& form, const MeshView& mesh) {
    std::vector<Vec3> positions(mesh.positions.begin(), mesh.positions.end());
    for (Vec3& position : positions) {
        position = form.baked * DVec3(position);
        require(std::isfinite(position.x + position.y + position.z), "it has a vertex that is not finite");
    }
    std::vector<Triangle> triangles(mesh.triangles.begin(), mesh.triangles.end());
    for (const Triangle& triangle : triangles)
        require(std::max({triangle.x, triangle.y, triangle.z}) < positions.size(), "it names a vertex that it lacks");
    const auto tolerance = static_cast<float>(kMeshTolerance / form.largest_scale);
    Splitter splitter{positions, kLeastSize / kMeshTolerance * tolerance};
    splitter.split(triangles);
    std::vector<Chunk> chunks(splitter.shares.size());
    parallel_for(chunks.size(),
                 [&](std::size_t i) { chunks[i] = make_chunk(splitter.shares[i], positions, tolerance); });
    std::erase_if(chunks, [](const Chunk& chunk) { return chunk.shape == nullptr; });
    require(!chunks.empty(), "none of its triangles has an area");
    form.chunks = std::move(chunks);
}

/// Whether it is a rotation after a scale, mirrors included, which Jolt applies to a shared mesh.
bool is_shareable(const DMat3& linear) {
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
        const DVec3& next = linear[(axis + 1) % 3];
        return std::abs(dot(linear[axis], next)) < kMostShear * length(linear[axis]) * length(next) &&
               length(linear[axis]) > kLeastAxisRatio * length(next);
    });
}

/// Lists what is solid. Unless a use is sheared or flat, all uses of a mesh share one form.
std::vector<Use> list_uses(const SceneTables& tables, const Affine& to_metres, std::vector<Form>& forms) {
    std::vector<Use> uses;
    std::vector<std::optional<std::size_t>> shared(tables.meshes.size());
    for (Index row = 0; row < tables.placements.size(); ++row) {
        const Placement& placement = tables.placements[row];
        const Affine to_world(DMat4(to_metres) * DMat4(placement.to_world));
        for (const Part& part : tables.parts_of(tables.objects[placement.object])) {
            if (part.material != kNone && tables.materials[part.material].model == MaterialModel::Interface) continue;
            if (!is_shareable(DMat3(to_world))) {
                uses.push_back({forms.size(), row, Affine({1, 0, 0}, {0, 1, 0}, {0, 0, 1}, to_world[3])});
                forms.push_back({part.mesh, DMat3(to_world)});
                continue;
            }
            if (!shared[part.mesh]) {
                shared[part.mesh] = forms.size();
                forms.push_back({.mesh = part.mesh, .largest_scale = 0});
            }
            double& largest = forms[*shared[part.mesh]].largest_scale;
            largest = std::max({largest, length(to_world[0]), length(to_world[1]), length(to_world[2])});
            uses.push_back({*shared[part.mesh], row, to_world});
        }
    }
    return uses;
}

/// Gives the reason if it cannot.
std::string place(const Chunk& chunk, const Use& use, std::vector<Piece>& pieces, std::vector<Digest>& digests) {
    const DMat3 linear(use.to_world);
    const DVec3 scale(length(linear[0]) * (mirrors(use.to_world) ? -1 : 1), length(linear[1]), length(linear[2]));
    const DVec3 centre = transform_point(use.to_world, chunk.centre);
    const JPH::Vec3 stretch = to_jolt(Vec3(scale) * chunk.unit);
    if (!chunk.shape->IsValidScale(stretch)) return "it is too small";
    const JPH::Vec3 reach = to_jolt(Vec3(centre)).Abs() + stretch.Abs() * (kChunkSize / 2);
    if (!JPH::Vec3::sLess(reach, JPH::Vec3::sReplicate(kFarthest)).TestAllXYZTrue())
        return fmt::format("it reaches more than {} m from the origin", kFarthest);
    const Quat rotation(quat_cast(DMat3(linear[0] / scale.x, linear[1] / scale.y, linear[2] / scale.z)));
    pieces.push_back({new JPH::ScaledShape(chunk.shape, stretch), {Vec3(centre), rotation}, use.placement});
    digests.push_back(chunk.digest);
    digests.push_back(hash_block(bytes_of(std::array{use.to_world})));
    return {};
}

}  // namespace

std::string name_of_placement(const SceneTables& tables, Index placement) {
    const Placement& placed = tables.placements[placement];
    const Object& object = tables.objects[placed.object];
    std::vector names{placed.node == kNone ? StringRef{} : tables.nodes[placed.node].name, object.name};
    if (object.part_count > 0) {
        const Part& part = tables.parts[object.first_part];
        names.push_back(tables.meshes[part.mesh].name);
        if (part.material != kNone) names.push_back(tables.materials[part.material].name);
    }
    const auto name = std::ranges::find_if(names, &StringRef::size);
    if (name == names.end()) return fmt::format("placement {}", placement);
    return fmt::format("\"{}\" (placement {})", printable(tables.text(*name)), placement);
}

Result<Collision> Collision::build(const SceneTables& tables, const std::function<MeshView(Index)>& mesh,
                                   const Affine& to_metres) {
    return guarded([&] {
        start_jolt();
        std::vector<Form> forms;
        const std::vector<Use> uses = list_uses(tables, to_metres, forms);
        parallel_for(forms.size(), [&](std::size_t i) {
            const Result<> made = guarded([&] { prepare(forms[i], mesh(forms[i].mesh)); });
            if (made) return;
            if (made.error().code == code::kOutOfMemory) fail(made.error().code, {}, made.error().message);
            forms[i].problem = made.error().message;
        });

        auto data = std::make_unique<Data>();
        std::vector<Digest> digests;
        for (const Use& use : uses) {
            const Form& form = forms[use.form];
            std::string problem = form.problem;
            for (const Chunk& chunk : form.chunks)
                if (std::string refusal = place(chunk, use, data->pieces, digests); !refusal.empty()) problem = refusal;
            if (problem.empty()) continue;
            data->problems.warn(code::kPrimitiveSkipped, {printable(tables.text(tables.info.name))},
                                fmt::format("mesh {} of {} cannot collide: {}", form.mesh,
                                            name_of_placement(tables, use.placement), problem));
        }
        data->digest = hash_block(bytes_of(digests));
        return Collision(std::move(data));
    });
}

Result<Collision> Collision::build(const Bundle& scene, const Affine& to_metres) {
    return build(scene.tables(), [&](Index mesh) { return scene.mesh(mesh); }, to_metres);
}

Result<Collision> Collision::build(const world::Assembly& scene, const Affine& to_metres) {
    return build(scene.tables(), [&](Index mesh) { return scene.mesh(mesh); }, to_metres);
}

Collision::Collision(std::unique_ptr<Data> data) : data_(std::move(data)) {}
Collision::Collision(Collision&& other) noexcept = default;
Collision& Collision::operator=(Collision&& other) noexcept = default;
Collision::~Collision() = default;

const Diagnostics& Collision::problems() const { return data_->problems; }
std::uint32_t Collision::bodies() const { return static_cast<std::uint32_t>(data_->pieces.size()) + 1; }

}  // namespace ludus::physics
