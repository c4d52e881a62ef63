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

}  // namespace

int run(const ImportCommand& command) {
    const Report report = with_progress([&](Progress& progress) {
        return command.dry_run ? dry_run(command.entry, command.options, progress)
                               : cook(command.entry, command.folder, command.options, progress);
    });
    if (command.dry_run) print_result(report.json);
    if (report.failure) {
        print(*report.failure);
        if (report.failure->code == code::kStrictRefused) print(report.diagnostics);
        return kFailed;
    }
    if (command.dry_run) return kDone;
    print_result(summarize(report));
    print(report.diagnostics);
    print_result(
        fmt::format("Wrote {}, with {} and {}\n", (command.folder / kBundleFile).string(), kReportFile, kLicenceFile));
    if (command.preview) preview(command, report);
    return kDone;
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
