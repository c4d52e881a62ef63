#include "obj/fans.h"

#include "ludus/core/parallel.h"
#include "shapes/polygon.h"

namespace ludus::obj {
namespace {

constexpr std::size_t kTrianglesPerTask = std::size_t{1} << 16U;

bool continues_fan(const Triangle& triangle) { return (triangle.x & kContinuesFan) != 0; }

// A quad's fan covers it exactly if both triangles face the same way.
bool is_right_for_quad(std::span<const Triangle> fan, std::span<const Vec3> positions) {
    const Vec3 pivot = positions[fan[0].x];
    const Vec3 diagonal = positions[fan[0].z] - pivot;
    return dot(cross(positions[fan[0].y] - pivot, diagonal), cross(diagonal, positions[fan[1].z] - pivot)) > 0;
}

class Splitter {
public:
    explicit Splitter(std::span<const Vec3> positions) : positions_(positions) {}

    void split(std::span<Triangle> fan) {
        if (fan.size() == 2 && is_right_for_quad(fan, positions_)) return;
        indices_ = {fan[0].x, fan[0].y};
        for (const Triangle& triangle : fan) indices_.push_back(triangle.z);
        corners_.clear();
        for (const Index index : indices_) corners_.push_back(positions_[index]);
        triangulate_polygon(corners_, fan);
        for (Triangle& triangle : fan) triangle = {indices_[triangle.x], indices_[triangle.y], indices_[triangle.z]};
    }

private:
    std::span<const Vec3> positions_;
    std::vector<Index> indices_;
    std::vector<Vec3> corners_;
};

// Does the polygons that start from `begin` to `end`.
void copy_polygons(std::span<const Triangle> fans, std::size_t begin, std::size_t end, Index base,
                   std::span<const Vec3> positions, std::span<Triangle> out) {
    Splitter splitter(positions);
    std::size_t next = begin;
    while (next < end && continues_fan(fans[next])) ++next;
    while (next < end) {
        const std::size_t first = next;
        do {
            out[next] = {(fans[next].x & ~kContinuesFan) - base, fans[next].y - base, fans[next].z - base};
            ++next;
        } while (next < fans.size() && continues_fan(fans[next]));
        if (next - first > 1) splitter.split(out.subspan(first, next - first));
    }
}

}  // namespace

void triangulate_runs(std::span<const Run> runs, const Welder& welder, Index base, ir::Mesh& mesh) {
    std::size_t count = 0;
    for (const Run& run : runs) count += run.triangle_count;
    mesh.triangles.resize(count);

    std::span<Triangle> out = mesh.triangles;
    for (const Run& run : runs) {
        const std::span<const Triangle> fans = welder.triangles.span().subspan(run.first_triangle, run.triangle_count);
        parallel_ranges(fans.size(), kTrianglesPerTask, [&](std::size_t begin, std::size_t end) {
            copy_polygons(fans, begin, end, base, mesh.positions, out);
        });
        out = out.subspan(fans.size());
    }
}

}  // namespace ludus::obj
