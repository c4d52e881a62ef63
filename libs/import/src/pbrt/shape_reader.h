#pragma once

#include <array>
#include <map>

#include "pbrt/description.h"

namespace ludus::pbrt {

/// Turns Shape statements into geometry. The uses of one PLY file share theirs, and so do quadrics that differ only
/// in size; curves that follow each other in one state are joined.
class ShapeReader {
public:
    ShapeReader(const ImportJob& job, std::vector<Geometry>& geometries) : job_(job), geometries_(geometries) {}

    /// Adds the shape to `shapes`, or logs why it cannot be read.
    void read(const Statement& statement, const Surface& surface, std::vector<Shape>& shapes);

private:
    /// A quadric's type and proportions.
    using QuadricKey = std::pair<std::string_view, std::array<float, 3>>;

    /// Sets the shape's geometry, and adds to its transform.
    void read_form(const Statement& statement, Shape& shape);
    void read_ply(const Statement& statement, Shape& shape);
    void read_sphere(const Statement& statement, Shape& shape);
    void read_disk(const Statement& statement, Shape& shape);
    void read_cylinder(const Statement& statement, Shape& shape);
    void read_curve(const Statement& statement, const Shape& shape, std::vector<Shape>& shapes);
    template <class Quadric>
    Index share(const QuadricKey& key, const Place& place, const Quadric& quadric);

    const ImportJob& job_;
    std::vector<Geometry>& geometries_;
    std::unordered_map<const Source*, Index> ply_files_;
    std::map<QuadricKey, Index> quadrics_;
};

}  // namespace ludus::pbrt
