#pragma once

#include <vector>

#include "ludus/core/array.h"
#include "ludus/scene/bundle.h"
#include "ludus/transport/camera.h"
#include "ludus/transport/options.h"
#include "ludus/transport/scene_view.h"

namespace ludus::transport {

/// How a back end lays out the geometry: most placements go into one tree in render space, and those of much-repeated
/// objects share a tree in object space.
struct GeometryLayout {
    /// The parts of one object, which stand for every object that has the same meshes.
    struct Prototype {
        Index first_part = 0;
        std::uint32_t part_count = 0;
    };
    struct Copy {
        Index instance = 0;
        Index prototype = 0;
    };
    /// One part of one instance.
    struct Piece {
        Index instance = 0;
        Index part = 0;
    };

    std::vector<Piece> flattened;
    std::vector<Prototype> prototypes;
    std::vector<Copy> copies;
};

/// What a SceneView refers to, besides the bundle.
struct SceneStorage {
    std::vector<Instance> instances;
    std::vector<PartData> parts;
    std::vector<MaterialData> materials;
    std::vector<ImageData> images;
    std::vector<float> byte_values;
    std::vector<CoatTable> coat_tables;
    std::vector<AlbedoTable> albedo_table;
    std::vector<Emitter> emitters;
    std::vector<LightTreeNode> light_tree;
    std::vector<FarLight> far_lights;
    Array<float> sky_distributions;
    std::vector<Luminaire> luminaires;
    std::vector<BeamProfile> beam_profile;
};

/// A bundle with the tables that light transport derives from it.
class PreparedScene {
public:
    /// With `neutral_sky`, a grey sky adds to the scene's own lights. Throws a Failure past a limit.
    PreparedScene(Bundle bundle, Estimator estimator, bool neutral_sky);
    PreparedScene(const PreparedScene&) = delete;
    PreparedScene& operator=(const PreparedScene&) = delete;

    [[nodiscard]] const Bundle& bundle() const { return bundle_; }
    [[nodiscard]] const SceneView& view() const { return view_; }
    [[nodiscard]] const GeometryLayout& layout() const { return layout_; }
    /// The mesh of a row of the parts.
    [[nodiscard]] MeshView mesh_of(Index part) const { return bundle_.mesh(bundle_.tables().parts[part].mesh); }
    [[nodiscard]] CameraView camera(const Camera& camera, std::uint32_t width, std::uint32_t height) const;

private:
    Bundle bundle_;
    DVec3 origin_;  ///< Of render space, in the world.
    SceneStorage storage_;
    GeometryLayout layout_;
    SceneView view_;
};

}  // namespace ludus::transport
