#pragma once

#include "ludus/project/project.h"

namespace ludus::project {

inline constexpr std::string_view kManifestFile = "manifest.json";

/// Holds the digests of an asset's other three files.
[[nodiscard]] std::string manifest_text(const Bundle& bundle, const Provenance& provenance);

/// An asset's id is the digest of its manifest.
[[nodiscard]] CookedAsset make_asset(Bundle bundle, Provenance provenance);

}  // namespace ludus::project
