// Holds every folder of tests/cases against its expect.json. Geometry is measured from the OBJ export.

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include <catch2/catch_test_macros.hpp>

#include "ludus/cook/cook.h"
#include "ludus/cook/export_obj.h"
#include "ludus/cook/inspect.h"
#include "ludus/core/json_reader.h"
#include "scratch.h"

namespace ludus {
namespace {

namespace fs = std::filesystem;

/// Numbers by their key in expect.json. Arrays are flattened, and a material's value has the key "key/name".
using Values = std::map<std::string, std::vector<double>>;

void flatten(const JsonValue& json, const std::string& key, Values& values) {
    if (json.type() == JsonType::Number) values[key].push_back(json.number());
    if (json.type() == JsonType::Array) {
        for (const JsonValue& element : json.elements()) flatten(element, key, values);
    }
    if (json.type() == JsonType::Object) {
        const std::string prefix = key.empty() || key == "also" ? "" : key + "/";
        for (const auto& [name, value] : json.members()) flatten(value, prefix + std::string(name), values);
    }
}

struct FlatObj {
    std::vector<std::array<DVec3, 3>> triangles;
    DBounds uvs;
    std::set<std::array<double, 3>> colours;
};

FlatObj read_obj(const std::string& text) {
    FlatObj obj;
    std::vector<DVec3> positions;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        std::string keyword;
        DVec3 v(0);
        words >> keyword;
        if (keyword == "vt" && words >> v.x >> v.y) obj.uvs.grow(v);
        if (keyword == "v" && words >> v.x >> v.y >> v.z) {
            positions.push_back(v);
            if (words >> v.r >> v.g >> v.b) obj.colours.insert({v.r, v.g, v.b});
        }
        if (keyword != "f") continue;
        for (DVec3& corner : obj.triangles.emplace_back()) {
            words >> keyword;
            corner = positions.at(std::stoul(keyword) - 1);
        }
    }
    return obj;
}

std::vector<double> corners_of(const DBounds& box) {
    return {box.lower.x, box.lower.y, box.lower.z, box.upper.x, box.upper.y, box.upper.z};
}

Values measure_geometry(const FlatObj& obj, const JsonValue& camera) {
    const auto eye = camera.at("eye").vector<DVec3>();
    const DVec3 ahead = normalize(camera.at("target").vector<DVec3>() - eye);
    const DVec3 right = normalize(cross(ahead, camera.at("up").vector<DVec3>()));
    const DMat3 to_view = transpose(DMat3(right, cross(right, ahead), ahead));
    double count = 0;
    double area = 0;
    double volume = 0;
    DBounds bounds;
    DBounds view_bounds;
    for (const auto& [a, b, c] : obj.triangles) {
        const double size = length(cross(b - a, c - a)) / 2;
        if (size == 0) continue;
        ++count;
        area += size;
        volume += dot(a, cross(b, c)) / 6;
        for (const DVec3& corner : {a, b, c}) {
            bounds.grow(corner);
            view_bounds.grow(to_view * (corner - eye));
        }
    }
    return {{"triangles", {count}},
            {"area", {area}},
            {"signed_volume", {volume}},
            {"bounds", corners_of(bounds)},
            {"view_bounds", corners_of(view_bounds)},
            {"uv_span", {obj.uvs.size().x, obj.uvs.size().y}},
            {"yfov_degrees", {camera.at("vertical_fov_degrees").number()}}};
}

Values measure(const Bundle& bundle, const test::Scratch& folder) {
    Diagnostics log;
    Progress progress;
    unwrap(export_obj(bundle, folder / "flat.obj", log, progress));
    const FlatObj obj = read_obj(folder.read("flat.obj"));
    const JsonDocument inspected(inspect_as_json(bundle), "inspect");
    const JsonValue scene = inspected.root();

    Values values = measure_geometry(obj, scene.at("camera"));
    for (const auto& colour : obj.colours) std::ranges::copy(colour, std::back_inserter(values["vertex_colours"]));
    for (const JsonValue& material : scene.at("materials").elements()) {
        const std::string name(material.at("name").string());
        flatten(material.at("base_color"), "base_colour_factor/" + name, values);
        flatten(material.at("opacity"), "opacity/" + name, values);
    }
    std::set<std::string_view> images;
    for (const JsonValue& image : scene.at("images").elements()) {
        if (image.at("width").integer() > 0) images.insert(image.at("source").string());
    }
    values["textures"] = {static_cast<double>(images.size())};
    return values;
}

bool is_close(double value, double wanted) {
    return std::abs(value - wanted) <= 1e-4 * std::max(1.0, std::abs(wanted));
}

void check_case(const fs::path& source) {
    const JsonDocument document(as_text(InputFile(source / "expect.json").read_all()), "expect.json");
    const JsonValue expect = document.root();
    const test::Scratch folder;
    Progress progress;
    const Report report = cook(source / expect.at("entry").string(), folder / "out", {.root = source}, progress);
    const std::string refusal = report.failure ? to_string(*report.failure) : "";
    CAPTURE(source, refusal);
    if (expect.at("outcome").string() == "refuse") {
        CHECK(refusal.contains(expect.at("mentions").string()));
        CHECK(!fs::exists(folder / "out"));
        return;
    }
    CHECK(report.status() == CookStatus::Complete);
    if (report.failure) return;
    CHECK((expect.at("textures").integer() == 0 || report.diagnostics.count(code::kTextureUnreadable) == 0));

    Values got = measure(unwrap(Bundle::open(folder / "out/scene.luscn")), folder);
    Values wanted;
    flatten(expect, "", wanted);
    for (const auto& [key, numbers] : wanted) {
        CAPTURE(key, numbers, got[key]);
        CHECK(std::ranges::equal(got[key], numbers, is_close));
    }
}

TEST_CASE("Awkward files give what their authors meant") {
    std::size_t cases = 0;
    for (const auto& file : fs::recursive_directory_iterator("tests/cases")) {
        if (file.path().filename() != "expect.json") continue;
        check_case(file.path().parent_path());
        ++cases;
    }
    CHECK(cases >= 48);
}

}  // namespace
}  // namespace ludus
