// Draco 1.5 checks most counts of a stream against its bytes or its mesh. It allocates and loops by these without:
// the children of metadata; the triangles, vertices and sets of seams; the components of the attributes; and the
// orientations of predicted texture coordinates. Each is checked here just before the decoder reads it.

#include "gltf/draco_decoder.h"

#include <draco/compression/attributes/sequential_attribute_decoders_controller.h>
#include <draco/compression/attributes/sequential_quantization_attribute_decoder.h>
#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/core/varint_decoding.h>
#include <fmt/format.h>

namespace ludus::gltf {
namespace {

using draco::DecoderBuffer;

// Twice what fits in glTF's widest vertex, of 63 floats.
constexpr std::uint32_t kMaxComponents = 128;
constexpr std::uint32_t kMaxSeamSets = 32;

/// Reads ahead of the decoder. Past the end every number is 0.
class Scout {
public:
    explicit Scout(const DecoderBuffer& buffer) : buffer_(buffer) {}

    [[nodiscard]] bool is_whole() const { return is_whole_; }

    std::uint32_t byte() {
        std::uint8_t value = 0;
        is_whole_ = is_whole_ && buffer_.Decode(&value);
        return value;
    }
    std::uint32_t varint() {
        std::uint32_t value = 0;
        is_whole_ = is_whole_ && draco::DecodeVarint(&value, &buffer_);
        return is_whole_ ? value : 0;
    }

    /// Each attribute's, and then the mesh's. If all of it is there, its bytes bound the decoder's list of children.
    void skip_metadata() {
        for (std::uint32_t attributes = varint(); attributes > 0 && is_whole_; --attributes) {
            varint();
            skip_tree();
        }
        skip_tree();
    }

private:
    void skip_tree() {
        for (std::uint64_t children = skip_entries(); children > 0 && is_whole_; --children) {
            buffer_.Advance(byte());
            children += skip_entries();
        }
    }
    /// Returns how many children follow them.
    std::uint32_t skip_entries() {
        for (std::uint32_t entries = varint(); entries > 0 && is_whole_; --entries) {
            buffer_.Advance(byte());
            buffer_.Advance(varint());
        }
        return varint();
    }

    DecoderBuffer buffer_;
    bool is_whole_ = true;
};

/// Whether the counts that follow a header can be believed.
bool has_sound_counts(Scout scout, const draco::DracoHeader& header, std::uint64_t most_elements) {
    if ((header.flags & METADATA_FLAG_MASK) != 0) scout.skip_metadata();
    if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING) scout.byte();
    // Edgebreaker has vertices, triangles and sets of seams; the other method has triangles, vertices and a flag.
    return scout.varint() <= most_elements && scout.varint() <= most_elements && scout.byte() <= kMaxSeamSets &&
           scout.is_whole();
}

using Prediction = draco::PredictionSchemeTypedDecoderInterface<std::int32_t>;

/// The prediction of texture coordinates, with at most one orientation for each corner.
class CheckedPrediction final : public Prediction {
public:
    CheckedPrediction(std::unique_ptr<Prediction> inner, std::uint64_t corners)
        : inner_(std::move(inner)), corners_(corners) {}

    bool DecodePredictionData(DecoderBuffer* buffer) override {
        std::uint32_t orientations = 0;
        return buffer->Peek(&orientations) && orientations <= corners_ && inner_->DecodePredictionData(buffer);
    }

