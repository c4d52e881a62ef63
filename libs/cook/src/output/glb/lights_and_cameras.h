#pragma once

#include "output/glb/node_tree.h"

namespace ludus::glb {

void add_lights(Asset& asset, NodeTree& nodes);
/// The start view comes first. A framed one is left out, since it is no part of the source.
void add_cameras(Asset& asset, NodeTree& nodes);

}  // namespace ludus::glb
