#include "ludus/import/find_scenes.h"

#include <algorithm>
#include <map>
#include <set>

#include "ludus/core/parallel.h"
#include "ludus/import/resolver.h"
#include "pbrt/references.h"
#include "sources/entry.h"
#include "sources/paths.h"
#include "sources/tree_index.h"

namespace ludus {
namespace {

namespace fs = std::filesystem;

// What gzip and zip usually make of scene text.
constexpr std::uint64_t kUsualInflation = 4;

// A damaged archive may have held one.
bool may_hold_scene(const fs::path& archive) {
    const auto start = guarded([&] { return find_entry_point(archive, {}); });
    return start || start.error().code != code::kUnsupportedFormat;
}

bool is_candidate(const fs::path& file) {
    return is_scene_file(file) || is_ply_file(file) || (has_extension(file.native(), {".zip"}) && may_hold_scene(file));
}

std::uint64_t unpacked_size(const fs::path& file) {
    std::error_code error;
    const std::uint64_t size = file_size(file, error);
    if (error) return 0;
    return has_extension(file.native(), {".gz", ".zip"}) ? kUsualInflation * size : size;
}

/// The candidates in `folder`, by their whole paths. Adds the folders in it to `pending`.
std::vector<FoundScene> list_candidates(const fs::path& folder, std::vector<fs::path>& pending) {
    std::vector<FoundScene> found;
    std::uint64_t buffer_bytes = 0;
    std::error_code error;
    for (const fs::directory_entry& child : fs::directory_iterator(folder, error)) {
        if (is_hidden(child.path().filename().native())) continue;
        if (std::error_code ignored; child.is_directory(ignored)) {
            if (!child.is_symlink(ignored)) pending.push_back(child);
        } else if (is_candidate(child)) {
            found.push_back({child, unpacked_size(child)});
        } else if (has_extension(child.path().native(), {".bin"})) {
            buffer_bytes = std::max(buffer_bytes, unpacked_size(child));
        }
    }
    if (error) return {{folder}};
    // A glTF file's buffer is usually beside it, and guessing spares parsing the file twice.
    for (FoundScene& scene : found) scene.bytes += has_extension(scene.entry.native(), {".gltf"}) ? buffer_bytes : 0;
    return found;
}

/// Follows references between the files of one tree, as the pbrt reader would. A file is known by its Source.
class PartFinder {
public:
    using Parts = std::set<const Source*>;

    PartFinder(Resolver files, fs::path entry_folder) : files_(std::move(files)), folder_(std::move(entry_folder)) {}

    /// Null if it cannot be opened.
    [[nodiscard]] SourcePtr open(const fs::path& file) {
        return find(file.lexically_relative(folder_).string(), *files_.entry());
    }

    /// Reads these files in parallel, ahead of parts_of().
    void scan(std::span<const SourcePtr> files, Progress& progress) {
        std::vector<pbrt::References> found(files.size());
        progress.begin("finding scenes", files.size());
        parallel_for(files.size(), [&](std::size_t i) {
            found[i] = pbrt::find_references(files[i]);
            progress.advance(1);
        });
        for (std::size_t i = 0; i < files.size(); ++i) references_[files[i].get()] = std::move(found[i]);
    }

    [[nodiscard]] Parts parts_of(const SourcePtr& scene) {
        Parts parts;
        for (std::vector pending{scene}; !pending.empty();) {
            const SourcePtr file = std::move(pending.back());
            pending.pop_back();
            const auto add = [&](const std::string& reference) {
                SourcePtr part = find(reference, *scene);
                if (!part) part = find(reference, *file);
                return part && part != scene && parts.insert(part.get()).second ? part : nullptr;
            };
            if (!references_.contains(file.get())) references_[file.get()] = pbrt::find_references(file);
            std::ranges::for_each(references_[file.get()].meshes, add);
            for (const std::string& include : references_[file.get()].includes) {
                if (SourcePtr part = add(include)) pending.push_back(std::move(part));
            }
        }
        return parts;
    }

private:
    SourcePtr find(const std::string& reference, const Source& base) {
        Diagnostics unwanted;
        return files_.find(reference, base, {}, unwanted).value_or(nullptr);
    }

    Resolver files_;
    fs::path folder_;
    std::map<const Source*, pbrt::References> references_;
};

// Any pbrt file that opens serves as the resolver's entry.
std::optional<PartFinder> open_part_finder(std::span<const FoundScene> candidates, const fs::path& root) {
    for (const FoundScene& candidate : candidates) {
        if (!is_pbrt_file(candidate.entry)) continue;
        if (auto files = Resolver::open(candidate.entry, root)) {
            return PartFinder(std::move(*files), candidate.entry.parent_path());
        }
    }
    return std::nullopt;
}

/// Moves the weight of each part to its scenes, and drops it.
void drop_parts(std::vector<FoundScene>& candidates, PartFinder& finder, Progress& progress) {
    std::vector<SourcePtr> texts;
    for (const FoundScene& candidate : candidates) {
        if (SourcePtr text = is_pbrt_file(candidate.entry) ? finder.open(candidate.entry) : nullptr) {
            texts.push_back(std::move(text));
        }
    }
    finder.scan(texts, progress);
    std::map<const Source*, PartFinder::Parts> parts;
    for (const SourcePtr& text : texts) parts[text.get()] = finder.parts_of(text);

    PartFinder::Parts dropped;
    for (const SourcePtr& text : texts) {
        for (const Source* part : parts[text.get()]) {
            // Files that include each other stay, or their fault would go unseen.
            if (!parts[part].contains(text.get())) dropped.insert(part);
        }
    }
    std::vector<FoundScene> scenes;
    for (FoundScene& candidate : candidates) {
        const SourcePtr file = finder.open(candidate.entry);
        if (dropped.contains(file.get())) continue;
        for (const Source* part : parts[file.get()]) candidate.bytes += part->size();
        scenes.push_back(std::move(candidate));
    }
    candidates = std::move(scenes);
}

}  // namespace

Result<std::vector<FoundScene>> find_scenes(const fs::path& folder, const fs::path& excluded, Progress& progress) {
    return guarded([&] {
        std::error_code error;
        const fs::path root = canonical(folder, error);
        if (!is_directory(root, error)) fail(code::kFileUnreadable, {folder.string()}, "is not a folder");
        std::vector<FoundScene> scenes;
        for (std::vector pending{root}; !pending.empty();) {
            const fs::path next = std::move(pending.back());
            pending.pop_back();
            progress.advance(0);
            if (!equivalent(next, excluded, error))
                std::ranges::move(list_candidates(next, pending), std::back_inserter(scenes));
        }
        std::ranges::sort(scenes, {}, &FoundScene::entry);
        if (std::optional<PartFinder> finder = open_part_finder(scenes, root)) drop_parts(scenes, *finder, progress);
        for (FoundScene& scene : scenes) scene.entry = scene.entry.lexically_relative(root);
        return scenes;
    });
}

}  // namespace ludus
