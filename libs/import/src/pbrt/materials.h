#pragma once

#include <array>

#include "pbrt/textures.h"

namespace ludus::pbrt {

/// What a material asks of the meshes that it covers.
struct MeshNeeds {
    bool uv = false;
    bool bitangent = false;  ///< It has a normal map or a bump map.
    Index projection = kNone;
};

/// A material of the scene, with a shape's emission and alpha.
struct Look {
    Index material = kNone;
    bool has_power = false;  ///< If so, the emission is that of a shape of unit area.
};

/// Fills the scene's table of materials, in which equal ones are stored once.
class Materials {
public:
    Materials(const ImportJob& job, const Description& description, Textures& textures)
        : job_(job), description_(description), textures_(textures) {}

    [[nodiscard]] Look look_of(const Surface& surface);
    [[nodiscard]] Index with_emission_scaled(Index material, double factor);
    [[nodiscard]] const MeshNeeds& needs(Index material) const { return needs_[material]; }
    /// Adds the named materials that no shape uses.
    void add_unused();

private:
    /// `statement` defines a material, refers to one, or is kNone for pbrt's default.
    const Material& convert_once(Index statement);
    Material convert(const Statement& statement);
    const Material& named(std::string_view name, const Statement& user);
    void read_mix(const Statement& statement, MaterialMix& mix);
    void add_alpha(const Statement& shape, Material& material);
    /// Returns whether the light gives a power.
    bool add_emission(const Statement& light, Material& material);
    Index store(const Material& material, const Statement& origin);
    StringRef text(std::string_view text);

    const ImportJob& job_;
    const Description& description_;
    Textures& textures_;
    std::unordered_map<Index, Material> converted_;
    std::vector<Index> converting_;
    std::map<std::array<Index, 3>, Look> looks_;
    std::unordered_map<std::string, Index> by_bytes_;
    std::unordered_map<std::string, StringRef> texts_;
    std::vector<MeshNeeds> needs_;
};

}  // namespace ludus::pbrt
