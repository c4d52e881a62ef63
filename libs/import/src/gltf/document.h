#pragma once

// A parsed glTF document, and what all of its readers share.

#include <functional>
#include <optional>
#include <vector>

#include "gltf/container.h"
#include "reader.h"

namespace ludus::gltf {

using OptionalJson = std::optional<JsonValue>;

/// A member of an object that may itself be absent. Exporters write null for a member that they mean to leave out.
[[nodiscard]] OptionalJson member(const OptionalJson& object, std::string_view name);
[[nodiscard]] OptionalJson extension(const OptionalJson& object, std::string_view name);

// A member's value, or what stands for it if it is absent.
[[nodiscard]] float real_or(const OptionalJson& object, std::string_view name, float absent);
[[nodiscard]] std::uint64_t integer_or(const OptionalJson& object, std::string_view name, std::uint64_t absent);
[[nodiscard]] bool boolean_or(const OptionalJson& object, std::string_view name, bool absent);
[[nodiscard]] std::string_view string_or(const OptionalJson& object, std::string_view name, std::string_view absent);
[[nodiscard]] std::vector<JsonValue> list(const OptionalJson& object, std::string_view name);
template <class Vector>
[[nodiscard]] Vector vector_or(const OptionalJson& object, std::string_view name, const Vector& absent) {
    const OptionalJson value = member(object, name);
    return value ? value->vector<Vector>() : absent;
}

/// One of the document's top-level arrays.
class Table {
public:
    Table(const OptionalJson& owner, std::string_view name) : name_(name), rows_(list(owner, name)) {}

    [[nodiscard]] std::string_view name() const { return name_; }
    [[nodiscard]] Index size() const { return static_cast<Index>(rows_.size()); }
    [[nodiscard]] JsonValue operator[](Index row) const { return rows_[row]; }
    /// The row that `reference` names. Refuses one that is not there.
    [[nodiscard]] Index index(JsonValue reference) const;
    /// The same for a member that may be absent, or -1 as some exporters put it: kNone then.
    [[nodiscard]] Index index(const OptionalJson& object, std::string_view name) const;
    /// "nodes[3]".
    [[nodiscard]] std::string label(Index row) const;

private:
    std::string_view name_;
    std::vector<JsonValue> rows_;
};

class Document {
public:
    explicit Document(const ImportJob& import_job);

    const ImportJob& job;
    const SourcePtr file = job.files.entry();
    const Location origin{file->name()};
    const Container container = open_container(file);
    const JsonValue root;
    const Table accessors{root, "accessors"};
    const Table buffers{root, "buffers"};
    const Table buffer_views{root, "bufferViews"};
    const Table cameras{root, "cameras"};
    const Table images{root, "images"};
    const Table lights{extension(root, "KHR_lights_punctual"), "lights"};
    const Table materials{root, "materials"};
    const Table meshes{root, "meshes"};
    const Table nodes{root, "nodes"};
    const Table samplers{root, "samplers"};
    const Table scenes{root, "scenes"};
    const Table skins{root, "skins"};
    const Table textures{root, "textures"};

    /// The scene's copy of an object's name, or of its extras.
    [[nodiscard]] StringRef name_of(JsonValue object) const;
    [[nodiscard]] StringRef extras_of(JsonValue object) const;

    void warn(Code code, std::string message, std::uint64_t count = 1) const;

    /// Runs `read`. A fault in the input becomes a warning that ends with `consequence`, and the result is false.
    bool or_warn(Code code, std::string_view consequence, const std::function<void()>& read);
    /// The same for geometry, whose loss is an error.
    bool or_lose_geometry(const std::function<void()>& read);
    void lose_geometry(const Diagnostic& cause);
    /// Why geometry was first lost.
    [[nodiscard]] const std::optional<Diagnostic>& first_loss() const { return first_loss_; }

    /// Raises the limit on expansion by an input of this size.
    void admit_input(std::uint64_t bytes);
    /// Counts vertices, indices or instances that are about to be made. Throws LIMIT_EXCEEDED if they are more than
    /// the input could plausibly hold.
    void charge(std::uint64_t elements);

private:
    /// Throws `fault` again unless the import can go on without what it spoils.
    void tolerate(const Diagnostic& fault);

    std::optional<Diagnostic> first_loss_;
    std::uint64_t located_faults_ = 0;
    std::uint64_t input_bytes_ = 0;
    std::uint64_t charged_ = 0;
};

}  // namespace ludus::gltf
