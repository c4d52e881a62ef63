#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>

#include "ludus/core/json_writer.h"
#include "ludus/core/progress.h"
#include "ludus/scene/animation/rig.h"

namespace ludus::glb {

using Fill = std::function<void(JsonWriter&)>;

// OpenGL's numbers.
inline constexpr unsigned kVertexTarget = 34962;
inline constexpr unsigned kIndexTarget = 34963;
inline constexpr unsigned kUnsignedShort = 5123;
inline constexpr unsigned kUnsignedInt = 5125;
inline constexpr unsigned kFloat = 5126;

struct AccessorLayout {
    std::string_view type;
    std::size_t count = 0;
    unsigned target = 0;
    unsigned component = kFloat;
    std::optional<Bounds> bounds;  ///< A scalar's are in x.
};

/// A glTF asset that is being made from a bundle: rows of JSON for its arrays, and the pieces of its one buffer.
class Asset {
public:
    Asset(const Bundle& source, Location file, Diagnostics& log);

    const Bundle& bundle;
    const SceneTables& tables;
    const animation::Rig rig;
    const std::vector<Affine> node_frames;  ///< From each of the bundle's nodes to the world.

    /// Appends an object, whose members `fill` writes, to a top-level array or to "lights". `fill` may add to other
    /// arrays.
    Index add(std::string_view array, const Fill& fill);
    /// The same, unless the array has an equal object from an earlier call.
    Index add_once(std::string_view array, const Fill& fill);

    /// Adds a buffer view of bytes that outlive the asset. `target` is OpenGL's number for their use, or 0.
    Index add_view(ByteSpan bytes, unsigned target);
    /// Keeps bytes for as long as the asset lives.
    ByteSpan keep(Bytes bytes) { return kept_.emplace_back(std::move(bytes)); }
    /// Keeps what `make` gives for each index below `count`.
    template <class Make, class Value = std::invoke_result_t<Make, std::size_t>>
    std::span<const Value> keep_made(std::size_t count, const Make& make) {
        const std::span values(reinterpret_cast<Value*>(kept_.emplace_back(count * sizeof(Value)).data()), count);
        for (std::size_t i = 0; i < count; ++i) values[i] = make(i);
        return values;
    }
    template <class Value, class Map>
    auto keep_mapped(std::span<const Value> values, const Map& map) {
        return keep_made(values.size(), [&](std::size_t i) { return map(values[i]); });
    }
    /// Of bytes that outlive the asset. Without any, it is all zeros.
    Index add_accessor(ByteSpan bytes, const AccessorLayout& layout);

    /// Names the member for an extension, and declares that the asset uses it.
    JsonWriter& extension(JsonWriter& json, std::string_view name);
    /// Writes those of the two members that are not empty.
    void label(JsonWriter& json, StringRef name, StringRef extras = {}) const;
    void warn(Code code, std::string message, std::uint64_t count = 1) {
        log_.warn(code, file_, std::move(message), count);
    }

    /// Once all rows are added. It leaves the file for the caller to commit.
    void write(const OutputFile& file, Progress& progress);

private:
    struct Rows {
        JsonWriter json{JsonWriter::Layout::OneLine};
        Index count = 0;

        /// Counts a row, which the caller then writes.
        JsonWriter& next() {
            if (count++ > 0) json.raw(",");
            return json;
        }
    };

    /// An object of the members that are not top-level arrays of rows.
    std::string small_members();
    void admit(std::uint64_t file_bytes) const;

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
