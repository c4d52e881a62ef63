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
    start(fmt::format("Reading {}", path.filename().string()), [this, path](Progress& /*progress*/) -> Action {
        return [this, import = unwrap(project::read_bundle(path))] { accept(import); };
    });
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
    post([this] {
        drop_task();
        set_preview(nullptr);
    });
}

void Editor::commit_preview() {
    post([this] {
        if (!preview_ || task_) return;
        start(fmt::format("Importing {}", preview_->request.entry.filename().string()),
              [this, preview = preview_, project = session_.project()](Progress& progress) -> Action {
                  return [this, import = unwrap(project::commit(*preview, project, progress))] { accept(import); };
              });
    });
}

void Editor::accept(const project::Import& import) {
    const bool was_empty = document().world().items.empty();
    const world::ItemId item = document().world().next_item;
    const std::string source = unwrap(session_.accept(import));
    set_preview(nullptr);
    view.wants_auto_exposure = true;
    if (!import.request.replaces.empty()) {
        status_ = fmt::format("Reimported {}, and kept its edits", source);
    } else if (was_empty) {
        status_ = fmt::format("Imported {}", source);
        look_through(scene().tables());
    } else {
        status_ = fmt::format("Imported {}. Press F to frame it.", source);
        select({.node = world::NodeId{item}});
    }
}

}  // namespace ludus::editor
