#include "ludus/core/parallel.h"
#include "ludus/world/asset.h"

namespace ludus::world {

std::optional<std::filesystem::path> find_project(const std::filesystem::path& path) {
    std::error_code ignored;
    std::filesystem::path folder = weakly_canonical(absolute(path, ignored), ignored);
    while (!exists(folder / kProjectFile, ignored)) {
        if (!folder.has_relative_path()) return {};
        folder = folder.parent_path();
    }
    return folder;
}

std::filesystem::path asset_folder(const std::filesystem::path& project, const AssetId& id) {
    return project / "assets" / id;
}

bool is_asset_id(std::string_view text) {
    return text.size() == 2 * sizeof(Digest) && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

Result<Asset> open_asset(const std::filesystem::path& project, const AssetId& id) {
    return guarded([&] {
        const std::filesystem::path file = asset_folder(project, id) / "scene.luscn";
        const std::string name = file.lexically_relative(project).string();
        if (!is_asset_id(id) || !exists(file))
            fail(code::kAssetMissing, {name}, "the project does not hold this asset");
        return Asset(unwrap(Bundle::open(InputFile(file, name))));
    });
}

Assets open_assets(const std::filesystem::path& project, const World& world) {
    Assets assets;
    std::vector<Assets::iterator> entries;
    for (const auto& [name, source] : world.sources) {
        if (const auto [entry, is_new] = assets.try_emplace(source.asset, std::unexpect); is_new)
            entries.push_back(entry);
    }
    parallel_for(entries.size(), [&](std::size_t i) { entries[i]->second = open_asset(project, entries[i]->first); });
    return assets;
}

}  // namespace ludus::world
