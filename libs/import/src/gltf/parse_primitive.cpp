#include "gltf/parse_primitive.h"

#include <algorithm>

namespace ludus::gltf {
namespace {

class AttributeParser {
public:
    AttributeParser(JsonValue primitive, std::span<const float> weights, Document& document, Buffers& buffers)
        : attributes_(primitive.at("attributes")),
          compressed_(member(extension(primitive, "KHR_draco_mesh_compression"), "attributes")),
          targets_(list(primitive, "targets")),
          weights_(weights),
          document_(document),
          buffers_(buffers) {}

    /// The first attribute that is asked for sets the number of vertices.
    Attribute required(const std::string& name, unsigned min_width, unsigned max_width) {
        taken_.push_back(name);
        Attribute attribute;
        const OptionalJson draco_id = member(compressed_, name);
        if (draco_id) attribute.draco_id = static_cast<Index>(draco_id->integer(0, kNone - 1));
        attribute.accessor = covering(attributes_.at(name), min_width, max_width, draco_id.has_value());
        for (Index i = 0; i < targets_.size(); ++i) {
            const OptionalJson target =
                targets_[i].type() == JsonType::Object ? member(targets_[i], name) : std::nullopt;
            if (!target) continue;
            const float weight = i < weights_.size() ? weights_[i] : 0;
            document_.or_warn(code::kAttributeIgnored, "the morph target is left out", [&] {
                attribute.morphs.push_back({covering(*target, min_width, max_width, false), weight, i});
            });
        }
        return attribute;
    }

    std::optional<Attribute> optional(const std::string& name, unsigned min_width, unsigned max_width) {
        std::optional<Attribute> attribute;
        if (member(attributes_, name)) {
            document_.or_warn(code::kAttributeIgnored, "the attribute is left out",
                              [&] { attribute = required(name, min_width, max_width); });
        }
        return attribute;
    }

    void report_the_rest() const {
        for (const auto& [name, value] : attributes_.members()) {
            if (std::ranges::contains(taken_, name)) continue;
            document_.warn(code::kAttributeIgnored, "the attribute " + std::string(name) + " is left out");
        }
    }

private:
    Accessor covering(JsonValue reference, unsigned min_width, unsigned max_width, bool compressed) {
        Accessor accessor = compressed ? buffers_.layout(reference, min_width, max_width)
                                       : buffers_.accessor(reference, min_width, max_width);
        if (!vertices_) vertices_ = accessor.count;
        if (accessor.count < *vertices_) {
            fail(code::kMalformedInput, document_.origin,
                 "an attribute has fewer elements than its primitive's POSITION");
        }
        return accessor;
    }

    JsonValue attributes_;
    OptionalJson compressed_;
    std::vector<JsonValue> targets_;
    std::span<const float> weights_;
    Document& document_;
    Buffers& buffers_;
    std::optional<Index> vertices_;
    std::vector<std::string> taken_;
};

}  // namespace

Primitive parse_primitive(JsonValue description, const Surface& surface, std::span<const float> weights, bool skinned,
                          Document& document, Buffers& buffers) {
    Primitive primitive{.origin = document.origin};
    primitive.target_count = static_cast<Index>(list(description, "targets").size());
    if (const OptionalJson draco = extension(description, "KHR_draco_mesh_compression")) {
        primitive.draco = buffers.view(document.buffer_views.index(draco->at("bufferView")));
    }
    if (document.accessors.index(description, "indices") != kNone) {
        const JsonValue indices = description.at("indices");
        primitive.indices = primitive.draco ? buffers.layout(indices, 1, 1) : buffers.accessor(indices, 1, 1);
    }
    AttributeParser attributes(description, weights, document, buffers);
    primitive.position = attributes.required("POSITION", 3, 4);
    primitive.normal = attributes.optional("NORMAL", 3, 4);
    // glTF has tangents ignored where there are no normals.
    if (primitive.normal) primitive.tangent = attributes.optional("TANGENT", 3, 4);
    primitive.uv0 = attributes.optional("TEXCOORD_" + std::to_string(surface.uv_sets[0]), 2, 4);
    primitive.uv1 = attributes.optional("TEXCOORD_" + std::to_string(surface.uv_sets[1]), 2, 4);
    primitive.color = attributes.optional("COLOR_0", 3, 4);
    // Integer colours can only be meant as fractions, whether or not the exporter said so.
    if (primitive.color) primitive.color->accessor.normalized = true;
    while (skinned) {
        const std::string set = std::to_string(primitive.influences.size());
        std::optional<Attribute> joints = attributes.optional("JOINTS_" + set, 1, 4);
        std::optional<Attribute> shares = attributes.optional("WEIGHTS_" + set, 1, 4);
        if (!joints || !shares) break;
        primitive.influences.push_back({std::move(*joints), std::move(*shares)});
    }
    attributes.report_the_rest();
    return primitive;
}

}  // namespace ludus::gltf
