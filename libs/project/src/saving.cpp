// Saving a Session. Assets are durable before the World that names them is, so no crash leaves a World without them.

#include <fmt/format.h>

#include "history.h"
#include "ludus/core/durable.h"
#include "ludus/project/session.h"
#include "ludus/world/world_file.h"

namespace ludus::project {

namespace fs = std::filesystem;

/// All that a save needs of its session, but the World.
class Session::Save {
public:
    Save(Session& session, fs::path path, OnConflict on_conflict)
        : wish_(std::move(path)),
          on_conflict_(on_conflict),
          checkpoint_(session.document_.checkpoint()),
          home_(session.project_ ? session.project_->folder() : fs::path()),
          own_file_(session.path_),
          on_disk_(session.on_disk_),
          salvaged_(session.salvaged_) {
        const world::Assets& assets = session.document_.assets();
        for (const auto& [name, source] : session.document_.world().sources) {
            const auto asset = assets.find(source.asset);
            if (asset == assets.end() || !asset->second) continue;
            const auto known = session.provenance_.find(source.asset);
            assets_.try_emplace(source.asset, *asset->second,
                                known == session.provenance_.end() ? nullptr : known->second);
        }
    }

    [[nodiscard]] Saved write(const world::World& world, Progress& progress) const {
        const fs::path file = choose_file();
        make_folders_durably(file.parent_path());
        const Project project =
            unwrap(world::find_project(file) ? Project::open(file) : Project::create(file.parent_path()));
        publish_assets(project, progress);
        const std::string text = world::format_world(world, project.folder());
        replace(file, text);

        Saved saved{project, file, content_digest(bytes_of(text)), checkpoint_};
        // What could not be written back is no longer in the file.
        if (salvaged_) saved.damage = unwrap(world::parse_world(text, file.filename(), project.folder())).damage;
        return saved;
    }

    Result<> finish_in(Session& session) const {
        Progress progress;
        return guarded([&] { session.end_save(write(session.document_.world(), progress)); });
    }

private:
    [[nodiscard]] fs::path choose_file() const {
        if (!wish_.empty()) return world_file(is_directory(wish_) || !wish_.has_filename() ? wish_ / "main" : wish_);
        if (own_file_.empty()) fail(code::kInvalidArgument, {}, "the World has no file yet; save it under a name");
        return own_file_;
    }

    void publish_assets(const Project& project, Progress& progress) const {
        const bool is_home = home_ == project.folder();
        std::vector<CookedAsset> lacking;
        for (const auto& [id, held] : assets_) {
            if (is_home && exists(world::asset_folder(home_, id) / kBundleFile)) continue;
            const auto& [asset, provenance] = held;
            lacking.push_back({id, asset.bundle(), provenance ? *provenance : Provenance{}});
        }
        if (!lacking.empty()) unwrap(project.publish(lacking, progress));
    }

    void replace(const fs::path& file, const std::string& text) const {
        const FolderLock lock(file.parent_path());
        if (exists(file)) {
            const Bytes present = InputFile(file).read_all();
            const Digest digest = content_digest(present);
            const bool was_read = file == own_file_ && on_disk_;
            const bool is_ours = was_read && digest == on_disk_;
            if (!is_ours && on_conflict_ == OnConflict::Refuse) {
                fail(code::kConflict, {file.string()},
                     was_read ? "was changed by another program; open it again, save under another name, or replace it"
                              : "exists already; save under another name, or replace it");
            }
            if (as_text(present) != text) {
                if (!is_ours || salvaged_)
                    lock.write_durably(fmt::format("{}.{:.8}.bak", file.filename().string(), to_string(digest)),
                                       present);
                remember_save(file, present);
            }
        }
        lock.write_durably(file.filename(), bytes_of(text));
    }

    fs::path wish_;
    OnConflict on_conflict_;
    std::uint64_t checkpoint_;
    fs::path home_;
    fs::path own_file_;
    std::optional<Digest> on_disk_;
    bool salvaged_;
    std::map<world::AssetId, std::pair<world::Asset, std::shared_ptr<const Provenance>>> assets_;
};

Result<> Session::save(OnConflict on_conflict) { return Save(*this, {}, on_conflict).finish_in(*this); }

Result<> Session::save_as(const fs::path& path, OnConflict on_conflict) {
    if (path.empty())
        return std::unexpected(Diagnostic{.code = code::kInvalidArgument, .message = "the World's file has no name"});
    return Save(*this, path, on_conflict).finish_in(*this);
}

std::function<Result<Saved>(Progress&)> Session::begin_save(const fs::path& path, OnConflict on_conflict) {
    return [save = Save(*this, path, on_conflict), world = document_.world()](Progress& progress) {
        return guarded([&] { return save.write(world, progress); });
    };
}

void Session::end_save(const Saved& saved) {
    project_ = saved.project;
    path_ = saved.path;
    on_disk_ = saved.digest;
    salvaged_ = false;
    if (saved.damage) damage_ = *saved.damage;
    document_.mark_saved(saved.checkpoint);
}

}  // namespace ludus::project
