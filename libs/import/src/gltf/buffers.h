#pragma once

#include <algorithm>

#include "gltf/accessor.h"
#include "gltf/block_cache.h"
#include "gltf/document.h"

namespace ludus::gltf {

/// Turns the JSON of buffers, views and accessors into checked descriptions. A buffer is looked for only when
/// something needs it, so the fallback of a compressed one, or one that holds only animation, may be absent.
class Buffers {
public:
    explicit Buffers(Document& document)
        : document_(document), buffers_(document.buffers.size()), views_(document.buffer_views.size()) {}

    /// The accessor that `reference` names, which must have from `min_width` to `max_width` components.
    [[nodiscard]] Accessor accessor(JsonValue reference, unsigned min_width, unsigned max_width);
    /// The same without its data, for one whose data is in a Draco stream.
    [[nodiscard]] Accessor layout(JsonValue reference, unsigned min_width, unsigned max_width) const;
    [[nodiscard]] ViewPtr view(Index index);
    /// The range that an object with "buffer", "byteOffset" and "byteLength" describes.
    [[nodiscard]] SourcePtr range(JsonValue description, std::string name);

    void forget_views() { std::ranges::fill(views_, nullptr); }

private:
    SourcePtr buffer(Index index);
    SourcePtr open_buffer(Index index);
    /// Points `accessor` at the view and offset that `description` names, if any.
    void attach(Accessor& accessor, JsonValue description);
    std::shared_ptr<const Sparse> sparse(const Accessor& dense, JsonValue description);

    Document& document_;
    BlockCache cache_;
    std::vector<std::optional<Result<SourcePtr>>> buffers_;
    std::vector<ViewPtr> views_;
};

}  // namespace ludus::gltf
