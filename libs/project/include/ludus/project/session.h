#pragma once

#include "ludus/project/preview.h"
#include "ludus/world/document.h"

namespace ludus::project {

/// What saving does about a file that another program has changed, or that this session did not read.
enum class OnConflict : std::uint8_t {
    Refuse,   ///< Fails with CONFLICT. The ways out: Replace, save_as() another path, or open the file again.
    Replace,  ///< Keeps the other file beside it, as NAME.luworld.json.XXXXXXXX.bak.
};

/// What a save did, for Session::end_save().
struct Saved {
    Project project;
    std::filesystem::path path;
    Digest digest;
    std::uint64_t checkpoint = 0;
    std::optional<Diagnostics> damage;  ///< What is left of it, if the save replaced a damaged file.
};

/// One open World: its document, and its file and project once it has them. It is for one thread at a time.
class Session {
public:
    /// A new, empty World. It needs no project until it is saved.
    explicit Session(std::optional<Project> project = {}) : project_(std::move(project)) {}
    /// Opens a World's file, or a project's main World, which is empty if it does not exist yet.
    [[nodiscard]] static Result<Session> open(const std::filesystem::path& path);
    /// Whether `path` is for open(), rather than a scene to import.
    [[nodiscard]] static bool recognises(const std::filesystem::path& path);

    [[nodiscard]] world::Document& document() { return document_; }
    [[nodiscard]] const world::Document& document() const { return document_; }
    [[nodiscard]] const std::optional<Project>& project() const { return project_; }
    /// Empty until the first save_as().
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// Damaged entries, missing assets, and edits that match nothing. Ask after a change, not for each frame.
    [[nodiscard]] Diagnostics problems() const;
    /// Null if the World has no such source, or its asset is missing.
    [[nodiscard]] const Provenance* provenance(std::string_view source) const;
    /// Those of all sources, to ship with a bundle.
    [[nodiscard]] std::string licences() const;

    /// Adds the scene, or for a reimport swaps its asset, as one step of the history. Returns the source's name.
    [[nodiscard]] Result<std::string> accept(const Import& import);
    /// The request that imported a source, ready for preview().
    [[nodiscard]] Result<ImportRequest> reimport_request(const std::string& source) const;

    /// Atomic and durable.
    [[nodiscard]] Result<> save(OnConflict on_conflict = OnConflict::Refuse);
    /// Adds ".luworld.json" to a name that lacks it. If the file lies in no project, its folder becomes one.
    /// The project gets the assets that it lacks.
    [[nodiscard]] Result<> save_as(const std::filesystem::path& path, OnConflict on_conflict = OnConflict::Refuse);

    /// A save for a worker thread: the function writes a copy of the World as it is now, which may be edited meanwhile.
    /// Give its result to end_save() before beginning another. `path` is as for save_as(), or empty for path().
    [[nodiscard]] std::function<Result<Saved>(Progress&)> begin_save(const std::filesystem::path& path,
                                                                     OnConflict on_conflict = OnConflict::Refuse);
    void end_save(const Saved& saved);

private:
    class Save;

    world::Document document_;
    std::optional<Project> project_;
    std::filesystem::path path_;
    std::optional<Digest> on_disk_;  ///< Of the file as this session last read or wrote it.
    bool salvaged_ = false;          ///< The file holds damaged text, so saving keeps a copy of it.
    Diagnostics damage_;
    std::map<world::AssetId, std::shared_ptr<const Provenance>> provenance_;
};

}  // namespace ludus::project
