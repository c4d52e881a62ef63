#pragma once

#include <array>

#include "pbrt/description.h"

namespace ludus::pbrt {

inline constexpr std::array<std::string_view, 5> kAttributeTargets{"shape", "light", "material", "medium", "texture"};

/// The transforms at the start and the end of the shutter time. Ludus takes the first.
using Motion = std::array<Affine, 2>;

struct GraphicsState {
    Motion transform{Affine(1), Affine(1)};
    std::array<bool, 2> is_active{true, true};
    Surface surface;
    spectra::ColorSpace color_space = spectra::ColorSpace::Rec709;
    /// The statements that hold the default parameters for each of kAttributeTargets.
    std::array<Index, kAttributeTargets.size()> attributes{kNone, kNone, kNone, kNone, kNone};
};

enum class Block : std::uint8_t { Attribute, Object, Import };

/// The blocks that are open, each with the state that its end brings back.
class Blocks {
public:
    void begin(Block kind, const Place& place, const GraphicsState& state);
    /// With no block open in this file's import, `statement` is reported and does nothing.
    void end(Block kind, const Statement& statement, GraphicsState& state, Diagnostics& log);
    /// Ends the innermost import, or at the end of the entry everything, and reports what was left open.
    void end_file(GraphicsState& state, Diagnostics& log);

    [[nodiscard]] bool is_in_object() const { return is_in_object_; }

private:
    struct Open {
        Block kind;
        Place place;
        GraphicsState outer;
    };

    std::vector<Open> open_;
    bool is_in_object_ = false;
};

}  // namespace ludus::pbrt
