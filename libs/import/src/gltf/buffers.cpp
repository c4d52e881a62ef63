#include "gltf/buffers.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "gltf/compression.h"
#include "gltf/uri.h"

namespace ludus::gltf {
namespace {

// glTF allows 252 bytes. Wider vertices occur, and this bound keeps the sums of offsets from overflowing.
constexpr std::int64_t kMaxStride = 65536;
// Accessors share a view for the sake of what it loads. A small one, as of a channel's keys, costs more to keep.
constexpr std::uint64_t kMinSharedViewBytes = 4096;

Component component_of(JsonValue description) {
    return static_cast<Component>(
        description.at("componentType").integer(std::to_underlying(Component::I8), std::to_underlying(Component::F32)));
}

/// 0 for the types that nothing in a scene has.
unsigned width_of(std::string_view type) {
    constexpr std::array<std::pair<std::string_view, unsigned>, 5> kWidths{
        {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}}};
    for (const auto& [name, width] : kWidths) {
        if (name == type) return width;
    }
    return 0;
}

Index count_of(JsonValue description) { return static_cast<Index>(description.at("count").integer(0, kNone - 1)); }

}  // namespace

SourcePtr Buffers::open_buffer(Index index) {
    const std::string label = document_.buffers.label(index);
    const std::string_view uri = string_or(document_.buffers[index], "uri", {});
    if (uri.empty()) {
        if (document_.container.binary && index == 0) return cache_.in_front_of(document_.container.binary);
        fail(code::kMalformedInput, document_.origin, label + " has no \"uri\", and no BIN chunk holds it");
    }
    if (is_data_uri(uri)) return decode_data_uri(uri, label, document_.origin);
    Resolver& files = document_.job.files;
    SourcePtr file = unwrap(files.find(path_of_uri(uri, files), *document_.file, document_.origin, document_.job.log));
    document_.admit_input(file->size());
    return cache_.in_front_of(std::move(file));
}

SourcePtr Buffers::buffer(Index index) {
    std::optional<Result<SourcePtr>>& known = buffers_[index];
    if (!known) known = guarded([&] { return open_buffer(index); });
    return unwrap(*known);
}

SourcePtr Buffers::range(JsonValue description, std::string name) {
    const Index index = document_.buffers.index(description.at("buffer"));
    const SourcePtr whole = buffer(index);
    const std::uint64_t offset = integer_or(description, "byteOffset", 0);
    const auto size = static_cast<std::uint64_t>(description.at("byteLength").integer());
    if (offset + size <= whole->size()) return slice_source(std::move(name), whole, offset, size);
    const std::uint64_t declared = integer_or(document_.buffers[index], "byteLength", 0);
    if (offset + size > declared) description.refuse("reaches past the end of its buffer");
    fail(code::kMalformedInput, document_.origin,
         fmt::format("{} is cut short: it has {} of {} bytes; copy or download it again", whole->name(), whole->size(),
                     declared));
}

ViewPtr Buffers::view(Index index) {
    if (views_[index]) return views_[index];
    const JsonValue description = document_.buffer_views[index];
    OptionalJson meshopt = extension(description, "KHR_meshopt_compression");
    if (!meshopt) meshopt = extension(description, "EXT_meshopt_compression");
    SourcePtr bytes = range(meshopt.value_or(description), document_.buffer_views.label(index));
    if (meshopt) return views_[index] = meshopt_view(*meshopt, std::move(bytes), document_);
    ViewPtr plain = std::make_shared<View>(std::move(bytes));
    if (plain->size() >= kMinSharedViewBytes) views_[index] = plain;
    return plain;
}

void Buffers::attach(Accessor& accessor, JsonValue description) {
    const Index index = document_.buffer_views.index(description, "bufferView");
    if (index == kNone || accessor.count == 0) return;
    accessor.view = view(index);
    accessor.offset = integer_or(description, "byteOffset", 0);
    const OptionalJson stride = member(document_.buffer_views[index], "byteStride");
    if (stride) accessor.stride = static_cast<std::uint64_t>(stride->integer(0, kMaxStride));
    if (accessor.stride == 0) accessor.stride = accessor.element_bytes();
    if (accessor.stride < accessor.element_bytes()) description.refuse("has elements wider than its view's byteStride");
    const std::uint64_t end = accessor.offset + ((accessor.count - 1) * accessor.stride) + accessor.element_bytes();
    if (end > accessor.view->size()) {
        description.refuse(fmt::format("needs {} bytes of a view that has {}", end, accessor.view->size()));
    }
}

std::shared_ptr<const Sparse> Buffers::sparse(const Accessor& dense, JsonValue description) {
    const auto count = static_cast<Index>(description.at("count").integer(0, dense.count));
    Sparse result{
        .indices = {.count = count, .component = component_of(description.at("indices"))},
        .values = {.count = count, .component = dense.component, .width = dense.width, .normalized = dense.normalized}};
    attach(result.indices, description.at("indices"));
    attach(result.values, description.at("values"));
    document_.charge(count);
    if (std::ranges::any_of(read_elements<Index, Index>(result.indices), [&](Index i) { return i >= dense.count; })) {
        description.refuse("has an index past the accessor's count");
    }
    return std::make_shared<Sparse>(std::move(result));
}

Accessor Buffers::layout(JsonValue reference, unsigned min_width, unsigned max_width) const {
    const JsonValue description = document_.accessors[document_.accessors.index(reference)];
    const std::string_view type = description.at("type").string();
    Accessor result{.count = count_of(description),
                    .component = component_of(description),
                    .width = width_of(type),
                    .normalized = boolean_or(description, "normalized", false)};
    if (result.width < min_width || result.width > max_width) reference.refuse(fmt::format("cannot be a {}", type));
    return result;
}

Accessor Buffers::accessor(JsonValue reference, unsigned min_width, unsigned max_width) {
    Accessor result = layout(reference, min_width, max_width);
    const JsonValue description = document_.accessors[document_.accessors.index(reference)];
    attach(result, description);
    if (const OptionalJson changes = member(description, "sparse")) result.sparse = sparse(result, *changes);
    return result;
}

}  // namespace ludus::gltf
