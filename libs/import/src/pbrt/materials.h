#pragma once

#include <array>

#include "pbrt/textures.h"

namespace ludus::pbrt {

/// What a material asks of the meshes that it covers.
struct MeshNeeds {
    bool uv = false;
    bool bitangent = false;  ///< It has a normal map or a bump map.
    Index projection = kNone;
    bool normal_map = false;
};

/// A material of the scene, with a shape's emission and alpha.
struct Look {
    Index material = kNone;
    /// In place of `material` for a light that gives its power: the material of a shape of unit area.
    std::unique_ptr<Material> unit_emitter;
    MeshNeeds needs;
    bool refracts = false;
};

/// Fills the scene's table of materials, in which equal ones are stored once.
class Materials {
public:
    Materials(const ImportJob& job, const Description& description, Textures& textures)
        : job_(job), description_(description), textures_(textures) {}

    [[nodiscard]] const Look& look_of(const Surface& surface);
    [[nodiscard]] Index emitter_of_area(const Look& look, double area);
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
    [[nodiscard]] MeshNeeds needs_of(const Material& material, const Statement& origin) const;
    Index store(const Material& material, const MeshNeeds& needs);
    StringRef text(std::string_view text);

    const ImportJob& job_;
    const Description& description_;
    Textures& textures_;
    ConductorFits conductors_;
    std::unordered_map<Index, Material> converted_;
    std::vector<Index> converting_;
    std::map<std::array<Index, 3>, Look> looks_;
    std::unordered_map<std::string, Index> by_bytes_;
    std::unordered_map<std::string, StringRef> texts_;
    std::vector<MeshNeeds> needs_;  ///< For each material of the scene.
};

}  // namespace ludus::pbrt
