// Opening Worlds, choosing files, and the questions that go with them.

#include <fmt/format.h>

#include "ludus/editor/editor.h"
#include "ludus/world/world_file.h"

namespace ludus::editor {

namespace fs = std::filesystem;

std::string Editor::title() const {
    std::string name = session_.path().filename().string();
    if (name.ends_with(world::kWorldExtension)) name.resize(name.size() - world::kWorldExtension.size());
    if (name == "main" && session_.project()) return session_.project()->folder().filename().string();
    const auto& items = document().world().items;
    if (name.empty()) return items.empty() ? "Untitled" : items.begin()->second.name;
    return name;
}

void Editor::answer(std::optional<std::size_t> choice) {
    post([this, choice] {
        if (std::exchange(error_, {})) return;
        const std::optional<Question> asked = std::exchange(question_, {});
        if (!asked) browser.reset();
        if (asked && choice) {
            after_writing(asked->choices.at(*choice).action);
        } else {
            when_saved_ = {};
        }
    });
}

void Editor::adopt(project::Session session) {
    drop_task();
    end_play();
    session_ = std::move(session);
    preview_.reset();
    selection_ = {};
    outline_ = {};
    listed_revision_.reset();
    in_gesture_ = false;
    status_.clear();
    look_through(scene().tables());
    view.exposure_stops = 0;
    view.wants_auto_exposure = true;
}

void Editor::new_world() {
    post([this] { after_saving([this] { adopt(project::Session(session_.project())); }); });
}

void Editor::quit() {
    post([this] { after_saving([this] { closed_ = true; }); });
}

void Editor::open(const fs::path& path) {
    post([this, path] { after_saving([this, path] { load(path); }); });
}

void Editor::load(const fs::path& path) {
    last_folder_ = fs::absolute(path).parent_path();
    const std::uint64_t revision = document().revision();
    start(fmt::format("Opening {}", path.filename().string()), [this, path, revision](Progress& progress) -> Action {
        const auto session = std::make_shared<project::Session>();
        if (project::Session::recognises(path)) {
            *session = unwrap(project::Session::open(path));
        } else if (path.extension() == ".luscn") {
            unwrap(session->accept(unwrap(project::read_bundle(path))));
        } else {
            // Nothing is written until the World is saved, so there is nothing to approve.
            project::Preview cooked = unwrap(project::preview({.entry = path}, progress));
            unwrap(session->accept({std::move(cooked.request), std::move(cooked.asset)}));
        }
        session->document().mark_saved();
        static_cast<void>(session->document().scene());
        const Action show = [this, session] { adopt(std::move(*session)); };
        // Edits that were made meanwhile are asked about too.
        return [this, show, revision] {
            after_writing([this, show, revision] { document().revision() == revision ? show() : after_saving(show); });
        };
    });
}

void Editor::drop(const fs::path& path) {
    post([this, path] {
        if (project::Session::recognises(path)) {
            open(path);
        } else if (preview_ && suits(FilePurpose::Environment, path)) {
            choose_environment(path);
        } else {
            waiting_imports_.push_back(path);
        }
    });
}

void Editor::browse(FilePurpose purpose) {
    post([this, purpose] {
        fs::path folder = saves(purpose) ? fs::path() : last_folder_;
        if (purpose == FilePurpose::Environment && preview_)
            folder = fs::absolute(preview_->request.entry).parent_path();
        if (folder.empty() && session_.project()) folder = session_.project()->folder();
        browser = {.purpose = purpose};
        browser->enter(folder.empty() ? "." : folder);
        if (purpose == FilePurpose::SaveFrame) browser->name = title() + ".exr";
        if (purpose == FilePurpose::ExportBundle) browser->name = title() + ".luscn";
        if (purpose == FilePurpose::SaveWorld) {
            browser->name =
                fmt::format("{}{}{}", title(), session_.project() ? "" : "-project/main", world::kWorldExtension);
        }
    });
}

void Editor::enter_folder(const fs::path& folder) {
    post([this, folder] {
        if (!browser) return;
        if (!saves(browser->purpose)) browser->name.clear();
        browser->enter(folder);
    });
}

void Editor::submit_browser() {
    post([this] {
        const std::optional<fs::path> path = browser ? browser->submit() : std::nullopt;
        if (path) use_file(std::exchange(browser, {})->purpose, *path);
    });
}

void Editor::use_file(FilePurpose purpose, const fs::path& path) {
    if (purpose == FilePurpose::Open) {
        open(path);
    } else if (purpose == FilePurpose::Import) {
        begin_import(path);
    } else if (purpose == FilePurpose::Environment) {
        choose_environment(path);
    } else if (purpose == FilePurpose::SaveWorld) {
        save_as(path);
    } else {
        fs::path file = path;
        if (!suits(purpose, file)) file += purpose == FilePurpose::SaveFrame ? ".exr" : ".luscn";
        const Action write = [this, purpose, file] { write_output(purpose, file); };
        std::error_code unknown;
        if (fs::exists(file, unknown)) {
            question_ = {"Replace the file?", fmt::format("{} exists already.", file.string()), {{"Replace", write}}};
        } else {
            write();
        }
    }
}

}  // namespace ludus::editor
