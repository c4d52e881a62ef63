#pragma once

// From a source material's textures to layers of maps, and back to the textures that read those.

#include "budget/plan.h"

namespace ludus::budget {

/// `texture` may be kNone. A lone image leaves its scale and bias to the reader, unless it `holds_normals`.
[[nodiscard]] Layer layer_of(const Plan& plan, const Material& material, Index texture, bool holds_normals = false);

/// Equal for layers that bake to the same texels.
[[nodiscard]] std::string content_key(const Layer& layer);

/// The distinct source images that the layers read, in their order.
[[nodiscard]] std::vector<Index> images_of(std::initializer_list<const Layer*> layers);

/// Adds the texture that reads a layer back from a map.
[[nodiscard]] Index read_layer(ir::Scene& scene, const Layer& layer, Index map, Channel channel, Encoding encoding);
/// Adds the texture that reads a normal from red and green, and finds its z.
[[nodiscard]] Index read_normals(ir::Scene& scene, const Layer& layer, Index map);

}  // namespace ludus::budget
