#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "ludus/import/import.h"
#include "sources/entry.h"
#include "sources/paths.h"
#include "sources/range.h"
#include "text/text_source.h"
#include "text/words.h"

namespace ludus {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kSniffedBytes = 4096;

struct Foreign {
    std::string_view magic;
    std::string_view description;
};

constexpr auto kForeignFormats = std::to_array<Foreign>({
    {"LUSCN01", "a LUSCN01 bundle, which another program cooked; give the source scene"},
    {"LUDUS", "a bundle that is already cooked; give the source scene"},
    {"version https://git-lfs", "a Git LFS pointer, not the file itself; run `git lfs pull`"},
    {"Kaydara FBX", "an FBX file; export it as glTF"},
    {"; FBX", "an FBX file; export it as glTF"},
    {"BLENDER", "a Blender file; export it as glTF"},
    {"\x28\xB5\x2F\xFD", "a Zstandard file; unpack it or, if it is Blender's, export it as glTF"},
    {"PXR-USDC", "a USD file; export it as glTF"},
    {"#usda", "a USD file; export it as glTF"},
    {"Ogawa", "an Alembic file; export it as glTF"},
    {"#VRML", "a VRML file; export it as glTF"},
    {"solid", "an STL file; export it as OBJ, PLY or glTF"},
    {"ISO-10303", "a STEP file; export it as glTF"},
    {"//Maya", "a Maya file; export it as glTF"},
    {"<!DOCTYPE html", "a web page, which a failed download often leaves; download the file again"},
    {"<", "an XML file, such as COLLADA or a Mitsuba scene; export it as glTF"},
    {"newmtl", "an MTL material library; give the OBJ file that uses it"},
    {"\x89PNG", "a PNG image, not a scene"},
    {"\xFF\xD8\xFF", "a JPEG image, not a scene"},
    {"\x76\x2F\x31\x01", "an OpenEXR image, not a scene"},
    {"PK\3\4", "an archive within an archive; unpack it"},
    {"Rar!", "a RAR archive; unpack it"},
    {"7z\xBC\xAF", "a 7-Zip archive; unpack it"},
    {"\x64\x86", "a compiler's object file, not a Wavefront OBJ"},
});

constexpr std::array kObjKeywords = {"v"sv, "vt"sv, "vn"sv, "vp"sv,     "f"sv,      "l"sv,      "p"sv,
                                     "o"sv, "g"sv,  "s"sv,  "mtllib"sv, "usemtl"sv, "cstype"sv, "maplib"sv};

// The starts of pbrt's directives, of version 3 as of version 4.
constexpr std::array kPbrtDirectives = {"Accelerator"sv,
                                        "ActiveTransform"sv,
                                        "AreaLightSource"sv,
                                        "Attribute"sv,
                                        "Camera"sv,
                                        "ColorSpace"sv,
                                        "ConcatTransform"sv,
                                        "Coord"sv,
                                        "Film"sv,
                                        "Identity"sv,
                                        "Import"sv,
                                        "Include"sv,
                                        "Integrator"sv,
                                        "LightSource"sv,
                                        "LookAt"sv,
                                        "MakeNamed"sv,
                                        "Material"sv,
                                        "MediumInterface"sv,
                                        "NamedMaterial"sv,
                                        "Object"sv,
                                        "Option"sv,
                                        "PixelFilter"sv,
                                        "ReverseOrientation"sv,
                                        "Rotate"sv,
                                        "Sampler"sv,
                                        "Scale"sv,
                                        "Shape"sv,
                                        "Texture"sv,
                                        "Transform"sv,
                                        "Translate"sv,
                                        "World"sv};

std::string_view after_comments(std::string_view text) {
    text = trimmed(text);
    while (text.starts_with('#')) text = trimmed(text.substr(std::min(text.find_first_of("\r\n"), text.size())));
    return text;
}

void refuse_foreign(std::string_view head, const Source& entry) {
    for (const auto& [magic, description] : kForeignFormats) {
        if (head.starts_with(magic)) fail(code::kUnsupportedFormat, {entry.name()}, fmt::format("is {}", description));
    }
}

bool is_named_luscene(const Source& entry) {
    return has_extension(entry.name(), {".luscene.json", ".luscene.json.gz"});
}

// JSON's members come in any order, so the telling one may lie beyond the first bytes.
SceneFormat json_format(std::string_view head, const Source& entry) {
    // Ours begins with its format, and may have an object that is named like glTF's member.
    const std::size_t ours = head.find(R"("ludus.scene")");
    const std::size_t gltf = head.find(R"("asset")");
    const bool is_ours = ours == gltf ? is_named_luscene(entry) : ours < gltf;
    return is_ours ? SceneFormat::Luscene : SceneFormat::Gltf;
}

std::optional<SceneFormat> format_by_keyword(std::string_view text) {
    const std::string_view word = take_word(text);
    if (lower_case(word) == "ply") return SceneFormat::Ply;
    if (std::ranges::contains(kObjKeywords, word)) return SceneFormat::Obj;
    const auto starts_word = [&](std::string_view directive) { return word.starts_with(directive); };
    if (std::ranges::any_of(kPbrtDirectives, starts_word)) return SceneFormat::Pbrt;
    return std::nullopt;
}

std::optional<SceneFormat> format_by_extension(const std::string& name) {
    if (is_pbrt_file(name)) return SceneFormat::Pbrt;
    if (has_extension(name, {".obj", ".obj.gz"})) return SceneFormat::Obj;
    if (has_extension(name, {".gltf", ".glb"})) return SceneFormat::Gltf;
    return std::nullopt;
}

SceneFormat detect(const Source& entry) {
    if (entry.size() == 0) fail(code::kUnsupportedFormat, {entry.name()}, "is empty");
    const std::string raw = first_bytes(entry, kSniffedBytes);
    if (raw.starts_with("glTF")) return SceneFormat::Gltf;
    refuse_foreign(raw, entry);

    const SourcePtr borrowed(SourcePtr(), &entry);
    const std::string head = first_bytes(*text_source(borrowed), kSniffedBytes);
    std::string_view text = after_comments(head);
    if (text.starts_with('{')) return json_format(text, entry);
    refuse_foreign(text, entry);
    if (const auto format = format_by_keyword(text)) return *format;
    if (is_named_luscene(entry)) return SceneFormat::Luscene;  // Its reader says what keeps it from being JSON.

    // The first bytes may be all comments, or end within the first word, or begin with a line that is no statement.
    const auto named = format_by_extension(entry.name());
    if (named && text.find_first_of("\r\n") == std::string_view::npos && !text.contains('\0')) {
        if (text.empty() || head.size() == kSniffedBytes) return *named;
    }
    while (named && !text.empty()) {
        text = after_comments(text.substr(std::min(text.find_first_of("\r\n"), text.size())));
        if (format_by_keyword(text) == named) return *named;
    }
    fail(code::kUnsupportedFormat, {entry.name()}, "is not a pbrt, glTF, OBJ, PLY or .luscene.json scene");
}

}  // namespace

Result<SceneFormat> detect_format(const Source& entry) {
    return guarded([&] { return detect(entry); });
}

}  // namespace ludus
