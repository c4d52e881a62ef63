#pragma once

// All that the window shows and does, as state that needs no window.

#include <deque>
#include <variant>

#include "ludus/editor/file_browser.h"
#include "ludus/editor/outline.h"
#include "ludus/editor/path_tracer.h"
#include "ludus/editor/task.h"
#include "ludus/editor/timeline.h"
#include "ludus/project/session.h"
#include "ludus/viewport/scene_source.h"

namespace ludus::editor {

class Play;
struct PlayInput;

struct Selection {
    std::optional<world::NodeId> node;
    std::optional<world::MaterialId> material;
    std::optional<world::LightId> light;
    bool operator==(const Selection&) const = default;
};

/// It can always be cancelled too.
struct Question {
    struct Choice {
        std::string label;
        Action action;
    };
    std::string title;
    std::string text;
    std::vector<Choice> choices;
};

/// What the selection's handles do.
enum class Tool : std::uint8_t { Move, Rotate, Scale };

/// The user's choices about the picture.
struct ViewOptions {
    float exposure_stops = 0;
    bool wants_auto_exposure = false;  ///< The next picture sets `exposure_stops`.
    bool fill_light = true;
    bool path_trace = false;
    bool denoise = false;
    bool fullscreen = false;
    std::size_t ray_template = 0;
    std::uint32_t samples = 1024;
    glm::uvec2 size{1280, 720};
    Tool tool = Tool::Move;
};

/// Commands only take note of what is to be done, and update() does it. So what a panel is reading never changes under
/// it. What fails becomes error().
class Editor {
public:
    void update();
    void report(Diagnostic error) { error_ = std::move(error); }

    // Files. Each asks first if it would lose unsaved changes.
    void new_world();
    /// Opens a World or a project, or just shows a scene or a bundle in a new World.
    void open(const std::filesystem::path& path);
    /// Opens a World, imports a scene, or gives the preview an environment. Scenes take turns.
    void drop(const std::filesystem::path& path);
    /// Saves and exports take turns on a worker, while editing goes on. Leaving the World waits for them.
    void save();
    void save_as(const std::filesystem::path& path);
    void quit();
    /// Opens the browser; what is chosen there is used for `purpose`.
    void browse(FilePurpose purpose);
    void enter_folder(const std::filesystem::path& folder);
    void submit_browser();
    /// Picks a choice of question(), or with none closes that, the browser or the error.
    void answer(std::optional<std::size_t> choice);

    // Importing.
    void import_scene(project::ImportRequest request);
    void reimport(const std::string& source);
    /// An empty path uses the source's lighting.
    void choose_environment(const std::filesystem::path& image);
    void commit_preview();
    void discard_preview();
    void cancel_task();

    // Editing.
    void edit(std::function<Result<>(world::Document&)> change);
    void undo();
    void redo();
    /// Between these, edits are one step of the history.
    void set_gesture(bool open);
    void add(world::ItemKind kind);
    void duplicate_selection();
    /// Removes an item, and hides a node of a source.
    void remove_selection();
    void select(Selection selection);
    /// Selects a row of the scene's placements, with the material of one of its parts.
    void select_part(Index placement, Index part);
    /// Selects a row of the scene's lights, with its node if it has one of its own.
    void select_light(Index light);
    void search(std::string text);
    void set_expanded(const world::NodeId& node, bool expanded);
    /// Everything, if nothing is selected.
    void frame_selection();
    void go_to_start_view();

    // Play. An edit, another World or any task stops it.
    void start_play();
    void advance_play(const PlayInput& input);
    void stop_play();
    [[nodiscard]] bool can_play() const;
    [[nodiscard]] const Play* play() const { return play_.get(); }

