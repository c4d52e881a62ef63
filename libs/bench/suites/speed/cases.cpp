#include "cases.h"

namespace ludus::bench::speed_suite {

std::vector<Case> cases() {
    std::vector<Case> all;
    for (const auto family : {cook_terrain, cook_nodes, cook_textures, cook_tangents, cook_budget, cook_materials,
                              open_bundle, edit_world, first_pixel, equal_error, raster_view}) {
        for (Case& member : family()) {
            member.topic = Topic::Speed;
            member.warm_up = "one untimed round of every program, which leaves the input in the page cache";
            all.push_back(std::move(member));
        }
    }
    return all;
}

}  // namespace ludus::bench::speed_suite
