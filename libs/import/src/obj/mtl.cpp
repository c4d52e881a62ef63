#include "obj/mtl.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "obj/ignored.h"
#include "obj/lines.h"
#include "text/numbers.h"
#include "text/text_source.h"
#include "text/words.h"

namespace ludus::obj {
namespace {

constexpr std::string_view kValueKeywords = "ka kd ks ke tf ns ni d tr illum pr pm ps pc pcr aniso anisor sharpness";

constexpr auto kSynonyms = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"kt", "tf"},
    {"bump", "map_bump"},
    {"norm", "map_norm"},
    {"map_kn", "map_norm"},
    {"map_normal", "map_norm"},
    {"map_opacity", "map_d"},
    {"map_emissive", "map_ke"},
    {"disp", "map_disp"},
    {"decal", "map_decal"},
    {"refl", "map_refl"},
});

// CIE XYZ to linear Rec. 709 (IEC 61966-2-1), by columns.
constexpr Mat3 kXyzToRgb(3.2406F, -0.9689F, 0.0557F, -1.5372F, 1.8758F, -0.2040F, -0.4986F, 0.0415F, 1.0570F);

std::string usual_keyword(std::string_view written) {
    const std::string keyword = lower_case(written);
    const auto* synonym = std::ranges::find(kSynonyms, keyword, [](const auto& pair) { return pair.first; });
    return synonym == kSynonyms.end() ? keyword : std::string(synonym->second);
}

// Takes up to `most` finite numbers off `text`, into `numbers`. Returns how many there were.
int take_numbers(std::string_view& text, int most, Vec3& numbers) {
    for (int count = 0; count < most; ++count) {
        std::string_view rest = text;
        const std::string word = without_commas(take_word(rest));
        const char* cursor = word.data();
        const char* end = cursor + word.size();
        float number = 0;
        if (!read_number(cursor, end, number) || !trimmed({cursor, end}).empty() || !std::isfinite(number))
            return count;
        numbers[count] = number;
        text = rest;
    }
    return most;
}

std::optional<Channel> channel_named(std::string_view name) {
    if (name == "r") return Channel::Red;
    if (name == "g") return Channel::Green;
    if (name == "b") return Channel::Blue;
    if (name == "m" || name == "a") return Channel::Alpha;
    if (name == "l") return Channel::Mean;
    return std::nullopt;
}

// Reads the statements that follow one newmtl.
class MaterialReader {
public:
    MaterialReader(MtlMaterial& material, Location where) : material_(material), where_(std::move(where)) {}

    void read(std::string_view written, std::string_view arguments) {
        const std::string keyword = usual_keyword(written);
        if (has_word(kValueKeywords, keyword)) {
            read_value(keyword, written, before_comment(arguments));
        } else if (keyword.starts_with("map_") && keyword != "map_aat") {
            read_map(keyword, arguments);
        } else {
            report_unknown(written, where_, material_.log);
        }
    }

private:
    void read_value(const std::string& keyword, std::string_view written, std::string_view arguments) {
        const std::string tidied = without_commas(arguments);
        std::string_view numbers = tidied;
        const bool is_xyz = numbers.starts_with("xyz");
        const bool is_halo = numbers.starts_with("-halo");
        if (is_xyz || is_halo) take_word(numbers);

        Vec3 value(0);
        const int count = take_numbers(numbers, 3, value);
        if (count != 1 && count != 3) {
            warn(code::kStatementIgnored, fmt::format("{} needs one or three finite numbers, and is ignored", written));
            return;
        }
        if (count == 1) value = Vec3(value.x);
        material_.values[keyword] = is_xyz ? max(kXyzToRgb * value, 0.0F) : value;
        if (arguments.contains(',')) material_.log.info(code::kMaterialApproximated, where_, std::string(kCommasNote));
        if (is_halo) warn(code::kAlphaApproximated, "d -halo is read as d, the same from every side");
    }

    // Options come before the file's name, or after it.
    void read_map(const std::string& keyword, std::string_view arguments) {
        MtlMap map{.line = where_.line};
        while (take_option(arguments, map)) {
        }
        const std::string_view start = arguments;
        std::size_t length = 0;
        while (!arguments.empty() && !trimmed(arguments).starts_with("# ") && !take_option(arguments, map)) {
            take_word(arguments);
            length = start.size() - arguments.size();
        }
        while (take_option(arguments, map)) {
        }
        map.file = trimmed(start.substr(0, length));
        // Exporters write an empty statement, or a dot, for a slot that has no image.
        if (!map.file.empty() && map.file != ".") material_.maps[keyword] = std::move(map);
    }

