#pragma once

#include "ludus/project/preview.h"
#include "ludus/world/document.h"

namespace ludus::project {

/// What saving does about a file that another program has changed, or that this session did not read.
enum class OnConflict : std::uint8_t {
    Refuse,   ///< Fails with CONFLICT. The ways out: Replace, save_as() another path, or open the file again.
    Replace,  ///< Keeps the other file beside it, as NAME.luworld.json.XXXXXXXX.bak.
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

    /// Adds the scene, or for a reimport swaps its asset, as one step of the history. Returns the source's name.
    [[nodiscard]] Result<std::string> accept(const Import& import);
    /// The same for a scene that is cooked already. It cannot be reimported.
    [[nodiscard]] Result<std::string> accept_bundle(const std::filesystem::path& path, const std::string& name = {});
    /// The request that imported a source, ready for preview().
    [[nodiscard]] Result<ImportRequest> reimport_request(const std::string& source) const;

    /// Atomic and durable.
    [[nodiscard]] Result<> save(OnConflict on_conflict = OnConflict::Refuse);
    /// Adds ".luworld.json" to a name that lacks it. If the file lies in no project, its folder becomes one.
    /// The project gets the assets that it lacks.
    [[nodiscard]] Result<> save_as(const std::filesystem::path& path, OnConflict on_conflict = OnConflict::Refuse);

private:
    void hold(const CookedAsset& asset);
    std::string add(std::string_view name, world::Source source);
    void publish_assets(const Project& project) const;
    void write(const std::filesystem::path& file, OnConflict on_conflict);

    world::Document document_;
    std::optional<Project> project_;
    std::filesystem::path path_;
    std::optional<Digest> on_disk_;  ///< Of the file as this session last read or wrote it.
    bool salvaged_ = false;          ///< The file holds damaged text, so saving keeps a copy of it.
    Diagnostics damage_;
    std::map<world::AssetId, Provenance> provenance_;
};

}  // namespace ludus::project
