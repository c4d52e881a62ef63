#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>

#include "ludus/core/json_writer.h"
#include "ludus/scene/bundle.h"

namespace ludus::glb {

using Fill = std::function<void(JsonWriter&)>;

/// A glTF asset that is being made from a bundle: rows of JSON for its arrays, and the pieces of its one buffer.
class Asset {
public:
    Asset(const Bundle& source, Location file, Diagnostics& log)
        : bundle(source), tables(source.tables()), file_(std::move(file)), log_(log) {}

    const Bundle& bundle;
    const SceneTables& tables;

    /// Appends an object, whose members `fill` writes, to a top-level array or to "lights".
    Index add(std::string_view array, const Fill& fill);
    /// The same, unless the array has an equal object from an earlier call.
    Index add_once(std::string_view array, const Fill& fill);

    /// Adds a buffer view of bytes that outlive the asset. `target` is OpenGL's number for their use, or 0.
    Index add_view(ByteSpan bytes, unsigned target);
    /// Keeps bytes for as long as the asset lives.
    ByteSpan keep(Bytes bytes) { return kept_.emplace_back(std::move(bytes)); }

    /// Names the member for an extension, and declares that the asset uses it.
    JsonWriter& extension(JsonWriter& json, std::string_view name);
    /// Writes those of the two members that are not empty.
    void label(JsonWriter& json, StringRef name, StringRef extras = {}) const;
    void warn(Code code, std::string message, std::uint64_t count = 1) {
        log_.warn(code, file_, std::move(message), count);
    }

    void write(const std::filesystem::path& path);

private:
    struct Rows {
        std::string text;
        Index count = 0;
    };

    Index append(std::string_view array, std::string_view row);
    std::string document();

    Location file_;
    Diagnostics& log_;
    std::map<std::string_view, Rows> arrays_;
    std::map<std::pair<std::string_view, std::string>, Index> distinct_rows_;
    std::set<std::string_view> extensions_;
    std::vector<ByteSpan> pieces_;
    std::deque<Bytes> kept_;
    std::uint64_t buffer_bytes_ = 0;
};

}  // namespace ludus::glb
