#pragma once

#include <array>

#include "output/glb/asset.h"

namespace ludus::glb {

/// The asset's nodes: the bundle's hierarchy, and further ones for what does not stand exactly at a node of it.
class NodeTree {
public:
    enum Content : std::uint8_t { Mesh, Light, Camera };

    explicit NodeTree(Asset& asset);

    /// The identity for kNone.
    [[nodiscard]] Affine to_world(Index bundle_node) const;
    /// Puts a row of the asset's meshes, lights or cameras at `where` in the world, on or under a node of the bundle.
    void attach(Content content, Index row, Index bundle_node, const Affine& where, StringRef name);
    /// Adds the nodes and the scene.
    void finish();

private:
    struct Entry {
        Node node;  ///< Its transform has no shear.
        std::array<Index, 3> contents{kNone, kNone, kNone};
        std::vector<Index> children;
    };

    Index add(Node node);
    void write(JsonWriter& json, const Entry& entry);

    Asset& asset_;
    std::vector<Entry> entries_;
    std::vector<Index> roots_;
    std::vector<Index> entry_of_;
    std::vector<Affine> to_world_;
};

}  // namespace ludus::glb
