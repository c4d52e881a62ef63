#include <meshoptimizer.h>

#include "gltf/compression.h"

namespace ludus::gltf {
namespace {

using Decoder = int (*)(void*, std::size_t count, std::size_t stride, const unsigned char*, std::size_t);
using Unfilter = void (*)(void*, std::size_t count, std::size_t stride);

constexpr std::int64_t kMaxStride = 256;

// The library asserts these rules of the extension, so they are checked before it is called.

Decoder decoder_of(JsonValue description, std::size_t count, std::size_t stride) {
    const std::string_view mode = description.at("mode").string();
    const bool holds_indices = stride == 2 || stride == 4;
    if (mode == "ATTRIBUTES" && stride % 4 == 0) return meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES" && holds_indices && count % 3 == 0) return meshopt_decodeIndexBuffer;
    if (mode == "INDICES" && holds_indices) return meshopt_decodeIndexSequence;
    description.at("mode").refuse("is unknown, or does not suit the byteStride and count");
}

Unfilter unfilter_of(JsonValue description, std::size_t stride) {
    const std::string_view filter = string_or(description, "filter", "NONE");
    const bool four_components = stride == 4 || stride == 8;
    if (filter == "NONE") return nullptr;
    if (filter == "OCTAHEDRAL" && four_components) return meshopt_decodeFilterOct;
    if (filter == "COLOR" && four_components) return meshopt_decodeFilterColor;
    if (filter == "QUATERNION" && stride == 8) return meshopt_decodeFilterQuat;
    if (filter == "EXPONENTIAL" && stride % 4 == 0) return meshopt_decodeFilterExp;
    description.at("filter").refuse("is unknown, or does not suit the byteStride");
}

}  // namespace

ViewPtr meshopt_view(JsonValue description, SourcePtr compressed, Document& document) {
    const auto count = static_cast<std::size_t>(description.at("count").integer(0, kNone));
    const auto stride = static_cast<std::size_t>(description.at("byteStride").integer(1, kMaxStride));
    const Decoder decode = decoder_of(description, count, stride);
    const Unfilter unfilter = unfilter_of(description, stride);
    document.charge(count * stride / sizeof(Vec3));
    return std::make_shared<View>(count * stride, [=, source = std::move(compressed), where = document.origin] {
        const Bytes stream = source->read_all();
        Bytes bytes(count * stride);
        if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(stream.data()), stream.size()) !=
            0) {
            fail(code::kMalformedInput, where, source->name() + ": the meshopt data is damaged");
        }
        if (unfilter != nullptr) unfilter(bytes.data(), count, stride);
        return bytes;
    });
}

}  // namespace ludus::gltf
