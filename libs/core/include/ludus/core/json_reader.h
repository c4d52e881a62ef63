#pragma once

// Strict JSON reading. Whatever is not as asked for throws MALFORMED_INPUT with the file, the line and the path:
// "objects[2].polygons[0]: must be an array".

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ludus/core/diagnostic.h"
#include "ludus/core/math.h"

namespace ludus {

enum class JsonType : std::uint8_t { Null, Boolean, Number, String, Array, Object };

struct JsonMember;
struct JsonTree;

/// A small handle to a value, valid while its JsonDocument lives. So are the string views that it gives.
class JsonValue {
public:
    [[nodiscard]] JsonType type() const;

    [[nodiscard]] bool boolean() const;
    [[nodiscard]] std::string_view string() const;
    /// Always finite.
    [[nodiscard]] double number() const;
    /// Refuses a number beyond the range of a float.
    [[nodiscard]] float real() const;
    /// A whole number from `low` to `high`. 3.0 and 3e0 are whole.
    [[nodiscard]] std::int64_t integer(std::int64_t low = 0,
                                       std::int64_t high = std::numeric_limits<std::int64_t>::max()) const;

    /// Fills `out` from an array of exactly as many numbers.
    void numbers(std::span<double> out) const;
    void numbers(std::span<float> out) const;
    /// A glm vector of floats or doubles: `value.vector<Vec3>()`.
    template <class Vector>
    [[nodiscard]] Vector vector() const {
        std::array<typename Vector::value_type, Vector::length()> components{};
        numbers(components);
        Vector result{};
        for (glm::length_t i = 0; i < Vector::length(); ++i) result[i] = components[i];
        return result;
    }

    /// The length of an array.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] std::vector<JsonValue> elements() const;

    /// An object's members in the file's order, repeated names included.
    [[nodiscard]] std::vector<JsonMember> members() const;
    /// An object's first member of this name.
    [[nodiscard]] std::optional<JsonValue> find(std::string_view name) const;
    /// The same for a member that must be there.
    [[nodiscard]] JsonValue at(std::string_view name) const;

    /// Refuses an object, at any depth, that gives one name two different values.
    void refuse_conflicting_members() const;

    [[nodiscard]] std::string minified() const;

    /// "objects[2].name", or empty for the root. A value stores neither its path nor its line: they are searched
    /// for, in time that grows with the document, so ask for them once for a message and not for each element.
    [[nodiscard]] std::string path() const;
    [[nodiscard]] Location location() const;
    /// Throws "PATH: message" at this value's location.
    [[noreturn]] void refuse(std::string_view message, Code code = code::kMalformedInput) const;

private:
    friend struct JsonTree;
    using Handle = std::array<std::uint64_t, 2>;

    JsonValue(const JsonTree* tree, Handle handle) : tree_(tree), handle_(handle) {}

    const JsonTree* tree_;
    Handle handle_;
};

struct JsonMember {
    std::string_view name;
    JsonValue value;
};

class JsonDocument {
public:
    static constexpr std::size_t kMaxDepth = 1024;

    /// Copies and parses UTF-8 `text`, which may start with a byte order mark. `file` names it in diagnostics.
    /// A syntax error is thrown with its line, its column and what was expected.
    JsonDocument(std::string_view text, std::string file);
    JsonDocument(JsonDocument&&) noexcept;
    JsonDocument& operator=(JsonDocument&&) noexcept;
    ~JsonDocument();

    [[nodiscard]] JsonValue root() const;

private:
    std::unique_ptr<JsonTree> tree_;
};

}  // namespace ludus
