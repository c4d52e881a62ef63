// Geometry number i of the root is the layout's flattened piece i, and the one after the pieces is an array of all its
// copies.

#include "cpu/embree_scene.h"

#include "ludus/core/parallel.h"
#include "ludus/transport/surface.h"

namespace ludus {

using transport::Hit;
using transport::Ray;

namespace {

// Paths for each triangle. Below the first a tree from Morton codes is the quickest way to the picture, and above the
// second one with spatial splits is.
constexpr double kFewPaths = 1;
constexpr double kManyPaths = 20;

RTCBuildQuality choose_quality(double paths_per_triangle) {
    if (paths_per_triangle < kFewPaths) return RTC_BUILD_QUALITY_LOW;
    return paths_per_triangle < kManyPaths ? RTC_BUILD_QUALITY_MEDIUM : RTC_BUILD_QUALITY_HIGH;
}

void attach(RTCScene scene, RTCGeometry geometry, std::size_t id) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(scene, geometry, static_cast<unsigned>(id));
    rtcReleaseGeometry(geometry);
}

/// Whether any of these traits lets a ray pass a triangle.
bool may_pass(std::uint32_t traits, bool from_camera) {
    return (traits & (transport::trait::kCutout | (from_camera ? transport::trait::kCulled : 0))) != 0;
}

bool stops(const transport::SceneView& scene, const Ray& ray, const transport::TriangleRef& where,
           const Vec2& barycentric) {
    const bool culled = ray.from_camera() && (scene.parts[where.part].traits & transport::trait::kCulled) != 0;
    if (culled && dot(transport::TriangleReader(scene, where).placed().normal, ray.direction) > 0) return false;
    return cutout_stops(scene, ray.noise, where, barycentric);
}

RTCRay to_embree(const Ray& ray) {
    return {ray.origin.x,
            ray.origin.y,
            ray.origin.z,
            0,
            ray.direction.x,
            ray.direction.y,
            ray.direction.z,
            0,
            ray.length,
            ~0U,
            0,
            0};
}

constexpr std::size_t kPacket = 16;

struct Packet {
    RTCRayHit16 query;
    alignas(RTCRayHit16) std::array<int, kPacket> valid{};

    explicit Packet(std::span<const Ray* const> rays) {
        query.ray = {};
        for (unsigned i = 0; i < rays.size(); ++i) {
            valid[i] = -1;
            query.ray.org_x[i] = rays[i]->origin.x;
            query.ray.org_y[i] = rays[i]->origin.y;
            query.ray.org_z[i] = rays[i]->origin.z;
            query.ray.dir_x[i] = rays[i]->direction.x;
            query.ray.dir_y[i] = rays[i]->direction.y;
            query.ray.dir_z[i] = rays[i]->direction.z;
            query.ray.tfar[i] = rays[i]->length;
            query.ray.mask[i] = ~0U;
            query.ray.id[i] = i;
        }
    }
};

}  // namespace

/// What the filter needs. Embree hands it the context, which is the first member.
struct EmbreeScene::Query {
    RTCRayQueryContext context;
    const EmbreeScene* self;
    std::span<const Ray* const> rays;

    Query(const EmbreeScene& scene, std::span<const Ray* const> asked) : context(), self(&scene), rays(asked) {
        rtcInitRayQueryContext(&context);
    }
};

EmbreeScene::EmbreeScene(const transport::PreparedScene& scene, double paths_per_triangle)
    : scene_(scene),
      quality_(choose_quality(paths_per_triangle)),
      device_(new_embree_device()),
      root_(nullptr, rtcReleaseScene) {
    for (const transport::PartData& part : scene.view().parts) traits_ |= part.traits;
    root_ = new_scene();
    attach_flattened(root_.get());
    attach_copies(root_.get());
    rtcCommitScene(root_.get());
    check_embree(device_.get());
}

EmbreeScene::SceneHandle EmbreeScene::new_scene() const {
    SceneHandle scene(rtcNewScene(device_.get()), rtcReleaseScene);
    rtcSetSceneBuildQuality(scene.get(), quality_);
    // Without the robust flag, a ray in a hundred thousand slips between two triangles of a fine mesh.
    const RTCSceneFlags filters =
        may_pass(traits_, true) ? RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS : RTC_SCENE_FLAG_NONE;
    rtcSetSceneFlags(scene.get(), filters | RTC_SCENE_FLAG_ROBUST);
    return scene;
}

