#pragma once

// What a Shape directive gives, kept until all shapes can be loaded and tessellated in parallel.

#include <variant>

#include "ludus/core/result.h"
#include "pbrt/statement.h"
#include "shapes/shapes.h"

namespace ludus::pbrt {

struct PlyFile {
    SourcePtr source;
};

struct Patches {
    ir::Mesh vertices;
    Array<std::uint32_t> corners;
};

struct Subdivision {
    ir::Mesh cage;
    int levels = 0;
};

/// Curves that become one mesh.
struct Curves {
    struct Strand {
        shapes::Curve style;  ///< Without its points and normals, which follow the earlier strands' in `vectors`.
        std::size_t point_count = 0;
        std::size_t normal_count = 0;
        Place place;
    };
    std::vector<Strand> strands;
    Array<Vec3> vectors;
};

struct Geometry {
    std::string_view type;  ///< pbrt's name for it.
    Place place;
    std::variant<ir::Mesh, PlyFile, Patches, Subdivision, Curves, shapes::Sphere, shapes::Disk, shapes::Cylinder> form;

    [[nodiscard]] bool is_quadric() const { return type == "sphere" || type == "disk" || type == "cylinder"; }
    /// How many shapes pbrt makes of it, or 0 if each triangle is one.
    [[nodiscard]] std::size_t primitive_count() const;
};

/// Moves or tessellates the geometry into a mesh. One that cannot be read gives an error in `log`, and no triangles.
[[nodiscard]] ir::Mesh build_mesh(Geometry& geometry, Diagnostics& log);

/// Logs a fault of one shape as an error, so that the import goes on. Throws one that ends the import.
void report_lost_shape(const Diagnostic& fault, const Place& place, Diagnostics& log);

}  // namespace ludus::pbrt
