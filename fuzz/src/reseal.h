#pragma once

// A mutated file would fail its checksums and reach none of the checks behind them. These put the checksums right.

#include <string>

namespace ludus::fuzz {

[[nodiscard]] std::string resealed_bundle(std::string_view bundle);
/// Any other image stays as it is.
[[nodiscard]] std::string resealed_png(std::string_view image);

}  // namespace ludus::fuzz
