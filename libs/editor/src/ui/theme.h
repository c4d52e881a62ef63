#pragma once

#include <imgui.h>

namespace ludus::editor::theme {

inline constexpr ImU32 kBackdrop = IM_COL32(18, 19, 22, 255);
inline constexpr ImU32 kPanel = IM_COL32(31, 33, 38, 255);
inline constexpr ImU32 kControl = IM_COL32(48, 51, 59, 255);
inline constexpr ImU32 kText = IM_COL32(226, 228, 233, 255);
inline constexpr ImU32 kMuted = IM_COL32(146, 152, 165, 255);
inline constexpr ImU32 kAccent = IM_COL32(56, 118, 214, 255);
inline constexpr ImU32 kWarning = IM_COL32(240, 184, 82, 255);
inline constexpr ImU32 kError = IM_COL32(244, 112, 104, 255);
inline constexpr ImU32 kPurple = IM_COL32(196, 120, 240, 255);

/// Once for each ImGui context.
void load_fonts();
[[nodiscard]] ImFont* heading_font();
void apply(float scale);

}  // namespace ludus::editor::theme
