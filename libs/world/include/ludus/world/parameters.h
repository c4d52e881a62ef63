#pragma once

// The values of materials and lights that a World can set, by the names that its file and ludus-world use.

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "ludus/scene/light.h"
#include "ludus/scene/material.h"

namespace ludus::world {

/// Values by their parameter's name. A scalar fills all three components.
using Settings = std::map<std::string, Vec3, std::less<>>;

enum class ValueKind : std::uint8_t { Scalar, Color, Vector };

template <class Record>
struct Parameter {
    std::string_view name;
    ValueKind kind;
    float low;  ///< Bounds each component.
    float high;
    std::uint32_t readers;  ///< One bit for each MaterialModel or LightKind that reads it.
    Vec3 (*get)(const Record&);
    void (*set)(Record&, const Vec3&);  ///< Of a textured input, it sets the factor.

    [[nodiscard]] bool is_read_by(auto model_or_kind) const {
        return (readers >> static_cast<unsigned>(model_or_kind) & 1U) != 0;
    }
};

[[nodiscard]] std::span<const Parameter<Material>> material_parameters();
[[nodiscard]] std::span<const Parameter<Light>> light_parameters();

/// The models that a material can be given.
[[nodiscard]] std::span<const MaterialModel> assignable_models();

}  // namespace ludus::world
