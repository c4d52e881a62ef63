#include <fmt/format.h>

#include "ludus/app/console.h"
#include "ludus/core/durable.h"
#include "ludus/core/json_writer.h"
#include "ludus/world/world_file.h"
#include "workspace.h"

namespace ludus::app {
namespace {

using namespace project;

Preview make_preview(const ImportRequest& request) {
    Progress progress(terminal_progress());
    return unwrap(preview(request, progress));
}

int show_preview(const Preview& previewed, const Arguments& arguments) {
    if (arguments.json) {
        JsonWriter json;
        json.object([&] {
            json.member("asset", previewed.asset.id);
            json.key("report").raw(previewed.report.json);
        });
        print_result(json.text());
        return kDone;
    }
    print_result(summarize(previewed.report));
    print(previewed.report.diagnostics);
    print_line(fmt::format("Nothing was written. To accept exactly this, give --approve {}", previewed.asset.id));
    return kDone;
}

Import approve_and_commit(const Preview& previewed, const Session& session, const Arguments& arguments) {
    if (!arguments.approve.empty() && arguments.approve != previewed.asset.id) {
        fail(code::kSourceChanged, {previewed.report.entry},
             "the scene, its environment or an option has changed since the approved preview; preview it again");
    }
    if (!arguments.json) print_result(summarize(previewed.report));
    print(previewed.report.diagnostics);
    Progress progress(terminal_progress());
    return unwrap(commit(previewed, session.project(), progress));
}

Import read_cooked(const Arguments& arguments) {
    const CookOptions& cook = arguments.cook;
    if (!cook.environment.empty() || cook.profile != Profile::Full || cook.strict || cook.import.keep_coordinates ||
        !arguments.approve.empty()) {
        fail(code::kInvalidArgument, {arguments.entry.string()},
             "is cooked already, so it takes no --environment, --profile, --strict, --keep-coordinates or --approve");
    }
    return unwrap(read_bundle(arguments.entry, arguments.name));
}

}  // namespace

int run_new(const Arguments& arguments) {
    const bool is_file = world::is_world_path(arguments.world);
    if (!is_file) std::ignore = unwrap(Project::create(arguments.world));
    Session session;
    if (Result<> saved = session.save_as(arguments.world); !saved) {
        if (saved.error().code == code::kConflict) saved.error().message = "exists already, and is left as it is";
        unwrap(std::move(saved));
    }
    print_line("Made " + (is_file ? arguments.world : arguments.world / session.path().filename()).string());
    return kDone;
}

int run_preview(const Arguments& arguments) {
    return show_preview(make_preview({arguments.entry, arguments.cook}), arguments);
}

int run_import(const Arguments& arguments) {
    // A wrong WORLD is told before the cook, and not after it.
    Session before = open_quietly(arguments);
    const Import import = arguments.entry.extension() == ".luscn"
                              ? read_cooked(arguments)
                              : approve_and_commit(make_preview({arguments.entry, arguments.cook, {}, arguments.name}),
                                                   before, arguments);
    return change_world(arguments, std::move(before), [&](Session& session) {
        const world::ItemId item = session.document().world().next_item;
        const std::string name = unwrap(session.accept(import));
        place(session.document(), {item, {}}, arguments);
        return Outcome{fmt::format("Added '{}' as item {}", name, item), item};
    });
}

int run_reimport(const Arguments& arguments) {
    Session before = open_quietly(arguments);
    ImportRequest request = unwrap(before.reimport_request(find_source(before.document().world(), arguments.target)));
    if (!arguments.entry.empty()) {
        request.entry = arguments.entry;
        request.options.root.clear();
        request.options.format.reset();
    } else if (!exists(request.entry)) {
        fail(code::kFileUnreadable, {request.entry.string()}, "is no longer there; give its new place with --from");
    }
    if (!arguments.cook.root.empty()) request.options.root = arguments.cook.root;
    if (!arguments.cook.environment.empty() || arguments.source_lighting)
        request.options.environment = arguments.cook.environment;

    const Preview previewed = make_preview(request);
    if (arguments.dry_run) return show_preview(previewed, arguments);
    const Import import = approve_and_commit(previewed, before, arguments);
    return change_world(arguments, std::move(before), [&](Session& session) {
        return Outcome{fmt::format("Reimported '{}', and kept its edits", unwrap(session.accept(import)))};
    });
}

int run_bundle(const Arguments& arguments) {
    const Session session = open_session(arguments);
    if (!arguments.partial && session.problems().has(Severity::Error)) {
        fail(code::kWorldDamaged, {arguments.world.string()},
             "the World is not whole; mend it, or give --partial to ship the rest");
    }
    const world::Assembly& scene = session.document().scene();
    if (scene.tables().placements.empty())
        fail(code::kNoGeometry, {arguments.world.string()}, "the World places no triangle");

    const bool is_file = arguments.output.extension() == ".luscn";
    const std::filesystem::path bundle = is_file ? arguments.output : arguments.output / kBundleFile;
    const std::filesystem::path licence =
        is_file ? auto(bundle).replace_extension(kLicenceFile) : arguments.output / kLicenceFile;
    make_folders_durably(absolute(bundle).parent_path());
    const std::uint64_t bytes = [&] {
        Progress progress(terminal_progress());
        return unwrap(write_bundle(scene, bundle, progress));
    }();
    write_file(licence, bytes_of(session.licences()));
    print_line(fmt::format("Wrote {} ({} triangles, {:.1f} MiB), with {}", bundle.string(),
                           scene.tables().info.placed_triangles, static_cast<double>(bytes) / (1U << 20U),
                           licence.filename().string()));
    return kDone;
}

}  // namespace ludus::app
