#include "pbrt/shape_reader.h"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "pbrt/transforms.h"
#include "reader.h"

namespace ludus::pbrt {
namespace {

// Splits a head of hair into enough meshes to keep every core busy.
constexpr std::size_t kCurvesPerMesh = 8192;
// Each is a line of text that becomes up to 250 KB of triangles.
constexpr std::size_t kMaxQuadrics = 1 << 16;

[[noreturn]] void refuse(const Statement& statement, std::string_view cause) {
    fail(code::kMalformedInput, statement.location(), fmt::format("{} {}", statement.title(), cause));
}

template <class Tuple, class Value>
void append_tuples(std::span<const Value> values, Array<Tuple>& out) {
    const std::size_t count = values.size_bytes() / sizeof(Tuple);
    out.resize(out.size() + count);
    if (count != 0) std::memcpy(static_cast<void*>(&out[out.size() - count]), values.data(), count * sizeof(Tuple));
}

std::span<const float> points_of(const Statement& statement) {
    const std::span<const float> values = statement.numbers("P");
    if (values.empty() || values.size() % 3 != 0) refuse(statement, R"(needs "P", with three numbers a point)");
    return values;
}

template <class Tuple>
Array<Tuple> read_attribute(const Statement& statement, std::string_view name, std::size_t count, Diagnostics& log) {
    const std::span<const float> values = statement.numbers(name);
    Array<Tuple> tuples;
    if (values.size_bytes() == count * sizeof(Tuple)) {
        append_tuples(values, tuples);
    } else if (!values.empty()) {
        log.warn(code::kAttributeIgnored, statement.location(),
                 fmt::format(R"("{}" is left out: it does not have one value for each point of "P")", name));
    }
    return tuples;
}

ir::Mesh read_vertices(const Statement& statement, Diagnostics& log) {
    ir::Mesh mesh;
    append_tuples(points_of(statement), mesh.positions);
    const std::size_t count = mesh.positions.size();
    mesh.normals = read_attribute<Vec3>(statement, "N", count, log);
    mesh.uv0 = read_attribute<Vec2>(statement, statement.has("uv") ? "uv" : "st", count, log);
    for (Vec2& uv : mesh.uv0) uv.y = 1 - uv.y;
    return mesh;
}

/// The indices of the whole faces. A single face needs none.
std::span<const std::int32_t> read_faces(const Statement& statement, std::size_t corners, std::size_t vertex_count,
                                         Diagnostics& log) {
    static constexpr std::array<std::int32_t, 4> kOneFace{0, 1, 2, 3};
    const std::span<const std::int32_t> indices = statement.integers("indices");
    if (indices.empty()) {
        if (vertex_count != corners) refuse(statement, R"(needs "indices")");
        return std::span(kOneFace).first(corners);
    }
    std::uint32_t largest = 0;  // As unsigned, a negative index is large.
    for (const std::int32_t index : indices) largest = std::max(largest, static_cast<std::uint32_t>(index));
    if (largest >= vertex_count) {
        refuse(statement, fmt::format(R"(has the index {}, but "P" has {} points)", static_cast<std::int32_t>(largest),
                                      vertex_count));
    }
    if (indices.size() % corners != 0) {
        log.error(code::kPrimitiveSkipped, statement.location(), R"("indices" ends in the middle of a face)");
    }
    return indices.first(indices.size() - indices.size() % corners);
}

ir::Mesh read_triangles(const Statement& statement, Diagnostics& log) {
    ir::Mesh mesh = read_vertices(statement, log);
    append_tuples(read_faces(statement, 3, mesh.positions.size(), log), mesh.triangles);
    for (const Vec3& tangent : read_attribute<Vec3>(statement, "S", mesh.positions.size(), log)) {
        mesh.tangents.emplace_back(tangent, 1);
    }
    return mesh;
}

Patches read_patches(const Statement& statement, Diagnostics& log) {
    Patches patches{read_vertices(statement, log)};
    append_tuples(read_faces(statement, 4, patches.vertices.positions.size(), log), patches.corners);
    return patches;
}

Subdivision read_subdivision(const Statement& statement, Diagnostics& log) {
    statement.ignore({"scheme"});
    Subdivision surface{.levels = statement.integer("levels", statement.integer("nlevels", 3))};
    append_tuples(points_of(statement), surface.cage.positions);
    append_tuples(read_faces(statement, 3, surface.cage.positions.size(), log), surface.cage.triangles);
    return surface;
}

shapes::Curve read_curve_style(const Statement& statement) {
    using Kind = shapes::Curve::Kind;
    using Basis = shapes::Curve::Basis;
    const std::string_view kind = statement.text("type", "flat");
    const std::string_view basis = statement.text("basis", "bezier");
    if (basis != "bezier" && basis != "bspline") refuse(statement, R"(needs the basis "bezier" or "bspline")");
    if (kind != "flat" && kind != "ribbon" && kind != "cylinder") {
        refuse(statement, R"(needs the type "flat", "ribbon" or "cylinder")");
    }
    const float width = statement.number("width", 1);
    shapes::Curve curve{.basis = basis == "bezier" ? Basis::Bezier : Basis::BSpline,
                        .degree = statement.integer("degree", 3),
                        .start_width = statement.number("width0", width),
                        .end_width = statement.number("width1", width)};
    if (kind != "flat") curve.kind = kind == "ribbon" ? Kind::Ribbon : Kind::Cylinder;
    return curve;
}

float read_radius(const Statement& statement) {
    const float radius = std::abs(statement.number("radius", 1));
    if (radius == 0) refuse(statement, "needs a radius above 0");
    return radius;
}

}  // namespace

template <class Quadric>
Index ShapeReader::share(const QuadricKey& key, const Place& place, const Quadric& quadric) {
    const auto [found, is_new] = quadrics_.try_emplace(key, kNone);
    if (quadrics_.size() > kMaxQuadrics) {
        fail(code::kLimitExceeded, place.location(),
             fmt::format("over {} quadrics differ in more than size", kMaxQuadrics));
    }
    if (is_new) found->second = ir::append(geometries_, {key.first, place, quadric});
    return found->second;
}

void ShapeReader::read_sphere(const Statement& statement, Shape& shape) {
    const float radius = read_radius(statement);
    const float from = std::clamp(statement.number("zmin", -radius) / radius, -1.0F, 1.0F);
    const float to = std::clamp(statement.number("zmax", radius) / radius, -1.0F, 1.0F);
    const shapes::Sphere unit{std::min(from, to), std::max(from, to), statement.number("phimax", 360)};
    shape.geometry = share({"sphere", {unit.z_min, unit.z_max, unit.phi_max}}, statement.place, unit);
    shape.transform = compose(shape.transform, scaling(DVec3(radius)));
}

void ShapeReader::read_disk(const Statement& statement, Shape& shape) {
    const float radius = read_radius(statement);
    const shapes::Disk unit{statement.number("innerradius", 0) / radius, statement.number("phimax", 360)};
    shape.geometry = share({"disk", {unit.inner_radius, unit.phi_max}}, statement.place, unit);
    shape.transform = compose(shape.transform, scaling(DVec3(radius), {0, 0, statement.number("height", 0)}));
}

void ShapeReader::read_cylinder(const Statement& statement, Shape& shape) {
    const float radius = read_radius(statement);
    const double from = statement.number("zmin", -1);
    const double to = statement.number("zmax", 1);
    if (from == to) refuse(statement, R"(needs a "zmax" apart from its "zmin")");
    const shapes::Cylinder unit{statement.number("phimax", 360)};
    shape.geometry = share({"cylinder", {unit.phi_max}}, statement.place, unit);
    shape.transform =
        compose(shape.transform, scaling({radius, radius, std::abs(to - from)}, {0, 0, std::min(from, to)}));
}

void ShapeReader::read_ply(const Statement& statement, Shape& shape) {
    if (!statement.has("filename")) refuse(statement, R"(needs "filename")");
    const SourcePtr file = unwrap(find_file(job_, statement.text("filename"), statement.place));
    const auto [found, is_new] = ply_files_.try_emplace(file.get(), kNone);
    if (is_new) found->second = ir::append(geometries_, {"plymesh", statement.place, PlyFile{file}});
    shape.geometry = found->second;
    statement.ignore({"edgelength"});
    if (statement.has("displacement")) {
        job_.log.warn(code::kTextureDropped, statement.location(), "a PLY mesh is imported without its displacement");
    }
}

void ShapeReader::read_curve(const Statement& statement, const Shape& shape, std::vector<Shape>& shapes) {
    const std::span<const float> points = points_of(statement);
    const std::span<const float> normals = statement.numbers("N");
    const Curves::Strand strand{read_curve_style(statement), points.size() / 3, normals.size() / 3, statement.place};
    const auto can_join = [&](const Shape& last) {
        const auto* const curves = std::get_if<Curves>(&geometries_[last.geometry].form);
        return curves != nullptr && curves->strands.size() < kCurvesPerMesh && last.surface == shape.surface &&
               last.transform == shape.transform;
    };
    if (shapes.empty() || !can_join(shapes.back())) {
        shapes.push_back(
            {shape.transform, ir::append(geometries_, {"curve", statement.place, Curves{}}), shape.surface});
    }
    auto& curves = std::get<Curves>(geometries_[shapes.back().geometry].form);
    curves.strands.push_back(strand);
    append_tuples(points, curves.vectors);
    append_tuples(normals, curves.vectors);
}

void ShapeReader::read_form(const Statement& statement, Shape& shape) {
    const auto add = [&](std::string_view type, auto form) {
        shape.geometry = ir::append(geometries_, {type, statement.place, std::move(form)});
    };
    const std::string& type = statement.type;
    if (type == "plymesh") {
        read_ply(statement, shape);
    } else if (type == "trianglemesh") {
        add("trianglemesh", read_triangles(statement, job_.log));
    } else if (type == "bilinearmesh") {
        add("bilinearmesh", read_patches(statement, job_.log));
    } else if (type == "loopsubdiv") {
        add("loopsubdiv", read_subdivision(statement, job_.log));
    } else if (type == "sphere") {
        read_sphere(statement, shape);
    } else if (type == "disk") {
        read_disk(statement, shape);
    } else if (type == "cylinder") {
        read_cylinder(statement, shape);
    } else {
        fail(code::kPrimitiveSkipped, statement.location(),
             statement.title() + " is left out: pbrt-v4 has no such shape");
    }
}

void ShapeReader::read(const Statement& statement, const Surface& surface, std::vector<Shape>& shapes) {
    const Result<> done = guarded([&] {
        Shape shape{.transform = statement.transform, .surface = surface};
        if (statement.type == "curve") {
            read_curve(statement, shape, shapes);
        } else {
            read_form(statement, shape);
            shapes.push_back(shape);
        }
        // These only steer pbrt's sampling, its acceleration structure or Ptex.
        statement.ignore({"splitdepth", "faceIndices", "emissionfilename", "discarddegenerateUVs"});
        statement.report_unused(job_.log);
    });
    if (!done) report_lost_shape(done.error(), statement.place, job_.log);
}

}  // namespace ludus::pbrt
