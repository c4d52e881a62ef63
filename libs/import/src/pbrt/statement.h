#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ludus/core/diagnostic.h"
#include "ludus/core/math.h"
#include "ludus/import/source.h"
#include "ludus/scene/reference.h"
#include "spectra/color_space.h"

namespace ludus::pbrt {

class Tokenizer;

/// A line of a file that the resolver keeps alive. Unlike a Location, it costs nothing to copy.
struct Place {
    const Source* file = nullptr;
    std::uint64_t line = 0;

    [[nodiscard]] Location location() const { return {file == nullptr ? "" : file->name(), line}; }
};

/// Points, vectors and normals are Float.
enum class ValueType : std::uint8_t { Integer, Bool, Float, Rgb, Xyz, Blackbody, Spectrum, String, Texture };

struct Parameter {
    StringRef name;
    ValueType type = ValueType::Float;
    spectra::ColorSpace color_space = spectra::ColorSpace::Rec709;
    bool is_text = false;
    mutable bool is_used = false;
    std::size_t first = 0;  ///< In the statement's pool for values of this kind.
    std::size_t count = 0;
    std::uint64_t line = 0;
};

/// A directive with its parameters. Their values share a few pools, so that a statement that is cleared and read
/// again allocates nothing. A getter marks what it finds as used, and throws if that is of the wrong kind.
class Statement {
public:
    std::string_view directive;
    std::string name;  ///< What the statement defines, or refers to.
    std::string type;  ///< "sphere", "diffuse" and so on.
    Place place;
    std::uint32_t epoch = 0;  ///< See Definitions.
    spectra::ColorSpace color_space = spectra::ColorSpace::Rec709;
    Affine transform{1};

    /// Replaces the parameters with those that come next.
    void read_parameters(Tokenizer& tokens);
    void clear_parameters();
    /// Adds all parameters of `other`, as ones that need not be used.
    void inherit(const Statement& other);
    /// The statement without its name and transform, and with only these parameters, which count as used.
    [[nodiscard]] Statement excerpt(std::initializer_list<std::string_view> parameters) const;
    /// Bytes that are equal for statements that mean the same, wherever they stand in their file.
    void write_key(std::string& key) const;

    /// As in pbrt, the last of that name counts.
    [[nodiscard]] const Parameter* find(std::string_view parameter) const;
    [[nodiscard]] bool has(std::string_view parameter) const { return find(parameter) != nullptr; }
    /// Marks parameters as used that change nothing in the scene.
    void ignore(std::initializer_list<std::string_view> parameters) const;

    [[nodiscard]] float number(std::string_view parameter, float fallback) const;
    [[nodiscard]] int integer(std::string_view parameter, int fallback) const;
    [[nodiscard]] bool flag(std::string_view parameter, bool fallback) const;
    [[nodiscard]] Vec3 vector(std::string_view parameter, const Vec3& fallback) const;
    [[nodiscard]] std::string_view text(std::string_view parameter, std::string_view fallback = {}) const;
    [[nodiscard]] std::span<const float> numbers(std::string_view parameter) const;
    [[nodiscard]] std::span<const std::int32_t> integers(std::string_view parameter) const;

    /// Exactly `count` finite numbers.
    [[nodiscard]] std::span<const float> numbers(const Parameter& parameter, std::size_t count) const;
    [[nodiscard]] std::string_view text(const Parameter& parameter, std::size_t index = 0) const;
    [[nodiscard]] std::string_view name_of(const Parameter& parameter) const { return view(parameter.name); }
    [[nodiscard]] Location location(const Parameter& parameter) const;
    [[nodiscard]] Location location() const { return place.location(); }
    /// For messages: Material "diffuse".
    [[nodiscard]] std::string title() const;

    [[noreturn]] void refuse(const Parameter& parameter, std::string_view needs) const;
    void report_unused(Diagnostics& log) const;
    /// Notes that the statement, or only this parameter of it, steers pbrt's renderer.
    void report_as_setting(Diagnostics& log, std::string_view parameter = {}) const;
    void report_unused_as_settings(Diagnostics& log) const;

private:
    [[nodiscard]] std::string_view view(StringRef ref) const { return {characters_.data() + ref.offset, ref.size}; }
    StringRef store(std::string_view text);
    void add(const Statement& other, const Parameter& parameter);
    void read_values(Tokenizer& tokens, Parameter& parameter);

    std::vector<Parameter> parameters_;
    Array<float> numbers_;
    Array<std::int32_t> integers_;  ///< Booleans too.
    std::vector<StringRef> texts_;
    std::string characters_;
};

}  // namespace ludus::pbrt
