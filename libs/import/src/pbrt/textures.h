#pragma once

#include <map>

#include "ludus/import/scene_ir.h"
#include "pbrt/colors.h"
#include "pbrt/mesh_edits.h"

namespace ludus::pbrt {

/// Turns the textures that parameters name into expressions of the scene. What is constant stays a factor.
class Textures {
public:
    Textures(const ImportJob& job, const Description& description) : job_(job), description_(description) {}

    /// A parameter that may be a value or a texture.
    [[nodiscard]] ColorInput color(const Statement& statement, std::string_view name, const Vec3& fallback,
                                   ColorUse use = ColorUse::Reflectance);
    [[nodiscard]] ScalarInput scalar(const Statement& statement, std::string_view name, float fallback);

    [[nodiscard]] ColorInput multiply(const ColorInput& a, const ColorInput& b, const Statement& user);
    [[nodiscard]] ScalarInput power(const ScalarInput& base, float exponent, const Statement& user);
    /// Adds `node` as the texture of the image that the parameter names. kNone if it names none.
    [[nodiscard]] Index image(const Statement& statement, std::string_view name, TextureNode node);

    /// The projection that fills the second UV set for all of these expressions, or kNone if they need none.
    [[nodiscard]] Index projection_of(std::span<const Index> expressions, const Statement& user) const;
    [[nodiscard]] const TextureProjection& projection(Index index) const { return projections_[index]; }

    /// Reports the textures that no material or shape has asked for.
    void report_unused() const;

private:
    /// Nothing stands for a float texture.
    using Kind = std::optional<ColorUse>;

    ColorInput input(const Statement& statement, std::string_view name, const Vec3& fallback, Kind kind);
    /// The statement that defines the texture that the parameter names, or kNone.
    [[nodiscard]] Index definition(const Statement& statement, std::string_view name, Kind kind) const;
    ColorInput convert_once(Index definition, Kind kind);
    ColorInput convert(const Statement& texture, Kind kind);

    ColorInput image_map(const Statement& texture, Kind kind, float outer_scale);
    ColorInput scaled(const Statement& texture, Kind kind);
    ColorInput checkerboard(const Statement& texture, Kind kind);
    ColorInput bilerp(const Statement& texture, Kind kind);
    ColorInput dots(const Statement& texture, Kind kind);
    ColorInput mean_value(const Statement& texture, Kind kind);

    ColorInput mix(const ColorInput& a, const ColorInput& b, const ColorInput& amount, const Statement& user);
    ColorInput apply(const TextureNode& node, std::initializer_list<ColorInput> operands, const Statement& user);
    Index expression(const ColorInput& input);
    Index baked_image(const Statement& texture, std::string_view extension, Bytes file);
    /// Gives the node the texture's mapping. Returns its projection, if it has one.
    Index read_mapping(const Statement& texture, TextureNode& node);
    ColorInput projected(const ColorInput& input, Index projection);
    void warn(Code code, const Statement& texture, std::string_view what) const;

    const ImportJob& job_;
    const Description& description_;
    std::map<std::pair<Index, Kind>, ColorInput> converted_;
    std::vector<Index> converting_;
    std::uint64_t baked_bytes_ = 0;
    std::unordered_map<std::string, std::pair<Index, UvTransform>> dot_masks_;  ///< By the bytes of their mapping.
    std::vector<TextureProjection> projections_;
    std::unordered_map<Index, Index> projection_by_expression_;
};

}  // namespace ludus::pbrt
