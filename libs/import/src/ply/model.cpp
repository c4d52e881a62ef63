// Finds a mesh among a PLY file's elements and properties, by the names that exporters use.

#include "ply/model.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "ludus/core/result.h"
#include "ludus/import/local_origin.h"
#include "ply/body.h"
#include "ply/colors.h"
#include "ply/faces.h"
#include "ply/ply_mesh.h"
#include "text/text_source.h"

namespace ludus::ply {
namespace {

using Names = std::initializer_list<std::string_view>;

// More would only make a message long.
constexpr std::size_t kMaxListedNames = 12;

/// Points the columns of one element at arrays.
class Binder {
public:
    Binder(const Element& element, Columns& columns) : element_(&element), columns_(&columns) {}

    /// Binds the first of the spellings whose properties are all there, and returns the indices of those.
    template <class Value>
    std::vector<std::size_t> scalars(Array<Value>& values, std::initializer_list<Names> spellings) const {
        for (const Names names : spellings) {
            if (!std::ranges::all_of(names, [&](std::string_view name) { return find(name, false).has_value(); }))
                continue;
            values.resize(element_->count);
            std::vector<std::size_t> bound;
            for (const std::string_view name : names) {
                const std::size_t index = find(name, false).value_or(0);
                (*columns_)[index] = {.values = reinterpret_cast<float*>(values.data()) + bound.size(),
                                      .stride = sizeof(Value) / sizeof(float)};  // NOLINT(bugprone-sizeof-expression)
                bound.push_back(index);
            }
            return bound;
        }
        return {};
    }

    ColorTypes colors(Array<Vec4>& values) const {
        const auto bound = scalars(values, {{"red", "green", "blue", "alpha"},
                                            {"red", "green", "blue"},
                                            {"r", "g", "b", "a"},
                                            {"r", "g", "b"},
                                            {"diffuse_red", "diffuse_green", "diffuse_blue", "diffuse_alpha"},
                                            {"diffuse_red", "diffuse_green", "diffuse_blue"}});
        ColorTypes types;
        if (!bound.empty()) types.color = element_->properties[bound[0]].type;
        if (bound.size() == 4) types.alpha = element_->properties[bound[3]].type;
        return types;
    }

    bool list(Lists& lists, Names spellings) const {
        return std::ranges::any_of(spellings, [&](std::string_view name) {
            const std::optional<std::size_t> index = find(name, true);
            if (index) (*columns_)[*index].lists = &lists;
            return index.has_value();
        });
    }

private:
    [[nodiscard]] std::optional<std::size_t> find(std::string_view name, bool is_list) const {
        for (std::size_t i = 0; i < element_->properties.size(); ++i) {
            const Property& property = element_->properties[i];
            if (property.name == name && property.length_type.has_value() == is_list) return i;
        }
        return std::nullopt;
    }

    const Element* element_;
    Columns* columns_;
};

class ModelReader {
public:
    ModelReader(const Source& source, Use use, Diagnostics& log)
        : source_(&source), use_(use), log_(&log), header_(read_header(source)) {
        model_.mesh.name = source.name();
        model_.mesh.origin = {source.name()};
        for (const Element& element : header_.elements) columns_.emplace_back(element.properties.size());
    }

    Model read(Progress& progress) && {
        bind_vertices();
        bind_faces();
        const Body body{*source_, header_, columns_, *log_, progress};
        (header_.format == Format::Ascii ? read_ascii : read_binary)(body);
        report_unused();

        ir::Mesh& mesh = model_.mesh;
        if (use_ == Use::Scene) model_.origin = move_to_origin();
        decode_colors(mesh.colors, vertex_colors_);
        decode_colors(faces_.colors, face_colors_);
        if (!mesh.colors.empty() && !faces_.colors.empty()) {
            log_->info(code::kAttributeIgnored, mesh.origin, "the vertices' colours are used, and not the faces'");
            faces_.colors.clear();
        }
        model_.triangle_textures = add_faces(std::move(faces_), mesh, *log_);
        for (Vec2& uv : mesh.uv0) uv.y = 1 - uv.y;
        if (mesh.triangles.empty()) leave_out_points();
        model_.textures = std::move(header_.textures);
        return std::move(model_);
    }

private:
    [[noreturn]] void refuse(Code code, std::string cause) const { fail(code, model_.mesh.origin, std::move(cause)); }

    /// The index of the first element with one of the names.
    [[nodiscard]] std::optional<std::size_t> find_element(Names names) const {
        const auto found = std::ranges::find_first_of(header_.elements, names, {}, &Element::name);
        if (found == header_.elements.end()) return std::nullopt;
        return found - header_.elements.begin();
    }

