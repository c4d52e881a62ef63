#include "ludus/project/project.h"

#include <algorithm>
#include <cerrno>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "ludus/cook/cook.h"
#include "ludus/core/durable.h"
#include "ludus/core/json_reader.h"
#include "ludus/world/world_file.h"
#include "manifest.h"

namespace ludus::project {
namespace {

namespace fs = std::filesystem;

constexpr int kVersion = 1;
// Between two looks at whether the user has cancelled.
constexpr std::size_t kCopyBytes = std::size_t{16} << 20U;

// A damaged marker still marks its folder: it holds nothing that a World needs.
void refuse_newer_version(const fs::path& marker) {
    const auto version = guarded([&] { return JsonDocument(read_text(marker), {}).root().at("version").integer(); });
    if (version.value_or(kVersion) <= kVersion) return;
    fail(code::kUnsupportedFormat, {marker.string()},
         fmt::format("is a project of version {}, and this release reads version {}; use a newer release", *version,
                     kVersion));
}

void stage(const CookedAsset& asset, const fs::path& folder, Progress& progress) {
    create_directories(folder);
    OutputFile file(folder / kBundleFile);
    const ByteSpan bytes = asset.bundle.bytes();
    for (std::size_t start = 0; start < bytes.size(); start += kCopyBytes) {
        const ByteSpan block = bytes.subspan(start, std::min(kCopyBytes, bytes.size() - start));
        file.append(block);
        progress.advance(block.size());
    }
    file.commit();
    write_file(folder / kReportFile, bytes_of(asset.provenance.report));
    write_file(folder / kLicenceFile, bytes_of(asset.provenance.licence));
    write_file(folder / kManifestFile, bytes_of(manifest_text(asset.bundle, asset.provenance)));
}

// A file's sync takes milliseconds however small it is. The file system's also waits for other programs' files, so it
// is worth it only for many.
void sync_staged(const fs::path& staging, std::size_t assets) {
    constexpr std::size_t kMostSyncedSingly = 16;
    if (assets <= kMostSyncedSingly) {
        for (const fs::path& path : fs::recursive_directory_iterator(staging)) sync_to_disk(path);
    } else if (const Descriptor folder(open(staging.c_str(), O_RDONLY | O_CLOEXEC)); syncfs(folder.get()) != 0) {
        const std::string cause = std::generic_category().message(errno);
        fail(code::kWriteFailed, {staging.string()}, "cannot be written: " + cause);
    }
}

/// Each appears in the catalog only when all its files are on the disk.
void add_through(const fs::path& staging, std::span<const CookedAsset* const> assets, Progress& progress) {
    if (assets.empty()) return;
    std::uint64_t total = 0;
    for (const CookedAsset* asset : assets) total += asset->bundle.bytes().size();
    progress.begin("adding to the project", total);
    for (const CookedAsset* asset : assets) stage(*asset, staging / asset->id, progress);
    sync_staged(staging, assets.size());
    for (const CookedAsset* asset : assets) {
        const fs::path target = staging.parent_path() / asset->id;
        remove_all(target);
        fs::rename(staging / asset->id, target);
    }
}

}  // namespace

fs::path world_file(fs::path path) {
    if (!world::is_world_path(path)) path += world::kWorldExtension;
    return weakly_canonical(absolute(path));
}

Result<Project> Project::create(const fs::path& folder) {
    return guarded([&] {
        make_folders_durably(folder);
        if (const FolderLock lock(folder); !exists(folder / world::kProjectFile)) {
            const std::string marker = fmt::format("{{\"format\": \"ludus.project\", \"version\": {}}}\n", kVersion);
            lock.write_durably(world::kProjectFile, bytes_of(marker));
        }
        return unwrap(open(folder));
    });
}

Result<Project> Project::open(const fs::path& path) {
    return guarded([&] {
        const std::optional<fs::path> folder = world::find_project(path);
        if (!folder)
            fail(code::kInvalidArgument, {path.string()}, "is not in a project; `ludus-world new FOLDER` makes one");
        refuse_newer_version(*folder / world::kProjectFile);
        return Project(*folder);
    });
}

fs::path Project::main_world() const {
    fs::path usual = folder_ / fmt::format("main{}", world::kWorldExtension);
    if (std::error_code ignored; exists(usual, ignored)) return usual;
    const std::vector<fs::path> all = worlds();
    return all.size() == 1 ? all.front() : usual;
}

std::vector<fs::path> Project::worlds() const {
    std::vector<fs::path> paths;
    std::error_code error;
    fs::recursive_directory_iterator entry(folder_, fs::directory_options::skip_permission_denied, error);
    for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
        if (const std::string name = entry->path().filename(); name.starts_with('.') || world::is_asset_id(name)) {
            entry.disable_recursion_pending();
        } else if (world::is_world_path(entry->path())) {
            paths.push_back(entry->path());
        }
    }
    std::ranges::sort(paths);
    return paths;
}

std::vector<world::AssetId> Project::assets() const {
    std::vector<world::AssetId> ids;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(world::asset_folder(folder_, {}), absent)) {
        if (std::string name = entry.path().filename(); world::is_asset_id(name)) ids.push_back(std::move(name));
    }
    std::ranges::sort(ids);
    return ids;
}

Result<Provenance> Project::provenance(const world::AssetId& id) const {
    return guarded([&] { return read_provenance(world::asset_folder(folder_, id)); });
}

Result<> Project::verify(const world::AssetId& id) const {
    return world::open_asset(folder_, id).and_then([&](const world::Asset& asset) {
        return verify(id, asset.bundle());
    });
}

Result<> Project::verify(const world::AssetId& id, const Bundle& bundle) const {
    return guarded([&] {
        const fs::path folder = world::asset_folder(folder_, id);
        const CookedAsset found = make_asset(bundle, read_provenance(folder));
        if (found.id == id && read_text(folder / kManifestFile) == manifest_text(bundle, found.provenance)) return;
        fail(code::kWorldDamaged, {folder.lexically_relative(folder_).string()},
             "the asset's files are not those that were imported; reimport it");
    });
}

Result<> Project::publish(std::span<const CookedAsset> assets, Progress& progress) const {
    return guarded([&] {
        const fs::path catalog = world::asset_folder(folder_, {}).parent_path();
        make_folders_durably(catalog);
        const FolderLock lock(catalog);
        // Under the lock, whatever is staged was left by a program that was killed.
        const fs::path staging = catalog / ".staging";
        remove_all(staging);
        std::vector<const CookedAsset*> lacking;
        for (const CookedAsset& asset : assets) {
            if (!verify(asset.id)) lacking.push_back(&asset);
        }
        Result<> done = guarded([&] { add_through(staging, lacking, progress); });
        remove_all(staging);
        unwrap(std::move(done));
        // Also for those that were there, whose publisher may have been killed before this.
        sync_to_disk(catalog);
    });
}

}  // namespace ludus::project
