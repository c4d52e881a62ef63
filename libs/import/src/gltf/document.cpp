#include "gltf/document.h"

#include <fmt/format.h>

namespace ludus::gltf {
namespace {

// Accessors without data, accessors used many times and compression all make more elements than there are bytes.
// Draco and meshopt reach about ten elements a byte on scanned and modelled meshes.
constexpr std::uint64_t kFreeElements = std::uint64_t{1} << 24U;
constexpr std::uint64_t kElementsPerInputByte = 256;

// Each fault with a JSON path costs a search of the document.
constexpr std::uint64_t kMaxLocatedFaults = 1000;

/// Some exporters write a number.
std::string version_of(JsonValue value) {
    return value.type() == JsonType::String ? std::string(value.string()) : value.minified();
}

/// Comes before the tables are read, since glTF 1.0 has objects in their place.
JsonValue checked_root(JsonValue root) {
    const OptionalJson asset = member(root, "asset");
    if (!asset) root.refuse("has no \"asset\", so it is not glTF", code::kUnsupportedFormat);
    const JsonValue given = asset->at("version");
    const std::string version = version_of(given);
    if (version != "2" && !version.starts_with("2.")) {
        given.refuse(fmt::format("this is glTF {}; convert it to glTF 2.0", version), code::kUnsupportedFormat);
    }
    if (const OptionalJson least = member(asset, "minVersion"); least && version_of(*least) > "2.0") {
        least->refuse(fmt::format("the file needs a reader of glTF {}; export it as glTF 2.0", version_of(*least)),
                      code::kUnsupportedFormat);
    }
    root.refuse_conflicting_members();
    return root;
}

}  // namespace

OptionalJson member(const OptionalJson& object, std::string_view name) {
    const OptionalJson value = object ? object->find(name) : std::nullopt;
    return value && value->type() != JsonType::Null ? value : std::nullopt;
}

OptionalJson extension(const OptionalJson& object, std::string_view name) {
    return member(member(object, "extensions"), name);
}

float real_or(const OptionalJson& object, std::string_view name, float absent) {
    const OptionalJson value = member(object, name);
    return value ? value->real() : absent;
}

std::uint64_t integer_or(const OptionalJson& object, std::string_view name, std::uint64_t absent) {
    const OptionalJson value = member(object, name);
    return value ? static_cast<std::uint64_t>(value->integer()) : absent;
}

bool boolean_or(const OptionalJson& object, std::string_view name, bool absent) {
    const OptionalJson value = member(object, name);
    return value ? value->boolean() : absent;
}

std::string_view string_or(const OptionalJson& object, std::string_view name, std::string_view absent) {
    const OptionalJson value = member(object, name);
    return value ? value->string() : absent;
}

std::vector<JsonValue> list(const OptionalJson& object, std::string_view name) {
    const OptionalJson value = member(object, name);
    return value ? value->elements() : std::vector<JsonValue>{};
}

Index Table::index(JsonValue reference) const {
    const std::int64_t row = reference.integer();
    if (std::cmp_greater_equal(row, size())) reference.refuse(fmt::format("there is no {}[{}]", name_, row));
    return static_cast<Index>(row);
}

Index Table::index(const OptionalJson& object, std::string_view name) const {
    const OptionalJson reference = member(object, name);
    return reference && reference->number() != -1 ? index(*reference) : kNone;
}

std::string Table::label(Index row) const { return fmt::format("{}[{}]", name_, row); }

Document::Document(const ImportJob& import_job) : job(import_job), root(checked_root(container.json.root())) {
    admit_input(file->size());
}

StringRef Document::name_of(JsonValue object) const {
    const OptionalJson name = member(object, "name");
    if (!name) return {};
    // Scripts name things by number.
    return name->type() == JsonType::String ? job.scene.add_text(name->string()) : job.scene.add_text(name->minified());
}

StringRef Document::extras_of(JsonValue object) const {
    const OptionalJson extras = member(object, "extras");
    return extras ? job.scene.add_text(extras->minified()) : StringRef{};
}

void Document::warn(Code code, std::string message, std::uint64_t count) const {
    job.log.warn(code, origin, std::move(message), count);
}

void Document::tolerate(const Diagnostic& fault) {
    const bool in_the_input = fault.code == code::kMalformedInput || fault.code == code::kFileUnreadable ||
                              fault.code == code::kPathOutsideRoot || fault.code == code::kUnsupportedFormat;
    if (!in_the_input) throw Failure(fault);
    if (fault.location.line > 0 && ++located_faults_ > kMaxLocatedFaults) {
        fail(code::kLimitExceeded, fault.location,
             fmt::format("the document has more than {} faults; the last is {}", kMaxLocatedFaults, fault.message));
    }
}

bool Document::or_warn(Code code, std::string_view consequence, const std::function<void()>& read) {
    const Result<> result = guarded(read);
    if (result) return true;
    tolerate(result.error());
    job.log.warn(code, result.error().location, fmt::format("{}; {}", result.error().message, consequence));
    return false;
}

bool Document::or_lose_geometry(const std::function<void()>& read) {
    const Result<> result = guarded(read);
    if (!result) lose_geometry(result.error());
    return result.has_value();
}

void Document::lose_geometry(const Diagnostic& cause) {
    tolerate(cause);
    if (!first_loss_) first_loss_ = cause;
    job.log.error(cause.code, cause.location, cause.message + "; the geometry that needs it is left out");
}

void Document::admit_input(std::uint64_t bytes) { input_bytes_ += bytes; }

void Document::charge(std::uint64_t elements) {
    if (charged_ + elements > kFreeElements + input_bytes_ * kElementsPerInputByte) {
        fail(code::kLimitExceeded, origin,
             fmt::format("the accessors expand to more than {} elements for each byte of input; check their counts",
                         kElementsPerInputByte));
    }
    charged_ += elements;
}

}  // namespace ludus::gltf