    bool take_option(std::string_view& arguments, MtlMap& map) {
        std::string_view rest = arguments;
        const std::string option = lower_case(take_word(rest));
        if (!take_numeric_option(option, rest, map) && !take_named_option(option, rest, map)) return false;
        arguments = rest;
        return true;
    }

    bool take_numeric_option(std::string_view option, std::string_view& rest, MtlMap& map) {
        if (!has_word("-o -s -t -mm -bm -boost -texres", option)) return false;
        Vec3 numbers = option == "-mm" ? Vec3(0, 1, 0) : Vec3(option == "-s" || option == "-bm" ? 1 : 0);
        const int most_of_scalars = option == "-mm" ? 2 : 1;
        if (take_numbers(rest, option.size() == 2 ? 3 : most_of_scalars, numbers) == 0) return false;

        if (option == "-o") map.offset = numbers;
        if (option == "-s") map.scale = numbers;
        if (option == "-bm") map.bump_multiplier = numbers.x;
        if (option == "-mm") std::tie(map.base, map.gain) = std::pair(numbers.x, numbers.y);
        if (option == "-t" && numbers != Vec3(0))
            warn(code::kTextureApproximated, "a map's turbulence (-t) is ignored");
        return true;
    }

    // Blending, colour correction and the kind of a reflection map are hints to Wavefront's own renderer.
    static bool take_named_option(std::string_view option, std::string_view& rest, MtlMap& map) {
        if (!has_word("-clamp -imfchan -colorspace -blendu -blendv -cc -type", option)) return false;
        const std::string value = lower_case(take_word(rest));
        if (option == "-clamp") map.clamp = value == "on";
        if (option == "-imfchan") map.channel = channel_named(value);
        if (option == "-colorspace") map.encoding = value == "srgb" ? Encoding::Srgb : Encoding::Linear;
        return true;
    }

    void warn(Code code, std::string message) { material_.log.warn(code, where_, std::move(message)); }

    MtlMaterial& material_;
    Location where_;
};

bool defines_the_same(const MtlMaterial& first, const MtlMaterial& second) {
    const auto same_map = [](const auto& one, const auto& other) {
        return one.first == other.first && one.second.file == other.second.file;
    };
    return first.values == second.values && std::ranges::equal(first.maps, second.maps, same_map);
}

void add_material(std::string name, MtlMaterial material, MtlMaterials& materials) {
    const auto earlier = materials.find(name);
    if (earlier == materials.end()) {
        materials.emplace(std::move(name), std::move(material));
    } else if (!defines_the_same(earlier->second, material)) {
        earlier->second.log.warn(
            code::kStatementIgnored, {material.library->name(), material.line},
            fmt::format("'{}' is defined again, differently; the first definition is used", excerpt(name)));
    }
}

}  // namespace

void read_mtl(const SourcePtr& library, MtlMaterials& materials, Diagnostics& log) {
    const Bytes bytes = text_source(inflate_if_gzip(library))->read_all();
    std::string_view text = as_text(bytes);
    const bool by_blender = trimmed(text).starts_with("# Blender");

    std::string name;
    std::optional<MtlMaterial> material;
    std::string statement;
    for (std::uint64_t line = 1; !text.empty();) {
        const Location where{library->name(), line};
        line += take_statement(text, statement);
        std::string_view arguments = statement;
        const std::string_view keyword = take_word(arguments);
        if (keyword.empty() || keyword.starts_with('#')) continue;

        if (lower_case(keyword) == "newmtl") {
            if (material) add_material(name, std::move(*material), materials);
            name = trimmed(arguments);
            material = {library, where.line, by_blender};
        } else if (material) {
            MaterialReader(*material, where).read(keyword, trimmed(arguments));
        } else {
            log.warn(code::kStatementIgnored, where, "a statement before the first newmtl is ignored");
        }
    }
    if (material) add_material(name, std::move(*material), materials);
}

}  // namespace ludus::obj
