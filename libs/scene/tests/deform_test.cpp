#include "ludus/scene/animation/deform.h"

#include <catch2/catch_test_macros.hpp>

namespace ludus::animation {

TEST_CASE("a morphed colour stays between 0 and 1") {
    const std::vector<Vec3> positions{Vec3(0)};
    const std::vector<Vec4> colors{{0.5F, 0.5F, 0.5F, 1}};
    const std::vector<Vec4> displacements{{1, -1, 0.25F, 0}};
    const std::vector<float> weights{1};
    VertexBuffers buffers;
    const MeshView posed = deform({.targets = {{.colors = displacements}}}, {.positions = positions, .colors = colors},
                                  weights, {}, buffers);
    CHECK(posed.colors[0] == Vec4(1, 0, 0.75F, 1));
}

}  // namespace ludus::animation