void EmbreeScene::attach_triangles(RTCScene scene, unsigned id, Index part, const Vec3* positions) const {
    const MeshView mesh = scene_.mesh_of(part);
    RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, positions, 0, sizeof(Vec3),
                               mesh.positions.size());
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh.triangles.data(), 0,
                               sizeof(Triangle), mesh.triangles.size());
    rtcSetGeometryBuildQuality(geometry, quality_);
    rtcSetGeometryEnableFilterFunctionFromArguments(geometry, may_pass(scene_.view().parts[part].traits, false));
    attach(scene, geometry, id);
}

void EmbreeScene::attach_flattened(RTCScene scene) {
    const auto& pieces = scene_.layout().flattened;
    const auto transform_of = [&](std::size_t i) { return scene_.view().instances[pieces[i].instance].to_world; };
    // A piece that its placement does not move is read from the bundle.
    std::vector<std::size_t> starts{0};
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        const bool moved = transform_of(i) != transport::Transform(1);
        starts.push_back(starts.back() + (moved ? scene_.mesh_of(pieces[i].part).positions.size() : 0));
    }
    placed_positions_.resize(starts.back() + 1);  // Embree reads 16 bytes at the last vertex.
    parallel_for(pieces.size(), [&](std::size_t i) {
        const std::span<const Vec3> positions = scene_.mesh_of(pieces[i].part).positions;
        const transport::Transform transform = transform_of(i);
        for (std::size_t v = 0; v < starts[i + 1] - starts[i]; ++v) {
            placed_positions_[starts[i] + v] = transport::apply(transform, positions[v]);
        }
    });
    for (unsigned i = 0; i < pieces.size(); ++i) {
        const Vec3* stored = scene_.mesh_of(pieces[i].part).positions.data();
        attach_triangles(scene, i, pieces[i].part, starts[i + 1] > starts[i] ? &placed_positions_[starts[i]] : stored);
    }
}

void EmbreeScene::attach_copies(RTCScene scene) {
    const transport::GeometryLayout& layout = scene_.layout();
    if (layout.copies.empty()) return;
    std::vector<SceneHandle> prototypes;
    for (const auto& [first_part, part_count] : layout.prototypes) {
        prototypes.push_back(new_scene());
        for (unsigned i = 0; i < part_count; ++i) {
            attach_triangles(prototypes.back().get(), i, first_part + i,
                             scene_.mesh_of(first_part + i).positions.data());
        }
    }
    parallel_for(prototypes.size(), [&](std::size_t i) { rtcCommitScene(prototypes[i].get()); });
    std::vector<RTCScene> scenes(prototypes.size());
    std::ranges::transform(prototypes, scenes.begin(), &SceneHandle::get);

    // The array reads the instances where they are. A geometry for each copy would take longer to make and to free
    // than the tree takes to build.
    const std::span<const transport::Instance> instances = scene_.view().instances;
    prototype_of_.assign(instances.size(), RTC_INVALID_GEOMETRY_ID);
    for (const auto& [instance, prototype] : layout.copies) prototype_of_[instance] = prototype;
    RTCGeometry array = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_INSTANCE_ARRAY);
    rtcSetGeometryInstancedScenes(array, scenes.data(), scenes.size());
    rtcSetSharedGeometryBuffer(array, RTC_BUFFER_TYPE_TRANSFORM, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, instances.data(),
                               offsetof(transport::Instance, to_world), sizeof(transport::Instance), instances.size());
    rtcSetSharedGeometryBuffer(array, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT, prototype_of_.data(), 0, sizeof(Index),
                               prototype_of_.size());
    rtcSetGeometryBuildQuality(array, quality_);
    attach(scene, array, layout.flattened.size());
}

transport::TriangleRef EmbreeScene::identify(unsigned array, unsigned copy, unsigned geometry,
                                             unsigned primitive) const {
    if (array != RTC_INVALID_GEOMETRY_ID) return {copy, scene_.view().instances[copy].first_part + geometry, primitive};
    const transport::GeometryLayout::Piece& piece = scene_.layout().flattened[geometry];
    return {piece.instance, piece.part, primitive};
}

