#include "ludus/project/session.h"

#include <fmt/format.h>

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
            session.provenance_.emplace(
                id, std::make_shared<const Provenance>(std::move(provenance).value_or(Provenance{})));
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
    return found == provenance_.end() ? nullptr : found->second.get();
}

std::string Session::licences() const {
    std::string text;
    for (const auto& [name, source] : document_.world().sources) {
        const Provenance* known = provenance(name);
        if (known == nullptr) continue;
        text += fmt::format("{}== {} ==\n\n{}", text.empty() ? "" : "\n", name,
                            known->licence.empty() ? "No licence is known.\n" : known->licence);
    }
    return text;
}

Result<std::string> Session::accept(const Import& import) {
    return guarded([&] {
        const auto& [request, asset] = import;
        document_.add_asset(asset.id, world::Asset(asset.bundle));
        provenance_.insert_or_assign(asset.id, std::make_shared<const Provenance>(asset.provenance));
        if (!request.replaces.empty()) {
            unwrap(world::replace_source(document_, request.replaces, to_source(import)));
            return request.replaces;
        }
        const std::string name = request.name.empty() ? source_name(request.entry) : request.name;
        return document_.world().items.at(unwrap(world::add_source(document_, name, to_source(import)))).uses;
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

}  // namespace ludus::project
