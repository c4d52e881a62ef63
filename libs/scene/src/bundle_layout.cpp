// Records are stored as they stand in memory. This file fails to compile if one changes its size or gains padding,
// whose bytes would differ from one cook to the next.

#include <bit>

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"
#include "ludus/scene/bundle_layout.h"
#include "ludus/scene/tables.h"
#pragma GCC diagnostic pop

namespace ludus::layout {

static_assert(std::endian::native == std::endian::little);
static_assert(sizeof(Header) == 40);
static_assert(sizeof(Section) == 40);
static_assert(sizeof(SceneInfo) == 104);
static_assert(sizeof(MeshInfo) == 128);
static_assert(sizeof(Part) == 16);
static_assert(sizeof(Object) == 16);
static_assert(sizeof(Placement) == 104);
static_assert(sizeof(Node) == 120);
static_assert(sizeof(Material) == 360);
static_assert(sizeof(TextureNode) == 76);
static_assert(sizeof(ImageInfo) == 20);
static_assert(sizeof(ImageLevel) == 24);
static_assert(sizeof(Medium) == 48);
static_assert(sizeof(Light) == 120);
static_assert(sizeof(Camera) == 136);
static_assert(sizeof(Triangle) == 12 && sizeof(Vec2) == 8 && sizeof(Vec3) == 12 && sizeof(Vec4) == 16);

}  // namespace ludus::layout