void EmbreeScene::filter(const RTCFilterFunctionNArguments* arguments) {
    const auto& query = *reinterpret_cast<const Query*>(arguments->context);
    RTCHitN* hit = arguments->hit;
    const unsigned n = arguments->N;
    for (unsigned i = 0; i < n; ++i) {
        if (arguments->valid[i] == 0) continue;
        const transport::TriangleRef where =
            query.self->identify(RTCHitN_instID(hit, n, i, 0), RTCHitN_instPrimID(hit, n, i, 0),
                                 RTCHitN_geomID(hit, n, i), RTCHitN_primID(hit, n, i));
        const Ray& ray = *query.rays[RTCRayN_id(arguments->ray, n, i)];
        if (!stops(query.self->scene_.view(), ray, where, {RTCHitN_u(hit, n, i), RTCHitN_v(hit, n, i)}))
            arguments->valid[i] = 0;
    }
}

template <class Arguments>
Arguments EmbreeScene::arguments(Query& query) const {
    // A ray that has only passed the boundary of a medium is still the camera's, among others that have scattered.
    const bool from_camera = std::ranges::any_of(query.rays, &Ray::from_camera);
    Arguments result{.feature_mask = RTC_FEATURE_FLAG_ALL, .context = &query.context};
    if (may_pass(traits_, from_camera)) result.filter = filter;
    if (from_camera) {
        const bool culls = (traits_ & transport::trait::kCulled) != 0;
        result.flags = static_cast<RTCRayQueryFlags>(RTC_RAY_QUERY_FLAG_COHERENT |
                                                     (culls ? RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER : 0));
    }
    return result;
}

Hit EmbreeScene::intersect(const Ray& ray) const {
    const Ray* only = &ray;
    Query query(*this, {&only, 1});
    auto options = arguments<RTCIntersectArguments>(query);
    RTCRayHit result;
    result.ray = to_embree(ray);
    result.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    result.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(root_.get(), &result, &options);
    const RTCHit& hit = result.hit;
    if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};
    return {identify(hit.instID[0], hit.instPrimID[0], hit.geomID, hit.primID), {hit.u, hit.v}, result.ray.tfar};
}

bool EmbreeScene::occluded(const Ray& ray) const {
    const Ray* only = &ray;
    Query query(*this, {&only, 1});
    auto options = arguments<RTCOccludedArguments>(query);
    RTCRay result = to_embree(ray);
    rtcOccluded1(root_.get(), &result, &options);
    return result.tfar < 0;
}

void EmbreeScene::intersect_packet(std::span<const Ray* const> rays, std::span<Hit> hits) const {
    Query query(*this, rays);
    auto options = arguments<RTCIntersectArguments>(query);
    Packet packet(rays);
    RTCHit16& hit = packet.query.hit;
    std::ranges::fill(hit.geomID, RTC_INVALID_GEOMETRY_ID);
    std::ranges::fill(hit.instID[0], RTC_INVALID_GEOMETRY_ID);
    rtcIntersect16(packet.valid.data(), root_.get(), &packet.query, &options);
    for (std::size_t i = 0; i < rays.size(); ++i) {
        hits[i] = hit.geomID[i] == RTC_INVALID_GEOMETRY_ID
                      ? Hit{}
                      : Hit{identify(hit.instID[0][i], hit.instPrimID[0][i], hit.geomID[i], hit.primID[i]),
                            {hit.u[i], hit.v[i]},
                            packet.query.ray.tfar[i]};
    }
}

void EmbreeScene::intersect(std::span<const Ray* const> rays, std::span<Hit> hits) const {
    for (std::size_t first = 0; first < rays.size(); first += kPacket) {
        intersect_packet(rays.subspan(first, std::min(kPacket, rays.size() - first)), hits.subspan(first));
    }
}

void EmbreeScene::occluded(std::span<const Ray* const> rays, std::span<bool> results) const {
    for (std::size_t first = 0; first < rays.size(); first += kPacket) {
        const std::size_t count = std::min(kPacket, rays.size() - first);
        Query query(*this, rays.subspan(first, count));
        auto options = arguments<RTCOccludedArguments>(query);
        Packet packet(query.rays);
        rtcOccluded16(packet.valid.data(), root_.get(), &packet.query.ray, &options);
        for (std::size_t i = 0; i < count; ++i) results[first + i] = packet.query.ray.tfar[i] < 0;
    }
}

}  // namespace ludus
