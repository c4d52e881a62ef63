#pragma once

#include <functional>

#include "ludus/scene/bundle.h"

namespace ludus {

/// Names a mesh or an image by where it was cooked. What has the same key is uploaded once, and outlives edits.
struct ContentKey {
    Digest bundle;
    Index index = kNone;
    auto operator<=>(const ContentKey&) const = default;
};

template <class Content>
struct Keyed {
    ContentKey key;
    Content content;
};

/// A scene to draw: one bundle, or tables that were assembled from several.
struct SceneSource {
    SceneTables tables;
    std::function<Keyed<MeshView>(Index mesh)> mesh;
    /// The largest level of an image that has one.
    std::function<Keyed<ByteSpan>(Index image)> pixels;
};

[[nodiscard]] SceneSource source_of(const Bundle& bundle);

}  // namespace ludus
