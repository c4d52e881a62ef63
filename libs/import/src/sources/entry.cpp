#include "sources/entry.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "ludus/core/file.h"
#include "ludus/core/result.h"
#include "pbrt/references.h"
#include "sources/paths.h"
#include "sources/reference.h"
#include "sources/tree_index.h"

namespace ludus {
namespace {

namespace fs = std::filesystem;

fs::path real_path(const fs::path& path) {
    std::error_code error;
    fs::path real = fs::canonical(path, error);
    if (error) fail(code::kFileUnreadable, {path.string()}, "cannot be read: " + error.message());
    return real;
}

bool is_zip(const fs::path& path) {
    const InputFile file(path);
    std::array<std::byte, 4> magic{};
    if (file.size() >= magic.size()) file.read(0, magic);
    return as_text(magic) == "PK\3\4" || as_text(magic) == "PK\5\6";
}

// A pbrt scene often lies beside the files that it includes. It is usually the smallest of them, so reading in order
// of size seldom reaches the geometry.
void drop_included(const FileTree& tree, std::vector<std::string>& candidates) {
    std::multimap<std::uint64_t, SourcePtr> by_size;
    for (const std::string& path : candidates) {
        if (const SourcePtr file = is_pbrt_file(path) ? tree.open(path, path) : nullptr)
            by_size.emplace(file->size(), file);
    }
    std::set<std::string> left(candidates.begin(), candidates.end());
    for (const auto& [size, file] : by_size) {
        if (left.size() == 1) break;
        for (const std::string& include : pbrt::find_references(file).includes) {
            const auto path = normal_path(child_of(parent_of(file->name()), parse_reference(include).path));
            // One is always left, even of files that include each other, so that its import tells of the fault.
            if (path && *path != file->name() && left.size() > 1) left.erase(*path);
        }
    }
    candidates.assign(left.begin(), left.end());
}

// Beside a scene file, a PLY file is one of its meshes.
std::string topmost_scene_file(const std::shared_ptr<const FileTree>& tree, const fs::path& entry) {
    TreeIndex index(tree);
    std::vector<std::string> candidates = index.topmost(is_scene_file);
    if (candidates.empty()) candidates = index.topmost(is_ply_file);
    if (candidates.empty()) {
        fail(code::kUnsupportedFormat, {entry.string()},
             "holds no scene file (.pbrt, .gltf, .glb, .obj, .ply or .luscene.json)");
    }
    if (candidates.size() > 1) drop_included(*tree, candidates);
    if (candidates.size() > 1) {
        const std::string remedy = is_directory(entry) ? "give" : "unpack it, and give";
        fail(code::kInvalidArgument, {entry.string()},
             "holds several scene files; " + remedy + " one of them as the entry: " + quoted_list(candidates));
    }
    return candidates.front();
}

EntryPoint within_root(const fs::path& file, const fs::path& root) {
    const fs::path real_root = real_path(root);
    if (!is_directory(real_root)) fail(code::kInvalidArgument, {root.string()}, "--root must be a folder");
    const auto path = path_within(file, real_root).or_else([&] { return path_within(real_path(file), real_root); });
    if (!path) {
        fail(code::kPathOutsideRoot, {file.filename().string()},
             "lies outside the import root; give --root a folder that holds it");
    }
    return {folder_tree({&real_root, 1}), real_root, *path};
}

}  // namespace

bool is_scene_file(const std::string& path) {
    return is_pbrt_file(path) || has_extension(path, {".gltf", ".glb", ".obj", ".obj.gz", ".luscene.json"});
}

bool is_pbrt_file(const std::string& path) { return has_extension(path, {".pbrt", ".pbrt.gz"}); }

bool is_ply_file(const std::string& path) { return has_extension(path, {".ply", ".ply.gz"}); }

EntryPoint find_entry_point(const fs::path& entry, const fs::path& root) {
    const fs::path target = real_path(entry);
    if (is_directory(target)) {
        const auto tree = folder_tree({&target, 1});
        const std::string path = topmost_scene_file(tree, entry);
        return root.empty() ? EntryPoint{tree, target, path} : within_root(target / path, root);
    }
    if (is_zip(entry)) {
        const auto tree = zip_tree(entry);
        return {tree, {}, topmost_scene_file(tree, entry)};
    }

    const fs::path folder = real_path(fs::absolute(entry).parent_path());
    if (!root.empty()) return within_root(folder / entry.filename(), root);
    // If the entry is a link, its files may lie beside it or beside its target.
    std::vector<fs::path> roots = {folder};
    if (target.parent_path() != folder) roots.push_back(target.parent_path());
    return {folder_tree(roots), folder, entry.filename().string()};
}

}  // namespace ludus