    void bind_vertices() {
        const std::optional<std::size_t> index = find_element({"vertex", "vertices"});
        if (!index) return;
        const Element& element = header_.elements[*index];
        if (element.count >= kRestart - 1)
            refuse(code::kLimitExceeded, "a mesh must have fewer than 2^32 - 2 vertices");
        const Binder bind(element, columns_[*index]);
        ir::Mesh& mesh = model_.mesh;
        const auto axes = bind.scalars(mesh.positions, {{"x", "y", "z"}});
        if (axes.empty()) refuse(code::kMalformedInput, "the PLY vertices lack one of the properties x, y and z");
        bind.scalars(mesh.normals, {{"nx", "ny", "nz"}, {"normal_x", "normal_y", "normal_z"}});
        bind.scalars(mesh.uv0, {{"u", "v"}, {"s", "t"}, {"texture_u", "texture_v"}, {"texture_s", "texture_t"}});
        if (use_ == Use::Shape) return;
        vertex_colors_ = bind.colors(mesh.colors);

        // Text may give more digits than its declared type holds.
        const auto is_float = [&](std::size_t axis) { return element.properties[axis].type == Type::F32; };
        if (header_.format != Format::Ascii && std::ranges::all_of(axes, is_float)) return;
        remainders_.resize(element.count);
        for (std::size_t i = 0; i < 3; ++i) columns_[*index][axes[i]].remainders = &remainders_[0][static_cast<int>(i)];
    }

    [[nodiscard]] Binder bind_indices(std::size_t index, Lists& lists) {
        const Binder bind(header_.elements[index], columns_[index]);
        if (!bind.list(lists, {"vertex_indices", "vertex_index", "vertex_ids", "vertices", "indices"})) {
            refuse(code::kMalformedInput, "the PLY faces lack the list property 'vertex_indices'");
        }
        return bind;
    }

    void bind_faces() {
        if (const auto index = find_element({"tristrips"})) std::ignore = bind_indices(*index, faces_.strips);
        const std::optional<std::size_t> index = find_element({"face", "faces", "polygon"});
        if (!index) return;
        faces_.count = header_.elements[*index].count;
        const Binder bind = bind_indices(*index, faces_.corners);
        // pbrt reads only the vertices' coordinates, and MeshLab prefers the faces'.
        if (use_ == Use::Scene || model_.mesh.uv0.empty()) bind.list(faces_.uvs, {"texcoord", "texcoords"});
        if (use_ == Use::Shape) return;
        face_colors_ = bind.colors(faces_.colors);
        bind.scalars(faces_.textures, {{"texnumber"}});
    }

    void report_unused() const {
        std::string names;
        std::size_t count = 0;
        const auto add = [&](const std::string& name) {
            if (++count <= kMaxListedNames) names += (count == 1 ? "" : ", ") + as_utf8(name);
        };
        for (std::size_t e = 0; e < header_.elements.size(); ++e) {
            const Element& element = header_.elements[e];
            if (element.name == "edge") {
                log_->warn(code::kPrimitiveSkipped, model_.mesh.origin,
                           "PLY edges are left out: only surfaces are imported", element.count);
                continue;
            }
            for (std::size_t p = 0; p < element.properties.size(); ++p) {
                if (!columns_[e][p].is_wanted()) add(element.name + '.' + element.properties[p].name);
            }
        }
        if (count > kMaxListedNames) names += fmt::format(" and {} more", count - kMaxListedNames);
        if (count != 0)
            log_->info(code::kAttributeIgnored, model_.mesh.origin, "these PLY properties are not used: " + names);
    }

    /// Makes the positions of a far model relative to a point near it, with the precision that the file has.
    DVec3 move_to_origin() {
        const std::span<Vec3> positions = model_.mesh.positions;
        DBounds bounds;
        for (const Vec3& position : positions) {
            if (std::isfinite(position.x + position.y + position.z)) bounds.grow(position);
        }
        const DVec3 origin = local_origin(bounds);
        for (std::size_t i = 0; origin != DVec3(0) && i < positions.size(); ++i) {
            positions[i] = DVec3(positions[i]) - origin + (remainders_.empty() ? DVec3(0) : DVec3(remainders_[i]));
        }
        remainders_ = Array<Vec3>();
        return origin;
    }

    void leave_out_points() {
        ir::Mesh& mesh = model_.mesh;
        log_->warn(code::kPrimitiveSkipped, mesh.origin,
                   "the PLY file has no faces, and points are left out; reconstruct a surface from them first",
                   std::max<std::size_t>(mesh.positions.size(), 1));
        mesh = {mesh.name, mesh.origin};
    }

    const Source* source_;
    Use use_;
    Diagnostics* log_;
    Header header_;
    std::vector<Columns> columns_;
    Model model_;
    Array<Vec3> remainders_;
    Faces faces_;
    ColorTypes vertex_colors_;
    ColorTypes face_colors_;
};

}  // namespace

Model read_model(SourcePtr source, Use use, Diagnostics& log, Progress& progress) {
    source = open_text(std::move(source));
    progress.begin("reading the mesh", source->size());
    return ModelReader(*source, use, log).read(progress);
}

}  // namespace ludus::ply

namespace ludus {

ir::Mesh read_ply_mesh(SourcePtr source, Diagnostics& log) {
    Progress unobserved;
    return ply::read_model(std::move(source), ply::Use::Shape, log, unobserved).mesh;
}

}  // namespace ludus
