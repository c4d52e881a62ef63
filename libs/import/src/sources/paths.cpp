#include "sources/paths.h"

#include <algorithm>

#include "text/words.h"

namespace ludus {

std::vector<std::string_view> components(std::string_view path) {
    std::vector<std::string_view> names;
    while (!path.empty()) {
        const std::string_view name = path.substr(0, path.find('/'));
        if (!name.empty() && name != ".") names.push_back(name);
        path.remove_prefix(std::min(name.size() + 1, path.size()));
    }
    return names;
}

std::string_view parent_of(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string child_of(std::string_view folder, std::string_view name) {
    return std::string(folder).append(folder.empty() ? "" : "/").append(name);
}

std::optional<std::string> normal_path(std::string_view path) {
    std::string normal;
    for (const std::string_view name : components(path)) {
        if (name != "..") {
            normal.append(normal.empty() ? "" : "/").append(name);
        } else if (normal.empty()) {
            return std::nullopt;
        } else {
            normal.resize(parent_of(normal).size());
        }
    }
    return normal;
}

std::optional<std::string> path_within(const std::filesystem::path& path, const std::filesystem::path& root) {
    const std::filesystem::path way = path.lexically_relative(root);
    return way.empty() ? std::nullopt : normal_path(way.native());
}

std::string folded(std::string_view name) { return lower_case(name); }

bool has_extension(std::string_view name, std::initializer_list<std::string_view> extensions) {
    const std::string lower = lower_case(name);
    return std::ranges::any_of(extensions, [&](std::string_view extension) { return lower.ends_with(extension); });
}

std::string quoted_list(const std::vector<std::string>& paths) {
    constexpr std::size_t kMostListed = 20;
    std::string list;
    for (std::size_t i = 0; i < std::min(paths.size(), kMostListed); ++i)
        list += (i == 0 ? "'" : ", '") + paths[i] + "'";
    if (paths.size() > kMostListed) list += " and " + std::to_string(paths.size() - kMostListed) + " more";
    return list;
}

}  // namespace ludus
