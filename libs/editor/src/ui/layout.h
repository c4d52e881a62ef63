#pragma once

#include "view_panel.h"

namespace ludus::editor {

/// The whole window, for one frame of ImGui.
void lay_out(Editor& editor, ViewPanel& view, PanelState& state);

}  // namespace ludus::editor
