#include "output/glb/asset.h"

#include <array>

#include "ludus/core/huge_pages.h"

namespace ludus::glb {
namespace {

using namespace std::string_view_literals;

constexpr std::uint64_t padded(std::uint64_t bytes) { return (bytes + 3) & ~std::uint64_t{3}; }

constexpr std::uint64_t kHeaderBytes = 12 + 8 + 8;  // The file's, and those of its two chunks.

/// Gathers small pieces, each of which would cost more as a system call than as a copy.
class Stream {
public:
    explicit Stream(const OutputFile& file) : file_(file) {}

    void put(ByteSpan bytes) {
        constexpr std::size_t kLarge = std::size_t{512} << 10U;
        if (buffer_.size() + bytes.size() > kLarge) flush();
        if (bytes.size() > kLarge) {
            write(bytes);
        } else {
            buffer_ += as_text(bytes);
        }
    }
    void put(std::string_view text) { put(bytes_of(text)); }
    /// To a multiple of four bytes.
    void pad(char padding) { buffer_.resize(padded(written_ + buffer_.size()) - written_, padding); }
    void put_word(std::uint64_t number) { put(bytes_of(std::array{static_cast<std::uint32_t>(number)})); }
    void flush() {
        write(bytes_of(buffer_));
        buffer_.clear();
    }

private:
    void write(ByteSpan bytes) { file_.write(std::exchange(written_, written_ + bytes.size()), bytes); }

    const OutputFile& file_;
    std::string buffer_;
    std::uint64_t written_ = 0;
};

std::vector<Affine> frames_of(std::span<const Node> nodes) {
    std::vector<Affine> frames;
    reserve_table(frames, nodes.size());
    for (const Node& node : nodes)
        frames.push_back((node.parent == kNone ? Affine(1) : frames[node.parent]) * DMat4(node.to_parent));
    return frames;
}

}  // namespace

Asset::Asset(const Bundle& source, Location file, Diagnostics& log)
    : bundle(source),
      tables(source.tables()),
      rig(animation::rig_of(source)),
      node_frames(frames_of(tables.nodes)),
      file_(std::move(file)),
      log_(log) {}

Index Asset::add(std::string_view array, const Fill& fill) {
    Rows& rows = arrays_[array];
    rows.next().object([&] { fill(rows.json); });
    return rows.count - 1;
}

Index Asset::add_once(std::string_view array, const Fill& fill) {
    JsonWriter row(JsonWriter::Layout::OneLine);
    row.object([&] { fill(row); });
    const auto [found, is_new] = distinct_rows_.try_emplace({array, row.text()});
    if (is_new) {
        Rows& rows = arrays_[array];
        rows.next().raw(row.text());
        found->second = rows.count - 1;
    }
    return found->second;
}

void Asset::admit(std::uint64_t file_bytes) const {
    if (file_bytes <= UINT32_MAX) return;
    fail(code::kLimitExceeded, file_,
         "a GLB holds 4 GiB at most, and this scene needs more; export it as OBJ, or cook it with --profile budget");
}

Index Asset::add_view(ByteSpan bytes, unsigned target) {
    const std::uint64_t offset = std::exchange(buffer_bytes_, buffer_bytes_ + padded(bytes.size()));
    admit(buffer_bytes_);
    pieces_.push_back(bytes);
    return add("bufferViews", [&](JsonWriter& json) {
        json.member("buffer", 0);
        json.member("byteOffset", offset);
        json.member("byteLength", bytes.size());
        if (target != 0) json.member("target", target);
    });
}

Index Asset::add_accessor(ByteSpan bytes, const AccessorLayout& layout) {
    return add("accessors", [&](JsonWriter& json) {
        if (!bytes.empty()) json.member("bufferView", add_view(bytes, layout.target));
        json.member("componentType", layout.component);
        json.member("type", layout.type);
        json.member("count", layout.count);
        if (!layout.bounds) return;
        for (const auto& [name, bound] : {std::pair("min", layout.bounds->lower), {"max", layout.bounds->upper}}) {
            if (layout.type == "SCALAR") {
                json.member(name, glm::vec<1, double>(bound.x));
            } else {
                json.member(name, DVec3(bound));
            }
        }
    });
}

JsonWriter& Asset::extension(JsonWriter& json, std::string_view name) {
    extensions_.insert(name);
    return json.key(name);
}

void Asset::label(JsonWriter& json, StringRef name, StringRef extras) const {
    if (name.size > 0) json.member("name", tables.text(name));
    if (extras.size > 0) json.key("extras").raw(tables.text(extras));
}

std::string Asset::small_members() {
    JsonWriter json(JsonWriter::Layout::OneLine);
    json.object([&] {
        json.key("asset").object([&] {
            json.member("version", "2.0");
            json.member("generator", "Ludus");
            if (tables.info.description.size > 0) json.member("copyright", tables.text(tables.info.description));
        });
        json.member("scene", 0);
        if (const auto lights = arrays_.extract("lights")) {
            const auto write_lights = [&] { json.key("lights").array([&] { json.raw(lights.mapped().json.text()); }); };
            json.key("extensions").object([&] { extension(json, "KHR_lights_punctual").object(write_lights); });
        }
        if (extensions_.empty()) return;
        json.key("extensionsUsed").array([&] {
            for (const std::string_view name : extensions_) json.value(name);
        });
    });
    return json.text();
}

void Asset::write(const OutputFile& file, Progress& progress) {
    add("buffers", [&](JsonWriter& json) { json.member("byteLength", buffer_bytes_); });
    // The arrays' text may be most of the file, so it joins the document's object without being copied.
    const std::string opening = small_members();
    std::vector<std::string_view> document{std::string_view(opening).substr(0, opening.size() - 1)};
    for (const auto& [name, rows] : arrays_)
        document.insert(document.end(), {", \"", name, "\": [", rows.json.text(), "]"});
    document.emplace_back("}");
    std::uint64_t json_bytes = 0;
    for (const std::string_view text : document) json_bytes += text.size();
    const std::uint64_t total = kHeaderBytes + padded(json_bytes) + buffer_bytes_;
    admit(total);

    progress.begin("writing the file", pieces_.size());
    Stream out(file);
    out.put("glTF"sv);
    out.put_word(2);
    out.put_word(total);
    out.put_word(padded(json_bytes));
    out.put("JSON"sv);
    for (const std::string_view text : document) out.put(text);
    out.pad(' ');
    out.put_word(buffer_bytes_);
    out.put("BIN\0"sv);
    for (const ByteSpan piece : pieces_) {
        out.put(piece);
        out.pad(0);
        progress.advance(1);
    }
    out.flush();
}

}  // namespace ludus::glb
