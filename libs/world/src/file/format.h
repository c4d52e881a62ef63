#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "ludus/scene/camera.h"

namespace ludus::world {

inline constexpr std::string_view kFormat = "ludus.world";
inline constexpr int kVersion = 1;

inline constexpr std::string_view kView = "view";
inline constexpr std::string_view kSources = "sources";
inline constexpr std::string_view kItems = "items";
inline constexpr std::string_view kNodes = "nodes";
inline constexpr std::string_view kLights = "lights";
inline constexpr std::string_view kMaterials = "materials";
/// The top-level members that are arrays of entries.
inline constexpr std::array kLists{kSources, kItems, kNodes, kLights, kMaterials};

/// The members of a view that are plain numbers and may be left out.
inline constexpr auto kLensSettings = std::to_array<std::pair<std::string_view, float Camera::*>>({
    {"orthographic_height", &Camera::orthographic_height},
    {"aspect", &Camera::aspect},
    {"lens_radius", &Camera::lens_radius},
    {"focus_distance", &Camera::focus_distance},
    {"exposure", &Camera::exposure},
});

}  // namespace ludus::world
