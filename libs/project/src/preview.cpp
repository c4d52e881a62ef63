#include "ludus/project/preview.h"

#include "manifest.h"
#include "source.h"

namespace ludus::project {
namespace {

namespace fs = std::filesystem;

// A link to a file stays as it is, since the scene's other files may lie beside it.
fs::path anchored(const fs::path& path) {
    if (path.empty()) return path;
    const fs::path whole = absolute(path);
    return is_directory(whole) ? canonical(whole) : weakly_canonical(whole.parent_path()) / whole.filename();
}

/// Makes a request mean the same from any working folder.
void anchor(ImportRequest& request) {
    CookOptions& options = request.options;
    request.entry = anchored(request.entry);
    options.root = anchored(options.root);
    if (options.environment.empty()) return;
    const fs::path entry_folder = is_directory(request.entry) ? request.entry : request.entry.parent_path();
    const fs::path& root = options.root.empty() ? entry_folder : options.root;
    const fs::path sky = exists(root / options.environment) ? root / options.environment : options.environment;
    // One that is not on the disk may be in an archive.
    if (exists(sky)) options.environment = anchored(sky).lexically_relative(root);
}

[[noreturn]] void refuse_changed(const std::string& file) {
    fail(code::kSourceChanged, {file}, "has changed since the preview; preview the scene again");
}

void require_same_inputs(const Preview& preview, Progress& progress) {
    const std::vector<Input>& previewed = preview.report.inputs;
    progress.begin("checking the sources", previewed.size() + 1);
    Result<Resolver> files = Resolver::open(preview.request.entry, preview.request.options.root);
    if (!files || files->entry()->name() != preview.report.entry) refuse_changed(preview.report.entry);
    Diagnostics repairs;
    for (const Input& input : previewed) {
        if (!files->find(input.name, *files->entry(), {}, repairs)) refuse_changed(input.name);
        progress.advance(1);
    }
    const std::vector<Input> present = files->inputs();
    for (std::size_t i = 0; i < previewed.size(); ++i) {
        const bool is_same =
            i < present.size() && present[i].name == previewed[i].name && present[i].digest == previewed[i].digest;
        if (!is_same) refuse_changed(previewed[i].name);
    }
    progress.advance(1);
}

}  // namespace

Result<Preview> preview(ImportRequest request, Progress& progress) {
    return guarded([&] {
        anchor(request);
        CookedScene cooked = unwrap(cook_to_memory(request.entry, request.options, progress));
        CookedAsset asset = make_asset(std::move(cooked.bundle), {cooked.report.json, std::move(cooked.licence)});
        return Preview{std::move(request), std::move(cooked.report), std::move(asset)};
    });
}

Result<Import> commit(const Preview& preview, const std::optional<Project>& project, Progress& progress) {
    return guarded([&] {
        require_same_inputs(preview, progress);
        Import import{preview.request, preview.asset};
        if (project) {
            unwrap(project->publish(std::span(&import.asset, 1), progress));
            // The system can drop the pages of the published file, and not those of the preview.
            const fs::path file = world::asset_folder(project->folder(), import.asset.id) / kBundleFile;
            import.asset.bundle = unwrap(Bundle::open(file, BundleCheck::Tables));
        }
        return import;
    });
}

Result<Import> read_bundle(const fs::path& path, const std::string& name) {
    return guarded([&] {
        const fs::path file = absolute(is_directory(path) ? path / kBundleFile : path).lexically_normal();
        // Only a cook's own folder is sure to hold this bundle's report and licence.
        const bool has_provenance = file.filename() == kBundleFile && exists(file.parent_path() / kReportFile);
        return Import{{.name = name.empty() ? source_name(file) : name},
                      make_asset(unwrap(Bundle::open(file)),
                                 has_provenance ? read_provenance(file.parent_path()) : Provenance{})};
    });
}

}  // namespace ludus::project
