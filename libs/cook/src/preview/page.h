#pragma once

#include <optional>
#include <string>

#include "ludus/cook/report.h"
#include "ludus/image/compare.h"

namespace ludus::preview {

/// The scene in full, against which a budgeted one is measured.
struct Comparison {
    Bytes full_png;
    Bytes error_png;
    ImageError error;
    ImageError noise;  ///< Between two renders of the full scene that differ only in their seed.
    std::uint64_t full_bytes = 0;
};

struct Pictures {
    Bytes png;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t samples = 0;
    std::optional<Comparison> comparison;
};

/// One HTML file that needs no other, and runs no script.
[[nodiscard]] std::string make_page(const Report& report, const Pictures& pictures);

}  // namespace ludus::preview
