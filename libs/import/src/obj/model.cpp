#include "obj/model.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "ludus/core/result.h"
#include "ludus/import/local_origin.h"
#include "obj/ignored.h"
#include "obj/indices.h"
#include "obj/lines.h"
#include "obj/stream.h"
#include "text/words.h"

namespace ludus::obj {
namespace {

template <class Value>
void append_all(GrowingArray<Value>& all, const Array<Value>& values) {
    std::ranges::copy(values, all.extend(values.size()).begin());
}

void append_positions(Model& model, const Block& block) {
    const std::size_t first = model.positions.size();
    const std::span<Vec3> rounded = model.positions.extend(block.positions.size());
    std::ranges::copy(block.positions, rounded.begin());
    if (block.farthest >= kFarCoordinate) {
        model.residuals.extend_to(model.positions.size());
        for (std::size_t i = 0; i < rounded.size(); ++i)
            model.residuals[first + i] = block.positions[i] - DVec3(rounded[i]);
    }
    if (!block.colors.empty()) {
        std::ranges::fill(model.colors.extend_to(first), Vec4(1));
        append_all(model.colors, block.colors);
    }
}

// Returns the index of the table's row for `key`, which `make_row` supplies if it is new.
template <class Key, class Row, class MakeRow>
Index intern(std::map<Key, Index>& indices, const Key& key, std::vector<Row>& table, const MakeRow& make_row) {
    const auto [found, is_new] = indices.try_emplace(key, static_cast<Index>(table.size()));
    if (is_new) table.push_back(make_row());
    return found->second;
}

// Takes the blocks in order, and keeps the state that statements set.
class ModelReader {
public:
    ModelReader(const Source& text, Model& model, Diagnostics& log)
        : file_(text.name()), model_(model), log_(log), indices_(file_, text.size(), log) {
        model_.positions.extend(1);
        model_.uvs.extend(1);
        model_.normals.extend(1);
    }

    void add(Block& block) {
        const Corner before = counts();
        check_limits(block);
        append_positions(model_, block);
        append_all(model_.uvs, block.uvs);
        append_all(model_.normals, block.normals);
        indices_.resolve(block, before, counts(), first_line_);

        Faces rest{block.faces, block.corners};
        for (const Statement& statement : block.statements) {
            add_faces(rest, statement.next_face - (block.faces.size() - rest.faces.size()), block);
            apply(statement);
        }
        add_faces(rest, rest.faces.size(), block);
        first_line_ += block.line_count;
    }

    void finish() {
        indices_.finish(counts());
        model_.welder.finish();
        if (model_.residuals.size() > 0) model_.residuals.extend_to(model_.positions.size());
        if (model_.colors.size() > 0) std::ranges::fill(model_.colors.extend_to(model_.positions.size()), Vec4(1));
    }

private:
    struct Faces {
        std::span<const Face> faces;
        std::span<Corner> corners;
    };

    [[nodiscard]] Corner counts() const {
        const auto count = [](const auto& values) { return static_cast<std::uint32_t>(values.size() - 1); };
        return {count(model_.positions), count(model_.uvs), count(model_.normals)};
    }

    void check_limits(const Block& block) const {
        const std::size_t most = std::max(
            {model_.positions.size() + block.positions.size(), model_.uvs.size() + block.uvs.size(),
             model_.normals.size() + block.normals.size(), model_.welder.vertices.size() + block.corners.size()});
        if (most > kMaxElements) fail(code::kLimitExceeded, {file_, first_line_}, "the file has 2^30 vertices or more");
    }

    void apply(const Statement& statement) {
        const std::uint64_t line = first_line_ + statement.line;
        const std::string& keyword = statement.keyword;
        if (keyword == "o") {
            group_ = {statement.arguments, ""};
        } else if (keyword == "g") {
            group_.name = statement.arguments;
        } else if (keyword == "usemtl") {
            material_ = {statement.arguments, line};
        } else if (keyword == "s") {
            set_smoothing(lower_case(before_comment(statement.arguments)));
        } else if (keyword == "mtllib") {
            model_.libraries.push_back({statement.arguments, line});
        } else {
            report_statement(statement, {file_, line}, log_);
        }
        names_changed_ = names_changed_ || keyword == "o" || keyword == "g" || keyword == "usemtl";
    }

    void set_smoothing(const std::string& name) {
        const bool is_off = name == "off" || name == "null" || name.find_first_not_of('0') == std::string::npos;
        const auto next = static_cast<std::uint32_t>(smoothing_groups_.size() + 1);
        smoothing_ = is_off ? 0 : smoothing_groups_.try_emplace(name, next).first->second;
    }

    // Takes `count` faces off `rest`, in stretches that either all have normals or all lack them.
    void add_faces(Faces& rest, std::size_t count, const Block& block) {
        while (count > 0) {
            const bool authored = has_normal(rest.corners.first(rest.faces.front().corner_count));
            std::size_t faces = 0;
            std::size_t corners = 0;
            for (; faces < count; corners += rest.faces[faces++].corner_count) {
                if (block.highest.normal == 0) continue;
                if (has_normal(rest.corners.subspan(corners, rest.faces[faces].corner_count)) != authored) break;
            }
            weld({rest.faces.first(faces), rest.corners.first(corners)}, authored, block.highest.position);
            rest = {rest.faces.subspan(faces), rest.corners.subspan(corners)};
            count -= faces;
        }
    }

    static bool has_normal(std::span<const Corner> corners) {
        return std::ranges::any_of(corners, [](const Corner& corner) { return corner.normal != 0; });
    }

    void weld(const Faces& stretch, bool authored, Index highest_position) {
        Normals normals = authored ? Normals::Authored : Normals::Flat;
        if (!authored && smoothing_ != 0) {
            normals = Normals::Smooth;
            for (Corner& corner : stretch.corners) corner.normal = smoothing_;
        }
        if (names_changed_ || model_.meshes[mesh_].normals != normals) {
            choose_mesh(normals, first_line_ + stretch.faces.front().line);
        }
        model_.welder.add(stretch.faces, stretch.corners, highest_position, model_.meshes[mesh_].runs.back());
    }

    void choose_mesh(Normals normals, std::uint64_t line) {
        const Index group = intern(groups_, group_, model_.groups, [&] { return group_; });
        const Index material = intern(materials_, material_.name, model_.materials, [&] { return material_; });
        const Index mesh = intern(meshes_, std::tuple(group, material, normals), model_.meshes,
                                  [&] { return MeshPlan{group, material, normals, line}; });
        if (mesh != mesh_) model_.meshes[mesh].runs.push_back(model_.welder.begin_run());
        mesh_ = mesh;
        names_changed_ = false;
    }

    std::string file_;
    Model& model_;
    Diagnostics& log_;
    IndexChecker indices_;
    std::uint64_t first_line_ = 1;  ///< Of the next block.

    Group group_;
    Mention material_;
    std::uint32_t smoothing_ = 0;
    bool names_changed_ = true;
    Index mesh_ = kNone;

    std::map<Group, Index> groups_;
    std::map<std::string, Index> materials_;
    std::map<std::string, std::uint32_t> smoothing_groups_;
    std::map<std::tuple<Index, Index, Normals>, Index> meshes_;
};

}  // namespace

void read_model(const Source& text, Model& model, Diagnostics& log, Progress& progress) {
    ModelReader reader(text, model, log);
    stream_blocks(text, progress, [&](Block& block) { reader.add(block); });
    reader.finish();
}

}  // namespace ludus::obj
