#include "ludus/project/session.h"

#include <fmt/format.h>

#include "history.h"
#include "ludus/core/durable.h"
#include "ludus/world/edits.h"
#include "ludus/world/world_file.h"
#include "manifest.h"
#include "source.h"

namespace ludus::project {
namespace {

namespace fs = std::filesystem;

bool names_project(const fs::path& path) {
    std::error_code ignored;
    return path.filename() == world::kProjectFile || exists(path / world::kProjectFile, ignored);
}

Project project_for(const fs::path& file) {
    return unwrap(world::find_project(file) ? Project::open(file) : Project::create(file.parent_path()));
}

[[noreturn]] void refuse_conflict(const fs::path& path, bool was_read) {
    fail(code::kConflict, {path.string()},
         was_read ? "was changed by another program; open it again, save under another name, or replace it"
                  : "exists already; save under another name, or replace it");
}

}  // namespace

bool Session::recognises(const fs::path& path) { return world::is_world_path(path) || names_project(path); }

Result<Session> Session::open(const fs::path& path) {
    return guarded([&] {
        Session session;
        if (names_project(path) || is_directory(path)) {
            session.project_ = unwrap(Project::open(path));
            session.path_ = weakly_canonical(session.project_->main_world());
            if (!exists(session.path_)) return session;
        } else {
            session.path_ = world_file(path);
            if (!exists(session.path_)) {
                fail(code::kFileUnreadable, {path.string()},
                     "is neither a project nor a World (.luworld.json); `ludus-world new` makes one");
            }
            if (world::find_project(path)) session.project_ = unwrap(Project::open(path));
        }
        const std::string name = session.path_.filename();
        const Bytes text = InputFile(session.path_, name).read_all();
        const fs::path folder = session.project_ ? session.project_->folder() : session.path_.parent_path();
        world::ParsedWorld parsed = unwrap(world::parse_world(as_text(text), name, folder));
        session.on_disk_ = content_digest(text);
        session.salvaged_ = parsed.salvaged;
        session.damage_ = std::move(parsed.damage);

        world::Assets assets = world::open_assets(folder, parsed.world);
        for (const auto& [id, asset] : assets) {
            if (!asset) continue;
            const fs::path files = world::asset_folder(folder, id);
            Result<Provenance> provenance = guarded([&] { return read_provenance(files); });
            if (!provenance)
                session.damage_.warn(code::kAssetMissing, provenance.error().location, provenance.error().message);
            session.provenance_.emplace(id, std::move(provenance).value_or(Provenance{}));
        }
        session.document_ = world::Document(std::move(parsed.world), std::move(assets));
        return session;
    });
}

Diagnostics Session::problems() const {
    Diagnostics log = damage_;
    log.append(world::problems(document_.world(), document_.assets()));
    return log;
}

const Provenance* Session::provenance(std::string_view source) const {
    const auto named = document_.world().sources.find(source);
    const auto found =
        named == document_.world().sources.end() ? provenance_.end() : provenance_.find(named->second.asset);
    return found == provenance_.end() ? nullptr : &found->second;
}

void Session::hold(const CookedAsset& asset) {
    document_.add_asset(asset.id, world::Asset(asset.bundle));
    provenance_.insert_or_assign(asset.id, asset.provenance);
}

std::string Session::add(std::string_view name, world::Source source) {
    return document_.world().items.at(unwrap(world::add_source(document_, name, std::move(source)))).uses;
}

Result<std::string> Session::accept(const Import& import) {
    return guarded([&] {
        const ImportRequest& request = import.request;
        hold(import.asset);
        if (request.replaces.empty())
            return add(request.name.empty() ? source_name(request.entry) : request.name, to_source(import));
        unwrap(world::replace_source(document_, request.replaces, to_source(import)));
        return request.replaces;
    });
}

Result<std::string> Session::accept_bundle(const fs::path& path, const std::string& name) {
    return guarded([&] {
        const fs::path file = absolute(is_directory(path) ? path / kBundleFile : path).lexically_normal();
        // Only a cook's own folder is sure to hold this bundle's report and licence.
        const bool has_provenance = file.filename() == kBundleFile && exists(file.parent_path() / kReportFile);
        const CookedAsset asset =
            make_asset(unwrap(Bundle::open(file)), has_provenance ? read_provenance(file.parent_path()) : Provenance{});
        hold(asset);
        return add(name.empty() ? source_name(file) : name, {.asset = asset.id});
    });
}

Result<ImportRequest> Session::reimport_request(const std::string& source) const {
    return guarded([&] {
        const auto found = document_.world().sources.find(source);
        if (found == document_.world().sources.end())
            fail(code::kInvalidArgument, {}, fmt::format("the World has no source '{}'", source));
        if (found->second.entry.empty()) {
            fail(code::kInvalidArgument, {},
                 fmt::format("'{}' was added as a bundle, so it has no source to import again", source));
        }
        return to_request(source, found->second);
    });
}

void Session::publish_assets(const Project& project) const {
    Progress progress;
    for (const auto& [name, source] : document_.world().sources) {
        const auto asset = document_.assets().find(source.asset);
        if (asset == document_.assets().end() || !asset->second) continue;
        const bool is_home = project_ && project_->folder() == project.folder();
        if (is_home && exists(world::asset_folder(project.folder(), source.asset) / kBundleFile)) continue;
        const Provenance* known = provenance(name);
        unwrap(project.publish({source.asset, asset->second->bundle(), known == nullptr ? Provenance{} : *known},
                               progress));
    }
}

Result<> Session::save(OnConflict on_conflict) {
    return guarded([&] {
        if (path_.empty()) fail(code::kInvalidArgument, {}, "the World has no file yet; save it under a name");
        write(path_, on_conflict);
    });
}

Result<> Session::save_as(const fs::path& path, OnConflict on_conflict) {
    return guarded([&] {
        if (path.empty()) fail(code::kInvalidArgument, {}, "the World's file has no name");
        write(world_file(is_directory(path) || !path.has_filename() ? path / "main" : path), on_conflict);
    });
}

// Assets are durable before the World that names them is, so no crash leaves a World without them.
void Session::write(const fs::path& file, OnConflict on_conflict) {
    make_folders_durably(file.parent_path());
    const Project project = project_for(file);
    publish_assets(project);
    const std::string text = world::format_world(document_.world(), project.folder());

    const FolderLock lock(file.parent_path());
    if (exists(file)) {
        const Bytes present = InputFile(file).read_all();
        const Digest digest = content_digest(present);
        const bool was_read = file == path_ && on_disk_;
        const bool is_ours = was_read && digest == on_disk_;
        if (!is_ours && on_conflict == OnConflict::Refuse) refuse_conflict(file, was_read);
        if (as_text(present) != text) {
            if (!is_ours || salvaged_)
                lock.write_durably(fmt::format("{}.{:.8}.bak", file.filename().string(), to_string(digest)), present);
            remember_save(file, present);
        }
    }
    lock.write_durably(file.filename(), bytes_of(text));

    project_ = project;
    path_ = file;
    on_disk_ = content_digest(bytes_of(text));
    // What could not be written back is no longer in the file.
    if (std::exchange(salvaged_, false))
        damage_ = unwrap(world::parse_world(text, file.filename(), project.folder())).damage;
    document_.mark_saved();
}

}  // namespace ludus::project
