#pragma once

// The rows of a scene that do not depend on where its items stand: those of its assets, one after another.

#include <algorithm>

#include "ludus/world/asset.h"
#include "placing.h"

namespace ludus::world {

/// Where a bundle's rows start. Sources that have the same bundle share them.
struct BundleRows {
    Asset asset;
    std::uint32_t strings = 0;
    Index meshes = 0;
    Index textures = 0;
    Index images = 0;
    Index levels = 0;
    Index media = 0;

    [[nodiscard]] StringRef moved(StringRef text) const { return {text.offset + strings, text.size}; }
};

/// Where the rows start that each source has to itself, since it may edit its materials.
struct SourceRows : BundleRows {
    std::string name;
    Index materials = 0;
    Index parts = 0;
    Index objects = 0;
};

struct OwnMaterial {
    std::string key;
    StringRef name;
};

/// The World's own materials, meshes, parts and objects come after those of all sources.
struct Library {
    Library(const World& world, const Assets& assets);

    /// Redoes the materials and the parts.
    void apply_material_edits(const World& world);

    /// Null for a source whose asset is missing.
    [[nodiscard]] const SourceRows* source(std::string_view name) const;
    [[nodiscard]] Index find(const MaterialId& id) const;
    [[nodiscard]] MaterialId material_id(Index material) const;
    [[nodiscard]] Material authored_material(Index material) const;
    /// kNone if the World has no such material.
    [[nodiscard]] Index shape_object(ItemKind kind, const std::string& material) const;

    std::vector<BundleRows> bundles;
    std::vector<SourceRows> sources;  ///< By name.
    std::vector<OwnMaterial> own;     ///< By key.
    Index first_own_material = 0;
    Index first_own_mesh = 0;
    Index first_own_object = 0;

    std::string strings;
    std::vector<MeshInfo> meshes;
    std::vector<Part> parts;
    std::vector<Object> objects;
    std::vector<ObjectSize> object_sizes;
    std::vector<Material> materials;
    std::vector<TextureNode> textures;
    std::vector<ImageInfo> images;
    std::vector<ImageLevel> levels;
    std::vector<Medium> media;

private:
    [[nodiscard]] BundleRows add_bundle(const Asset& asset);
    void add_source(const std::string& name, const Asset& asset);
    void add_own(const World& world);
    void fill_parts(std::span<const Index> shown);

    std::map<Digest, std::size_t> bundle_with_digest_;
};

/// Null if the source or its asset is missing.
[[nodiscard]] const Asset* asset_of(const World& world, const Assets& assets, std::string_view source);

/// Throws LIMIT_EXCEEDED for more than an Index can count.
[[nodiscard]] Index row_count(std::size_t size);

/// Keeps kNone.
[[nodiscard]] inline Index moved(Index row, Index first) { return row == kNone ? kNone : row + first; }

/// The element of `ranges` that holds `row`, where `first` gives the row at which each starts.
[[nodiscard]] const auto& holder_of(const auto& ranges, Index row, const auto& first) {
    return *std::prev(std::ranges::upper_bound(ranges, row, {}, first));
}

}  // namespace ludus::world
