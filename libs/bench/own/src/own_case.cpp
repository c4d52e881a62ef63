#include "ludus/bench/own_case.h"

#include <fmt/ranges.h>

#include "commands.h"
#include "ludus/bench/read_picture.h"
#include "ludus/core/temporary_folder.h"
#include "ludus/image/display.h"

namespace ludus::bench {
namespace own {
namespace {

// A run's is 1, unless the user gives another, so a picture does not share its reference's noise.
constexpr std::uint32_t kReferenceSeed = 0x52454653;

Image read_at_size(const Path& path, glm::uvec2 size) {
    Image image = read_picture(path);
    if (glm::uvec2(image.shape.width, image.shape.height) != size) {
        fail(code::kInvalidArgument, {path},
             fmt::format("has {} x {} pixels, but the case's size is {} x {}", image.shape.width, image.shape.height,
                         size.x, size.y));
    }
    return image;
}

Image read_reference(Run& run, const CaseFile& file, const View& view) {
    if (!exists(view.reference)) {
        fail(code::kFileUnreadable, {view.reference},
             fmt::format("does not exist; `ludus-bench reference {}` renders it", file.file.string()));
    }
    run.input("reference of " + view.name, view.reference);
    Image reference = read_at_size(view.reference, file.size);
    if (run.planted("wrong-radiance")) {
        for (float& value : reference.samples<float>()) value *= 2;
    }
    return reference;
}

class Judge {
public:
    Judge(Run& run, const CaseFile& file) : run_(run), file_(file) {}

    void judge(const View& view) {
        const Image reference = read_reference(run_, file_, view);
        exposure_ = readable_exposure(reference, 1);
        run_.picture(view.name + ": reference", reference.view(), exposure_);
        if (!file_.command.empty()) {
            const Shot shot = next_shot(view);
            judge_picture(view.name, their_command(file_, shot), shot.output, reference);
            return;
        }
        for (const Processor processor : run_.processors()) {
            const Shot shot = next_shot(view);
            judge_picture(fmt::format("{}, {}", view.name, to_string(processor)), our_command(file_, shot, processor),
                          shot.output, reference);
        }
    }

    void finish() { run_.table(std::move(table_)); }

private:
    /// The file is named by a number, since a camera's name may be any text.
    Shot next_shot(const View& view) {
        const std::string extension =
            file_.output_format.empty() ? view.reference.extension().string() : '.' + file_.output_format;
        return {view, run_.work() / fmt::format("picture-{}{}", ++shots_, extension), file_.samples,
                static_cast<std::uint32_t>(run_.seed())};
    }

    void judge_picture(const std::string& name, const Command& command, const Path& output, const Image& reference) {
        const Exit exit = execute(command);
        if (!exists(output)) fail(code::kProgramFailed, {command.program}, "wrote no picture to " + output.string());
        run_.artifact(output.filename().string(), InputFile(output).read_all());
        run_.measure({name + ": the whole command", "s"}, exit.wall_seconds);
        run_.measure({name + ": peak memory", "MiB"}, exit.peak_mib);
        table_.rows.push_back({name, fmt::format("{} {}", command.program.string(), command.arguments)});

        const Image picture = read_at_size(output, file_.size);
        run_.picture(name, to_display(picture, exposure_).view());  // Its raw values were just kept.
        const ImageError error = unwrap(compare_images(picture.view(), reference.view()));
        run_.picture(name + ": error", unwrap(error_map(picture.view(), reference.view())).view());
        for (const Limit& limit : file_.limits) run_.check(limit.check, limit.figure(error), name);
    }

    Run& run_;
    const CaseFile& file_;
    unsigned shots_ = 0;
    float exposure_ = 1;  ///< Of the view in hand.
    Table table_{"Commands", {"picture", "program and arguments"}};
};

void run_views(Run& run, const CaseFile& file) {
    run.input("the case file", file.file);
    run.input("the scene", file.scene);
    Judge judge(run, file);
    for (const View& view : file.views) judge.judge(view);
    judge.finish();
}

Case to_case(const CaseFile& file) {
    Case made{
        .id = "own/" + file.id,
        .topic = Topic::Own,
        .contract = file.description.empty() ? "Each camera's picture matches its reference." : file.description,
        .inputs = fmt::format("{}, as {} names it.", file.scene.filename().string(), file.file.filename().string()),
        .workload = fmt::format("{} × {} pixels and {} samples for each camera, by {}", file.size.x, file.size.y,
                                file.samples, file.command.empty() ? kRenderer : file.command.front()),
        .limitations = {"Of the scene's files, only the one that the case names is recorded."},
        .scene = [scene = file.scene](Run&) { return scene; },
        .run = [file](Run& run) { run_views(run, file); },
    };
    if (file.command.empty()) made.needs = {needs_program(kRenderer)};
    for (const Limit& limit : file.limits) made.checks.push_back(limit.check);
    made.faults = {{"wrong-radiance", made.checks}};
    return made;
}

void make_reference(const CaseFile& file, const View& view, Progress& progress) {
    // An interrupted render still writes its samples so far, which must not pass for a reference.
    const TemporaryFolder folder;
    const Path rendered = folder.path() / view.reference.filename();
    create_directories(view.reference.parent_path());
    OutputFile reference(view.reference);
    Command command = our_command(file, {view, rendered, file.reference_samples, kReferenceSeed}, std::nullopt);
    command.most_seconds.reset();
    execute(command, &progress);
    reference.append(InputFile(rendered).read_all());
    reference.commit();
}

}  // namespace
}  // namespace own

bool is_case_file(std::string_view name) { return name.ends_with(".lucase.json"); }

Result<Case> read_own_case(const Path& file) {
    return guarded([&] { return own::to_case(own::read_case_file(file)); });
}

Result<> make_references(const Path& file, Progress& progress, const std::function<void(const Path&, bool)>& tell) {
    return guarded([&] {
        const own::CaseFile read = own::read_case_file(file);
        for (const own::View& view : read.views) {
            const bool is_new = !exists(view.reference);
            if (is_new) own::make_reference(read, view, progress);
            tell(view.reference, is_new);
        }
    });
}

}  // namespace ludus::bench
