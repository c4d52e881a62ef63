#include "assembly/shapes.h"

namespace ludus::world {
namespace {

// A face shares no vertex with another, so the shapes are shaded flat.
struct Quads {
    std::vector<Triangle> triangles;
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    std::vector<Vec2> uvs;

    void add(const Vec3& centre, const Vec3& normal, const Vec3& up) {
        const auto first = static_cast<std::uint32_t>(positions.size());
        triangles.emplace_back(first, first + 1, first + 2);
        triangles.emplace_back(first, first + 2, first + 3);
        for (const Vec2& uv : {Vec2(0, 1), Vec2(1, 1), Vec2(1, 0), Vec2(0, 0)}) {
            positions.push_back(centre + cross(up, normal) * (uv.x - 0.5F) + up * (0.5F - uv.y));
            normals.push_back(normal);
            uvs.push_back(uv);
        }
    }
};

Quads make_box() {
    Quads box;
    for (const float side : {1.0F, -1.0F}) {
        box.add({side / 2, 0, 0}, {side, 0, 0}, {0, 1, 0});
        box.add({0, side / 2, 0}, {0, side, 0}, {0, 0, -side});
        box.add({0, 0, side / 2}, {0, 0, side}, {0, 1, 0});
    }
    return box;
}

Quads make_panel() {
    Quads panel;
    panel.add(Vec3(0), {0, -1, 0}, {0, 0, 1});
    return panel;
}

}  // namespace

MeshView shape_mesh(ItemKind kind) {
    static const std::array shapes{make_box(), make_panel()};
    const Quads& shape = shapes[kind == ItemKind::Box ? 0 : 1];
    return {.triangles = shape.triangles, .positions = shape.positions, .normals = shape.normals, .uv0 = shape.uvs};
}

}  // namespace ludus::world
