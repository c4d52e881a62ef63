#pragma once

// The limits of Profile::Budget, and what a cook made of them (docs/budget.md).

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ludus/core/diagnostic.h"
#include "ludus/core/math.h"
#include "ludus/scene/reference.h"

namespace ludus {

inline constexpr std::uint64_t kMebibyte = std::uint64_t{1} << 20U;

/// kBudgetLimits says what each member bounds.
struct Budget {
    std::uint64_t meshes = 256;
    std::uint64_t materials = 256;
    std::uint64_t objects = 1024;
    std::uint64_t textures = 256;
    std::uint64_t texture_side = 4096;
    std::uint64_t bytes_per_texture = 16 * kMebibyte;
    std::uint64_t texture_bytes = 256 * kMebibyte;
    std::uint64_t bundle_bytes = 384 * kMebibyte;
    std::uint64_t closure_bytes = 512 * kMebibyte;
    std::uint64_t lights = 128;
    std::uint64_t environments = 1;
    std::uint64_t emission = 1'000'000;
};

/// One member of Budget, for programs that list, set or show them all.
struct BudgetLimit {
    std::uint64_t Budget::* amount;
    std::string_view name;    ///< In the report.
    std::string_view option;  ///< Of ludus-cook.
    std::string_view label;
    bool is_bytes = false;

    /// "1,024" or "12.5 MiB".
    [[nodiscard]] std::string text(std::uint64_t value) const;
};

inline constexpr auto kBudgetLimits = std::to_array<BudgetLimit>({
    {&Budget::meshes, "meshes", "--max-meshes", "Meshes"},
    {&Budget::materials, "materials", "--max-materials", "Materials"},
    {&Budget::objects, "objects", "--max-objects", "Placed objects"},
    {&Budget::textures, "textures", "--max-textures", "Textures"},
    {&Budget::texture_side, "texture_side", "--max-texture-side", "Longest side, in texels"},
    {&Budget::bytes_per_texture, "bytes_per_texture", "--max-bytes-per-texture", "Largest texture", true},
    {&Budget::texture_bytes, "texture_bytes", "--max-texture-bytes", "All textures", true},
    {&Budget::bundle_bytes, "bundle_bytes", "--max-bundle-bytes", "Bundle", true},
    {&Budget::closure_bytes, "closure_bytes", "--max-closure-bytes", "Bundle, report and licence", true},
    {&Budget::lights, "lights", "--max-lights", "Point, spot and distant lights"},
    {&Budget::environments, "environments", "--max-environments", "Environments"},
    {&Budget::emission, "emission", "--max-emission", "Brightest emission"},
});

enum class SlotKind : std::uint8_t {
    Surface,
    RequiredEmitter,    ///< An area light of pbrt or .luscene.json. It is never dropped.
    DecorativeEmitter,  ///< Emission of glTF or MTL.
};

/// "surface", "required_emitter" or "decorative_emitter".
[[nodiscard]] std::string_view to_string(SlotKind kind);

/// Slot i is material i and mesh i of the bundle.
struct BudgetSlot {
    std::string name;  ///< Of the source material whose look it has.
    SlotKind kind = SlotKind::Surface;
    std::vector<std::string> merged;  ///< The other source materials in it.
    std::vector<Location> shapes;     ///< Where an emitter's shapes are written.
    double area = 0;                  ///< In the world; an estimate under uneven scales.
    std::uint64_t placements = 0;     ///< Of source meshes.
    std::uint64_t triangles = 0;
    std::uint64_t vertices = 0;
    std::uint64_t bytes = 0;  ///< Of its mesh.
    Index base_texture = kNone;
    Index surface_texture = kNone;
    Index emission_texture = kNone;
    bool alpha_masked = false;
};

enum class TextureKind : std::uint8_t {
    Color,        ///< sRGB base colour or emission, with linear coverage in alpha.
    Surface,      ///< A normal's x and y, roughness and metallic.
    Environment,  ///< As its source has it. It counts towards the bundle and the longest side only.
};

/// "color", "surface" or "environment".
[[nodiscard]] std::string_view to_string(TextureKind kind);

/// Texture i is image i of the bundle.
struct BudgetTexture {
    std::string name;
    TextureKind kind = TextureKind::Color;
    std::uint32_t source_width = 0;
    std::uint32_t source_height = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint64_t bytes = 0;
};

struct BudgetReport {
    Budget limits;
    /// The bundle's and the closure's bytes are as planned, with room for padding and for the report.
    Budget used;
    std::uint64_t geometry_bytes = 0;
    std::vector<BudgetSlot> slots;
    std::vector<BudgetTexture> textures;
};

}  // namespace ludus
