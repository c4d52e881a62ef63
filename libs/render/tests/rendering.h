#pragma once

// What the renderer's tests share.

#include <string>

#include "ludus/render/renderer.h"

namespace ludus::test {

[[nodiscard]] Bundle cook_file(const std::filesystem::path& entry);
/// Cooks the text of a scene in any format.
[[nodiscard]] Bundle cook_text(const std::string& text);

/// A small picture on the CPU with a box filter.
[[nodiscard]] RenderSettings small(std::uint32_t width, std::uint32_t height, std::uint32_t samples);
[[nodiscard]] Picture render(const Bundle& bundle, const RenderSettings& settings);

[[nodiscard]] std::span<const Vec3> pixels_of(const Picture& picture, Layer layer = Layer::Color);
[[nodiscard]] DVec3 mean_of(const Picture& picture);

/// The largest difference between the means of two pictures' blocks of 8 × 8 pixels, in its own standard errors.
/// Both need their variance.
[[nodiscard]] double largest_deviation(const Picture& a, const Picture& b);

/// Many placements of few objects, some mirrored, with cut-outs: everything that a tree must handle.
[[nodiscard]] std::string instanced_scene();

/// A glTF of one triangle at z = 0 that faces +z, seen from the given z.
[[nodiscard]] std::string gltf_triangle(const std::string& material, int camera_z);

}  // namespace ludus::test
