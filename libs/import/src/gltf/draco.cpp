#include <cstring>

#include "gltf/compression.h"
#include "gltf/draco_decoder.h"
#include "gltf/primitive.h"

namespace ludus::gltf {
namespace {

[[noreturn]] void refuse(const Primitive& primitive, const std::string& cause) {
    fail(code::kMalformedInput, primitive.origin, primitive.label + ": the Draco data " + cause);
}

Component component_of(const draco::PointAttribute& attribute, const Primitive& primitive) {
    switch (attribute.data_type()) {
        case draco::DT_INT8: return Component::I8;
        case draco::DT_UINT8: return Component::U8;
        case draco::DT_INT16: return Component::I16;
        case draco::DT_UINT16: return Component::U16;
        case draco::DT_INT32: return Component::I32;
        case draco::DT_UINT32: return Component::U32;
        case draco::DT_FLOAT32: return Component::F32;
        default: refuse(primitive, "has an attribute of a type that glTF lacks");
    }
}

/// Gives an accessor tightly packed elements, which `fill` writes one at a time.
template <class Fill>
void pack(Accessor& accessor, Index count, const Fill& fill) {
    accessor.count = count;
    accessor.offset = 0;
    accessor.stride = accessor.element_bytes();
    Bytes bytes(count * accessor.stride);
    for (Index i = 0; i < count; ++i) fill(i, &bytes[i * accessor.stride]);
    accessor.view = std::make_shared<View>(memory_source({}, std::move(bytes)));
}

}  // namespace

void decode_draco(Primitive& primitive) {
    // The accessors should give the stream's counts, but an exporter may leave those of the mesh that it compressed.
    const std::uint64_t vertices = primitive.position.accessor.count;
    const std::uint64_t corners = primitive.indices ? primitive.indices->count : 3 * vertices;
    const auto decoded = decode_draco_mesh(primitive.draco->resident(), vertices + corners);
    if (!decoded) refuse(primitive, decoded.error());
    const draco::Mesh& mesh = **decoded;

    primitive.topology = Topology::List;
    pack(primitive.indices.emplace(Accessor{.component = Component::U32}), 3 * mesh.num_faces(),
         [&](Index corner, std::byte* out) {
             const Index point = mesh.face(draco::FaceIndex(corner / 3))[corner % 3].value();
             std::memcpy(out, &point, sizeof(point));
         });
    primitive.for_each_attribute([&](Attribute& attribute) {
        if (attribute.draco_id == kNone) return;
        const draco::PointAttribute* values = mesh.GetAttributeByUniqueId(attribute.draco_id);
        if (values == nullptr || values->num_components() != attribute.accessor.width) {
            refuse(primitive, "lacks an attribute that the primitive names");
        }
        attribute.accessor.component = component_of(*values, primitive);
        const std::size_t bytes = attribute.accessor.element_bytes();
        pack(attribute.accessor, mesh.num_points(), [&](Index point, std::byte* out) {
            const draco::AttributeValueIndex value = values->mapped_index(draco::PointIndex(point));
            if (value.value() >= values->size()) refuse(primitive, "is damaged");
            std::memcpy(out, values->GetAddress(value), bytes);
        });
    });
}

}  // namespace ludus::gltf
