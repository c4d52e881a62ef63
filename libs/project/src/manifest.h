#pragma once

#include "ludus/project/project.h"

namespace ludus::project {

inline constexpr std::string_view kManifestFile = "manifest.json";

/// Holds the digests of an asset's other three files.
[[nodiscard]] std::string manifest_text(const Bundle& bundle, const Provenance& provenance);

/// An asset's id is the digest of its manifest.
[[nodiscard]] CookedAsset make_asset(Bundle bundle, Provenance provenance);

[[nodiscard]] std::string read_text(const std::filesystem::path& path);
/// From an asset's folder, or a cook's.
[[nodiscard]] Provenance read_provenance(const std::filesystem::path& folder);

}  // namespace ludus::project