    bool ComputeOriginalValues(const std::int32_t* in, std::int32_t* out, int size, int components,
                               const draco::PointIndex* points) override {
        return inner_->ComputeOriginalValues(in, out, size, components, points);
    }
    draco::PredictionSchemeMethod GetPredictionMethod() const override { return inner_->GetPredictionMethod(); }
    draco::PredictionSchemeTransformType GetTransformType() const override { return inner_->GetTransformType(); }
    const draco::PointAttribute* GetAttribute() const override { return inner_->GetAttribute(); }
    bool IsInitialized() const override { return inner_->IsInitialized(); }
    bool AreCorrectionsPositive() override { return inner_->AreCorrectionsPositive(); }
    int GetNumParentAttributes() const override { return inner_->GetNumParentAttributes(); }
    draco::GeometryAttribute::Type GetParentAttributeType(int i) const override {
        return inner_->GetParentAttributeType(i);
    }
    bool SetParentAttribute(const draco::PointAttribute* parent) override { return inner_->SetParentAttribute(parent); }

private:
    std::unique_ptr<Prediction> inner_;
    std::uint64_t corners_;
};

// Each of Draco's objects makes the next, so the way to that prediction leads through three of them.

template <class ValueDecoder>
class CheckedValues final : public ValueDecoder {
protected:
    std::unique_ptr<Prediction> CreateIntPredictionScheme(draco::PredictionSchemeMethod method,
                                                          draco::PredictionSchemeTransformType transform) override {
        std::unique_ptr<Prediction> scheme = ValueDecoder::CreateIntPredictionScheme(method, transform);
        if (!scheme || scheme->GetPredictionMethod() != draco::MESH_PREDICTION_TEX_COORDS_PORTABLE) return scheme;
        const draco::Mesh& mesh = *static_cast<const draco::MeshDecoder*>(this->decoder())->mesh();
        return std::make_unique<CheckedPrediction>(std::move(scheme), std::uint64_t{3} * mesh.num_faces());
    }
};

using Controller = draco::SequentialAttributeDecodersController;

class CheckedController final : public Controller {
public:
    explicit CheckedController(Controller&& plain) : Controller(std::move(plain)) {}

protected:
    std::unique_ptr<draco::SequentialAttributeDecoder> CreateSequentialDecoder(std::uint8_t type) override {
        if (type == draco::SEQUENTIAL_ATTRIBUTE_ENCODER_INTEGER)
            return std::make_unique<CheckedValues<draco::SequentialIntegerAttributeDecoder>>();
        if (type == draco::SEQUENTIAL_ATTRIBUTE_ENCODER_QUANTIZATION)
            return std::make_unique<CheckedValues<draco::SequentialQuantizationAttributeDecoder>>();
        return Controller::CreateSequentialDecoder(type);
    }
};

template <class MeshDecoder>
class CheckedDecoder final : public MeshDecoder {
protected:
    bool CreateAttributesDecoder(std::int32_t id) override {
        if (!MeshDecoder::CreateAttributesDecoder(id)) return false;
        // It has only just been made, and the decoder lends it only as const.
        auto& plain = const_cast<Controller&>(dynamic_cast<const Controller&>(*this->attributes_decoder(id)));
        return this->SetAttributesDecoder(id, std::make_unique<CheckedController>(std::move(plain)));
    }

    bool DecodeAllAttributes() override {
        std::uint64_t components = 0;
        for (int i = 0; i < this->mesh()->num_attributes(); ++i)
            components += this->mesh()->attribute(i)->num_components();
        return components <= kMaxComponents && MeshDecoder::DecodeAllAttributes();
    }
};

}  // namespace

std::expected<std::unique_ptr<draco::Mesh>, std::string> decode_draco_mesh(ByteSpan stream,
                                                                           std::uint64_t most_elements) {
    const auto damaged = [](std::string_view cause) { return std::unexpected(fmt::format("is damaged ({})", cause)); };
    DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(stream.data()), stream.size());
    DecoderBuffer ahead = buffer;
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&ahead, &header).ok() ||
        header.encoder_type != draco::TRIANGULAR_MESH || header.encoder_method > draco::MESH_EDGEBREAKER_ENCODING) {
        return damaged("it does not start as a mesh does");
    }
    if (header.version_major != 2 || header.version_minor != 2) {
        return std::unexpected(fmt::format("is of version {}.{}, and glTF's is 2.2; compress the file again",
                                           header.version_major, header.version_minor));
    }
    if (!has_sound_counts(Scout(ahead), header, most_elements))
        return damaged("it counts more than its bytes or its accessors have room for");

    auto mesh = std::make_unique<draco::Mesh>();
    const draco::DecoderOptions options;
    const draco::Status status =
        header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING
            ? CheckedDecoder<draco::MeshEdgebreakerDecoder>().Decode(options, &buffer, mesh.get())
            : CheckedDecoder<draco::MeshSequentialDecoder>().Decode(options, &buffer, mesh.get());
    if (!status.ok()) return damaged(status.error_msg());
    return mesh;
}

}  // namespace ludus::gltf
