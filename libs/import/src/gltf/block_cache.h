#pragma once

#include <memory>

#include "ludus/import/source.h"

namespace ludus::gltf {

/// Serves small reads that lie close together from one read of their block. A clip has an accessor of a few hundred
/// bytes for each channel, and a read of a file costs as much as copying tens of kilobytes.
class BlockCache {
public:
    BlockCache();

    /// `file`, read through the few blocks that all of this cache's files share.
    [[nodiscard]] SourcePtr in_front_of(SourcePtr file) const;

private:
    class Blocks;
    class CachedFile;

    std::shared_ptr<Blocks> blocks_;
};

}  // namespace ludus::gltf
