// Saving Worlds, bundles and frames: one at a time, on a worker that no other task displaces.

#include <fmt/format.h>

#include "lower_case.h"
#include "ludus/editor/editor.h"
#include "ludus/image/display.h"
#include "ludus/image/encode.h"

namespace ludus::editor {
namespace {

namespace fs = std::filesystem;

using Writer = std::function<void(Progress&)>;

Bytes encode_frame(const TracedFrame& frame, float exposure, const fs::path& path) {
    const std::string extension = lower_case(path.extension());
    if (extension == ".png") return unwrap(encode_png(to_display(frame.shown->color(), exposure).view()));
    return unwrap(extension == ".pfm" ? encode_pfm(frame.raw->color().view()) : to_exr(*frame.raw));
}

Writer bundle_writer(const project::Session& session, const fs::path& path) {
    return [scene = session.document().scene(), licences = session.licences(), path](Progress& progress) {
        unwrap(world::write_bundle(scene, path, progress));
        if (!licences.empty()) write_file(fs::path(path).replace_extension(kLicenceFile), bytes_of(licences));
    };
}

}  // namespace

void Editor::after_writing(Action action) {
    if (writing_) {
        after_writing_.push_back(std::move(action));
    } else {
        action();
    }
}

// What became of a write is read first, or a Quit that waited for it would hide a failure.
bool Editor::has_action_to_resume() const { return !after_writing_.empty() && !writing_ && !error_ && !question_; }

void Editor::finish_writing() {
    if (writing_ && writing_->done()) {
        run([this] { unwrap(std::exchange(writing_, {})->take())(); });
        if (error_ && error_->code == code::kCancelled) {
            error_.reset();
            status_ = "Cancelled";
        }
    }
    if (!has_action_to_resume()) return;
    for (const Action& action : std::exchange(after_writing_, {})) post([this, action] { after_writing(action); });
}

void Editor::after_saving(const Action& action) {
    after_writing([this, action] {
        if (!document().dirty()) {
            action();
            return;
        }
        const auto save_first = [this, action] {
            when_saved_ = action;
            save();
        };
        question_ = {"Unsaved changes",
                     fmt::format("Save the changes to {} first?", title()),
                     {{"Save", save_first}, {"Don't save", action}}};
    });
}

void Editor::save() {
    post([this] {
        after_writing([this] {
            session_.path().empty() ? browse(FilePurpose::SaveWorld) : write_world({}, project::OnConflict::Refuse);
        });
    });
}

void Editor::save_as(const fs::path& path) {
    post([this, path] { after_writing([this, path] { write_world(path, project::OnConflict::Refuse); }); });
}

void Editor::write_world(const fs::path& path, project::OnConflict on_conflict) {
    writing_ = std::make_unique<Task>(
        "Saving", [this, path, save = session_.begin_save(path, on_conflict)](Progress& progress) -> Action {
            return [this, path, saved = save(progress)] { end_save(saved, path); };
        });
}

void Editor::end_save(const Result<project::Saved>& saved, const fs::path& path) {
    if (!saved && saved.error().code == code::kConflict) {
        question_ = {"Another World is in the way",
                     fmt::format("{} holds a World that this window has not read. Replacing it keeps a copy beside it.",
                                 saved.error().location.file),
                     {{"Replace", [this, path] { write_world(path, project::OnConflict::Replace); }},
                      {"Save as…", [this] { browse(FilePurpose::SaveWorld); }}}};
        return;
    }
    session_.end_save(unwrap(saved));
    if (saved->damage) problems_ = session_.problems();
    status_ = fmt::format("Saved {}", session_.path().string());
    // Edits that were made meanwhile are asked about too.
    if (when_saved_) post([this, action = std::exchange(when_saved_, {})] { after_saving(action); });
}

void Editor::write_output(FilePurpose purpose, const fs::path& path) {
    const auto write = std::make_shared<Writer>();
    std::string report = fmt::format("Wrote {}", path.string());
    if (purpose == FilePurpose::ExportBundle) {
        *write = bundle_writer(session_, path);
        if (problems_.has(Severity::Error)) report += ", without what is damaged or missing";
    } else if (traced_) {
        *write = [frame = *traced_, scale = exposure(), path](Progress& /*progress*/) {
            write_file(path, encode_frame(frame, scale, path));
        };
    } else {
        fail(code::kInvalidArgument, {path.string()}, "There is no frame to save. Switch to Path trace first.");
    }
    const auto work = [this, write, report](Progress& progress) -> Action {
        (*write)(progress);
        return [this, report] { status_ = report; };
    };
    after_writing([this, work, title = fmt::format("Writing {}", path.filename().string())] {
        writing_ = std::make_unique<Task>(title, work);
    });
}

}  // namespace ludus::editor
