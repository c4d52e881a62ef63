#include "ludus/editor/file_browser.h"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "lower_case.h"

namespace ludus::editor {
namespace {

namespace fs = std::filesystem;

fs::path typed_path(std::string_view text) {
    constexpr std::string_view kPadding = " \t\"'";
    text.remove_prefix(std::min(text.find_first_not_of(kPadding), text.size()));
    text = text.substr(0, text.find_last_not_of(kPadding) + 1);
    const char* home = std::getenv("HOME");
    if (home != nullptr && (text == "~" || text.starts_with("~/"))) return fmt::format("{}{}", home, text.substr(1));
    return text;
}

}  // namespace

bool suits(FilePurpose purpose, const fs::path& file) {
    const std::string name = lower_case(file.filename().string());
    const auto ends_in = [&](std::initializer_list<std::string_view> endings) {
        return std::ranges::any_of(endings, [&](std::string_view ending) { return name.ends_with(ending); });
    };
    const bool scene =
        ends_in({".pbrt", ".pbrt.gz", ".gltf", ".glb", ".obj", ".ply", ".luscene.json", ".luscn", ".zip"});
    switch (purpose) {
        case FilePurpose::Open: return scene || ends_in({".luworld.json"});
        case FilePurpose::Import: return scene;
        case FilePurpose::Environment:
            return ends_in({".hdr", ".exr", ".pfm", ".png", ".jpg", ".jpeg", ".webp", ".tga"});
        case FilePurpose::SaveWorld: return ends_in({".luworld.json"});
        case FilePurpose::SaveFrame: return ends_in({".exr", ".pfm", ".png"});
        case FilePurpose::ExportBundle: return ends_in({".luscn"});
    }
    return false;
}

void FileBrowser::enter(const fs::path& path) {
    std::error_code error;
    const fs::path target = fs::canonical(path, error);
    fs::directory_iterator place(target, error);
    problem = error ? fmt::format("{} cannot be listed: {}", path.string(), error.message()) : "";
    if (error) return;
    folder = target;
    entries.clear();
    for (; place != fs::directory_iterator(); place.increment(error)) {
        std::error_code unreadable;
        Entry entry{place->path().filename().string(), place->is_directory(unreadable)};
        const bool hidden = entry.name.starts_with('.');
        if (!all_files && (hidden || (!entry.is_folder && !suits(purpose, entry.name)))) continue;
        if (place->is_regular_file(unreadable)) entry.bytes = place->file_size(unreadable);
        entries.push_back(std::move(entry));
    }
    std::ranges::sort(entries, {},
                      [](const Entry& entry) { return std::pair(!entry.is_folder, lower_case(entry.name)); });
}

std::optional<fs::path> FileBrowser::submit() {
    fs::path path = (folder / typed_path(name)).lexically_normal();
    std::error_code error;
    if (fs::is_directory(path, error)) {
        enter(path);
        name.clear();
        return std::nullopt;
    }
    if (saves(purpose) ? path.has_filename() : fs::exists(path, error)) return path;
    problem = fmt::format("There is no file {}", path.string());
    return std::nullopt;
}

}  // namespace ludus::editor
