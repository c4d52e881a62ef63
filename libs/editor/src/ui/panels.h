#pragma once

// The parts of the window. Each reads the editor, and sends it commands.

#include "focus.h"
#include "ludus/editor/editor.h"
#include "widgets.h"

namespace ludus::editor {

/// An import report, read from its JSON for showing.
struct ReportSheet {
    struct Count {
        std::string name;
        std::uint64_t source = 0;
        std::uint64_t cooked = 0;
    };
    /// Its diagnostic's code is left empty, since a Code owns no text.
    struct Entry {
        std::string code;
        Diagnostic diagnostic;
    };
    std::string status;
    std::vector<Count> counts;
    std::vector<Entry> losses;
    std::vector<Entry> notes;
};

/// What the panels remember between frames.
struct PanelState {
    std::map<world::AssetId, ReportSheet> reports;
    std::optional<world::NodeId> scrolled_to;
    std::string material_search;
    bool had_popup = false;
};

void menu_bar(Editor& editor);
void shortcuts(Editor& editor);
void add_menu_items(Editor& editor);
void status_bar(Editor& editor, std::string_view detail);
void dialogs(Editor& editor);

void hierarchy_panel(Editor& editor, PanelState& state);
void lights_panel(Editor& editor);
void materials_panel(Editor& editor, PanelState& state);

void inspector_panel(Editor& editor, PanelState& state);
void material_fields(Editor& editor, const world::MaterialId& id);
void light_fields(Editor& editor, const world::LightId& id);
void preview_panel(Editor& editor, PanelState& state);
/// The report of an imported source, collapsed at first.
void source_report(const Editor& editor, const std::string& source, PanelState& state);

void play_button(Editor& editor);
/// Steers the player by the keys, and by the pointer on the last item, which is the picture.
void play_in_view(Editor& editor, const ImVec2& corner, const ImVec2& size);

/// The controls above the picture.
void view_toolbar(Editor& editor);
/// A row of controls for the clips, if the scene has any.
void timeline_bar(Editor& editor);
/// What lies over the picture: the tools, and a welcome or a banner about the light.
void view_overlays(Editor& editor, const ImVec2& corner, const ImVec2& size);

[[nodiscard]] std::string node_name(const SceneTables& tables, Index node);
[[nodiscard]] std::string material_name(const world::Assembly& scene, Index material);

}  // namespace ludus::editor
