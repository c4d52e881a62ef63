#include "commands.h"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/format.h>

#include "ludus/app/console.h"
#include "ludus/cook/export_glb.h"
#include "ludus/cook/export_obj.h"
#include "ludus/cook/inspect.h"

namespace ludus::app {
namespace {

struct Exporter {
    std::string_view extension;
    Result<> (*write)(const Bundle&, const std::filesystem::path&, Diagnostics&, Progress&);
};

constexpr std::array kExporters{
    Exporter{".glb", export_glb},
    Exporter{".obj", export_obj},
};

auto exporter_of(const std::filesystem::path& output) {
    std::string extension = output.extension().string();
    for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return std::ranges::find(kExporters, extension, &Exporter::extension);
}

// The bar is gone by the time that anything is printed.
auto with_progress(const auto& work) {
    Progress progress(terminal_progress());
    return work(progress);
}

// An output folder stands for the bundle in it.
Bundle open_bundle(const std::filesystem::path& path) {
    std::error_code ignored;
    return unwrap(Bundle::open(is_directory(path, ignored) ? path / kBundleFile : path));
}

void preview(const ImportCommand& command, const Report& report) {
    unwrap(with_progress([&](Progress& progress) {
        return write_preview(command.entry, command.folder, command.options, report, *command.preview, progress);
    }));
    print_result(fmt::format("Wrote {}\n", (command.folder / kPreviewFile).string()));
}

int print_failure(const Report& report) {
    print(*report.failure);
    if (report.failure->code == code::kStrictRefused) print(report.diagnostics);
    return kFailed;
}

int run_dry(const ImportCommand& command) {
    const Report report =
        with_progress([&](Progress& progress) { return dry_run(command.entry, command.options, progress); });
    print_result(report.json);
    return report.failure ? print_failure(report) : kDone;
}

void print_up_to_date(const std::filesystem::path& bundle, const Outcome& outcome) {
    const bool is_complete = outcome.status == CookStatus::Complete;
    print_result(fmt::format("{} is up to date{}; nothing was cooked\n", bundle.string(),
                             is_complete ? "" : ", but incomplete"));
    if (outcome.losses == 0) return;
    print_result(
        fmt::format("  {} lists {} {}\n", kReportFile, outcome.losses, outcome.losses == 1 ? "loss" : "losses"));
}

void print_cooked(const std::filesystem::path& bundle, const Update& cooked) {
    print_result(summarize(*cooked.report));
    if (cooked.images_copied > 0) {
        const std::uint64_t images = cooked.report->cooked.images;
        print_result(fmt::format("  Decoded {} of {} images, and copied the rest from the earlier bundle\n",
                                 images - cooked.images_copied, images));
    }
    print(cooked.report->diagnostics);
    print_result(fmt::format("Wrote {}, with {} and {}\n", bundle.string(), kReportFile, kLicenceFile));
}

}  // namespace

int run(const ImportCommand& command) {
    if (command.dry_run) return run_dry(command);
    // A preview shows a whole report, which only a cook gives, and rendering takes far longer than that.
    const Recook recook = command.preview ? Recook::Always : command.recook;
    const Update result = with_progress(
        [&](Progress& progress) { return update(command.entry, command.folder, command.options, recook, progress); });
    if (result.outcome.status == CookStatus::Failed) return print_failure(*result.report);
    const std::filesystem::path bundle = command.folder / kBundleFile;
    if (result.report) {
        print_cooked(bundle, result);
    } else {
        print_up_to_date(bundle, result.outcome);
    }
    if (command.preview) preview(command, *result.report);
    if (!command.depfile.empty()) unwrap(write_depfile(command.depfile, bundle, result.dependencies));
    return kDone;
}

int run(const BatchCommand& command) {
    const std::vector<BatchScene> scenes = unwrap(with_progress(
        [&](Progress& progress) { return cook_batch(command.tree, command.out, command.options, progress); }));
    print_result(summarize(scenes));
    const auto has_failed = [](const BatchScene& scene) { return scene.outcome.status == CookStatus::Failed; };
    return std::ranges::any_of(scenes, has_failed) ? kFailed : kDone;
}

int run(const InspectCommand& command) {
    const Bundle bundle = open_bundle(command.bundle);
    print_result(command.json ? inspect_as_json(bundle) : inspect_as_text(bundle));
    return kDone;
}

int run(const ExportCommand& command) {
    const Bundle bundle = open_bundle(command.bundle);
    Diagnostics log;
    unwrap(with_progress(
        [&](Progress& progress) { return exporter_of(command.output)->write(bundle, command.output, log, progress); }));
    print_result(fmt::format("Wrote {}\n", command.output.string()));
    print(log);
    return kDone;
}

bool can_export_to(const std::filesystem::path& output) { return exporter_of(output) != kExporters.end(); }

}  // namespace ludus::app
