// Preview, then commit.

#include <fmt/format.h>

#include "ludus/editor/editor.h"

namespace ludus::editor {

void Editor::begin_import(const std::filesystem::path& path) {
    last_folder_ = std::filesystem::absolute(path).parent_path();
    if (path.extension() != ".luscn") {
        import_scene({.entry = path});
        return;
    }
    const bool was_empty = document().world().items.empty();
    set_preview(nullptr);
    accepted(unwrap(session_.accept_bundle(path)), was_empty);
}

void Editor::import_scene(project::ImportRequest request) {
    post([this, request = std::move(request)] {
        start(fmt::format("Reading {}", request.entry.filename().string()),
              [this, request](Progress& progress) -> Action {
                  const auto preview =
                      std::make_shared<const project::Preview>(unwrap(project::preview(request, progress)));
                  return [this, preview] { set_preview(preview); };
              });
    });
}

void Editor::reimport(const std::string& source) {
    post([this, source] { import_scene(unwrap(session_.reimport_request(source))); });
}

void Editor::choose_environment(const std::filesystem::path& image) {
    if (!preview_) return;
    project::ImportRequest request = preview_->request;
    request.options.environment = image;
    import_scene(std::move(request));
}

void Editor::set_preview(std::shared_ptr<const project::Preview> preview) {
    if (!preview_ && preview) {
        world_camera_ = camera;
        world_exposure_stops_ = view.exposure_stops;
    } else if (preview_ && !preview) {
        camera = world_camera_;
        view.exposure_stops = world_exposure_stops_;
    }
    if (preview && (!preview_ || preview_->request.entry != preview->request.entry)) {
        look_through(preview->asset.bundle.tables());
    }
    view.wants_auto_exposure = preview != nullptr;
    preview_ = std::move(preview);
    ++shown_revision_;
    status_.clear();
}

void Editor::discard_preview() {
    cancel_task();
    post([this] { set_preview(nullptr); });
}

void Editor::commit_preview() {
    post([this] {
        if (!preview_ || task_) return;
        start(fmt::format("Importing {}", preview_->request.entry.filename().string()),
              [this, preview = preview_, project = session_.project()](Progress& progress) -> Action {
                  return [this, import = unwrap(project::commit(*preview, project, progress))] {
                      const bool was_empty = document().world().items.empty();
                      const std::string source = unwrap(session_.accept(import));
                      set_preview(nullptr);
                      accepted(source, was_empty);
                  };
              });
    });
}

void Editor::accepted(const std::string& source, bool was_empty) {
    view.wants_auto_exposure = true;
    status_ = fmt::format("Imported {}{}", source, was_empty ? "" : ". Press F to frame it.");
    if (was_empty) {
        look_through(scene().tables());
        return;
    }
    for (const auto& [id, item] : document().world().items) {
        if (item.kind == world::ItemKind::Scene && item.uses == source) select({.node = world::NodeId{id}});
    }
}

}  // namespace ludus::editor
