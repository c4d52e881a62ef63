#pragma once

#include <array>

#include "image_pool.h"
#include "lights.h"

namespace ludus::viewport {

/// Directions spread evenly over the sphere, along which shadows of the sky are cast. The second half are the
/// opposites of the first.
inline constexpr std::size_t kDomeDirections = 32;
[[nodiscard]] Vec3 dome_direction(std::size_t index);

/// What diffuse surfaces need of the sky.
struct SkyLight {
    /// Irradiance over π as a polynomial in the normal: 1, y, z, x, xy, yz, 3z² − 1, xz, x² − y².
    std::array<Vec4, 9> harmonics{};
    std::array<float, kDomeDirections> dome{};  ///< The luminance that comes from around each direction.
    std::vector<Lamp> suns;                     ///< A peak that was taken out of the sky, to cast a sharp shadow.
};

/// The sum of a scene's environment lights, or a neutral sky, as latitude-longitude maps in world space.
class Sky {
public:
    Sky();

    /// Does nothing if the environment lights are as they were.
    void update(const SceneSource& source, ImagePool& images);
    void bind() const;
    [[nodiscard]] const SkyLight& light() const { return light_; }

private:
    struct Layer {
        Light light;
        BoundImage image;
        std::uint32_t width = 0;
    };

    void compose(std::span<const Layer> layers, bool neutral);
    void filter(std::span<const Vec4> texels);

    gl::Program compose_;
    gl::Program filter_;
    gl::Texture sharp_;
    gl::Texture filtered_;  ///< Its levels run from smooth to rough.
    SkyLight light_;
    Digest state_;
};

}  // namespace ludus::viewport