    [[nodiscard]] const project::Session& session() const { return session_; }
    [[nodiscard]] const world::Document& document() const { return session_.document(); }
    [[nodiscard]] const world::Assembly& scene() const { return document().scene(); }
    /// The preview's scene if there is one, and else the World's, in the timeline's pose. It is valid until the next
    /// update().
    [[nodiscard]] SceneSource shown() const;
    /// Of the World's placements at or below a node, as they are shown.
    [[nodiscard]] DBounds shown_bounds(Index node) const;
    /// Changes when shown() does.
    [[nodiscard]] std::uint64_t shown_revision() const { return shown_revision_; }
    [[nodiscard]] const project::Preview* preview() const { return preview_.get(); }
    /// What is being read or prepared, or else what is being written.
    [[nodiscard]] const Task* task() const { return task_ ? task_.get() : writing_.get(); }
    [[nodiscard]] const Selection& selection() const { return selection_; }
    /// The row of the selected node, or kNone.
    [[nodiscard]] Index selected_node() const;
    [[nodiscard]] const Outline& outline() const { return outline_; }
    [[nodiscard]] const Diagnostics& problems() const { return problems_; }
    [[nodiscard]] const std::optional<Question>& question() const { return question_; }
    [[nodiscard]] const std::optional<Diagnostic>& error() const { return error_; }
    /// What was last done, for the status bar.
    [[nodiscard]] const std::string& status() const { return status_; }
    /// Of the camera, the size and the scene as they are; null until the first pass.
    [[nodiscard]] const TracedFrame* traced() const { return traced_ ? &*traced_ : nullptr; }
    /// The World's name.
    [[nodiscard]] std::string title() const;
    [[nodiscard]] float exposure() const;
    [[nodiscard]] bool has_commands() const { return !posted_.empty(); }
    /// Whether update() may have news without a command.
    [[nodiscard]] bool busy() const;
    [[nodiscard]] bool closed() const { return closed_; }

    Camera camera;
    ViewOptions view;
    Timeline timeline;
    std::optional<FileBrowser> browser;

private:
    /// What a trace was started with.
    struct TraceState {
        std::uint64_t revision = 0;
        Digest camera;
        glm::uvec2 size{0};
        std::size_t ray_template = 0;
        std::uint32_t samples = 0;
        bool operator==(const TraceState&) const = default;
    };

    void post(Action action) { posted_.push_back(std::move(action)); }
    void run(const Action& action);
    /// Cancels the task that is running.
    void start(std::string title, std::function<Action(Progress&)> work);
    void drop_task();
    void finish_task();
    /// Does it now, or once the file that is being written is done.
    void after_writing(Action action);
    void finish_writing();
    [[nodiscard]] bool has_action_to_resume() const;
    void refresh();
    void update_pose();
    void update_trace();
    void look_through(const SceneTables& tables);
    [[nodiscard]] SceneMaker scene_maker() const;

    void after_saving(const Action& action);
    void adopt(project::Session session);
    void load(const std::filesystem::path& path);
    void write_world(const std::filesystem::path& path, project::OnConflict on_conflict);
    void end_save(const Result<project::Saved>& saved, const std::filesystem::path& path);
    void write_output(FilePurpose purpose, const std::filesystem::path& path);
    void use_file(FilePurpose purpose, const std::filesystem::path& path);

    void begin_play(std::shared_ptr<Play> play);
    void end_play();

    void begin_import(const std::filesystem::path& path);
    void set_preview(std::shared_ptr<const project::Preview> preview);
    void accept(const project::Import& import);

    project::Session session_;
    std::shared_ptr<const project::Preview> preview_;
    Camera world_camera_;  ///< Kept while a preview has the view.
    float world_exposure_stops_ = 0;
    std::shared_ptr<Play> play_;
    struct {
        Camera camera;
        bool path_trace = false;
    } before_play_;
    Selection selection_;
    Outline outline_;
    Diagnostics problems_;
    std::optional<Question> question_;
    std::optional<Diagnostic> error_;
    std::string status_;
    std::filesystem::path last_folder_;
    Action when_saved_;
    std::deque<Action> posted_;
    std::vector<Action> after_writing_;
    std::deque<std::filesystem::path> waiting_imports_;
    std::optional<std::uint64_t> listed_revision_;
    std::uint64_t shown_revision_ = 1;
    std::uint64_t posed_revision_ = 0;  ///< What shown_revision_ was when the timeline last had its turn.
    bool in_gesture_ = false;
    bool closed_ = false;

    TraceState trace_state_;
    std::shared_ptr<const SceneMaker> traced_scene_;
    std::optional<TracedFrame> traced_;
    PathTracer tracer_;
    std::unique_ptr<Task> task_;
    std::unique_ptr<Task> writing_;                 ///< Only the user cancels it.
    std::vector<std::unique_ptr<Task>> cancelled_;  ///< Still winding down.
};

}  // namespace ludus::editor
