#include "gizmo.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "ludus/viewport/navigation.h"
#include "ludus/world/edits.h"
#include "widgets.h"

namespace ludus::editor {
namespace {

constexpr std::array kColors{IM_COL32(240, 84, 92, 255), IM_COL32(128, 208, 72, 255), IM_COL32(72, 148, 250, 255),
                             IM_COL32(200, 200, 200, 255)};
// In heights of the font.
constexpr float kRadius = 5;
constexpr float kThickness = 0.16F;
constexpr float kWithinReach = 0.45F;

constexpr double kAngleStep = 15;
constexpr double kFactorStep = 0.1;

float dot_of(const ImVec2& a, const ImVec2& b) { return a.x * b.x + a.y * b.y; }

bool pointer_is_on(const ImVec2& from, const ImVec2& to) {
    const ImVec2 pointer = ImGui::GetMousePos() - from;
    const ImVec2 line = to - from;
    const float along = std::clamp(dot_of(pointer, line) / dot_of(line, line), 0.0F, 1.0F);
    return length_of(pointer - line * along) < em(kWithinReach);
}

void draw_knob(const ImVec2& at, ImU32 color) {
    const ImVec2 half(em(0.32F), em(0.32F));
    ImGui::GetWindowDrawList()->AddRectFilled(at - half, at + half, color, em(0.08F));
}

void draw_arrowhead(const ImVec2& tip, const ImVec2& head, ImU32 color) {
    const ImVec2 wing(head.y * 0.4F, -head.x * 0.4F);
    ImGui::GetWindowDrawList()->AddTriangleFilled(tip, tip - head - wing, tip - head + wing, color);
}

/// The handles around one point, for one frame.
struct Gizmo {
    const Editor& editor;
    const PictureArea& area;
    const std::optional<Grip>& held;
    DVec3 centre;
    ImVec2 foot;    ///< The centre in the window.
    double radius;  ///< In the World.
    world::Handles handles;
    std::optional<Grip> hovered;

    void offer(int axis, const ImVec2& per_unit, double step) {
        if (!hovered) hovered = {editor.view.tool, axis, *editor.selection().node, handles, per_unit, step};
    }

    [[nodiscard]] ImU32 color_of(int axis) const {
        const std::optional<Grip>& lit = held ? held : hovered;
        return lit && lit->axis == axis ? IM_COL32_WHITE : kColors.at(static_cast<std::size_t>(axis));
    }

    [[nodiscard]] ImVec2 place_of(const DVec3& offset) const {
        return area.place_of(editor.camera, centre + offset).value_or(foot);
    }

    /// An arrow that moves, or a knob that scales.
    void shaft(int axis) {
        const bool moves = editor.view.tool == Tool::Move;
        const DVec3 unit = (moves ? handles.axes() : handles.own_axes())[axis];
        const double units = radius / length(unit);
        const ImVec2 line = place_of(unit * units) - foot;
        if (!(length_of(line) > em(1))) return;
        if (pointer_is_on(foot + line * 0.2F, foot + line)) {
            moves ? offer(axis, line / static_cast<float>(units), std::pow(10, std::floor(std::log10(units))))
                  : offer(axis, line, kFactorStep);
        }
        const ImVec2 head = moves ? line * (em(0.8F) / length_of(line)) : ImVec2();
        ImGui::GetWindowDrawList()->AddLine(foot, foot + line - head * 0.9F, color_of(axis), em(kThickness));
        moves ? draw_arrowhead(foot + line, head, color_of(axis)) : draw_knob(foot + line, color_of(axis));
    }

    /// Its far side is left out. A drag counts along the tangent at which it began, which works for a ring seen
    /// edge on too.
    void ring(int axis) {
        constexpr int kSegments = 64;
        const DVec3 first = normalize(handles.axes()[(axis + 1) % 3]) * radius;
        const DVec3 second = normalize(handles.axes()[(axis + 2) % 3]) * radius;
        const auto offset = [&](int corner) {
            const double angle = 2 * std::numbers::pi * corner / kSegments;
            return first * std::cos(angle) + second * std::sin(angle);
        };
        const DVec3 ahead = view_axes(editor.camera).ahead;
        std::vector<std::pair<ImVec2, ImVec2>> segments;
        for (int i = 0; i < kSegments; ++i) {
            if (dot(offset(i), ahead) > 0.2 * radius) continue;
            const auto [from, to] = segments.emplace_back(place_of(offset(i)), place_of(offset(i + 1)));
            const float pixels_per_degree = em(kRadius) * std::numbers::pi_v<float> / 180;
            if (length_of(to - from) > 0 && pointer_is_on(from, to))
                offer(axis, (to - from) * (pixels_per_degree / length_of(to - from)), kAngleStep);
        }
        for (const auto& [from, to] : segments)
            ImGui::GetWindowDrawList()->AddLine(from, to, color_of(axis), em(kThickness));
    }

    void draw() {
        const Tool tool = editor.view.tool;
        if (tool == Tool::Scale && length_of(ImGui::GetMousePos() - foot) < em(kWithinReach))
            offer(Grip::kAllAxes, ImVec2(1, -1) * em(kRadius / 2), kFactorStep);
        for (int axis = 0; axis < 3; ++axis) tool == Tool::Rotate ? ring(axis) : shaft(axis);
        if (tool == Tool::Scale) draw_knob(foot, color_of(Grip::kAllAxes));
    }
};

std::optional<DVec3> centre_of_selection(const Editor& editor, const DBounds& bounds) {
    if (const auto& id = editor.selection().light) {
        const Light light = editor.shown().tables.lights[editor.scene().find(*id)];
        return has_position(light) ? std::optional(light.position) : std::nullopt;
    }
    return bounds.empty() ? std::nullopt : std::optional(bounds.centre());
}

}  // namespace

float length_of(const ImVec2& vector) { return std::sqrt(dot_of(vector, vector)); }

bool has_position(const Light& light) {
    return light.kind != LightKind::Distant && light.kind != LightKind::Environment;
}

std::optional<ImVec2> PictureArea::place_of(const Camera& camera, const DVec3& point) const {
    return project_point(camera, point).transform([&](const Vec2& place) {
        return corner + size / 2 + ImVec2(place.x, place.y) * size.y;
    });
}

void Grip::drag(Editor& editor) const {
    if (ImGui::GetIO().MouseDelta == ImVec2()) return;
    const auto snapped = [&](double value) { return ImGui::GetIO().KeyCtrl ? std::round(value / step) * step : value; };
    const double amount =
        dot_of(ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, 0), per_unit) / dot_of(per_unit, per_unit);
    world::Transform transform;
    if (tool == Tool::Move) {
        transform = handles.moved(axis, snapped(amount));
    } else if (tool == Tool::Rotate) {
        transform = handles.turned(axis, snapped(std::round(amount * 10) / 10));
    } else {
        const double wanted = snapped(std::exp2(amount));
        DVec3 factors(wanted > 0 ? wanted : step);
        if (axis != kAllAxes) factors = mix(DVec3(1), factors, DMat3(1)[axis]);
        transform = handles.scaled(factors);
    }
    editor.edit(
        [id = node, transform](world::Document& document) { return world::set_transform(document, id, transform); });
}

std::optional<Grip> draw_gizmo(const Editor& editor, const PictureArea& area, const DBounds& bounds,
                               const std::optional<Grip>& held) {
    if (!editor.selection().node) return std::nullopt;
    const Camera& camera = editor.camera;
    const std::optional<DVec3> own_centre = centre_of_selection(editor, bounds);
    // A sun lies nowhere, and is turned by rings in the middle of the picture.
    if (!own_centre && (editor.view.tool != Tool::Rotate || !editor.selection().light)) return std::nullopt;
    const DVec3 centre = own_centre.value_or(camera.target);
    const std::optional<ImVec2> foot = area.place_of(camera, centre);
    if (!foot) return std::nullopt;
    const double radius =
        view_height(camera, dot(centre - camera.eye, view_axes(camera).ahead)) * em(kRadius) / area.size.y;
    Gizmo gizmo{
        editor, area, held, centre, *foot, radius, {editor.document(), *editor.selection().node, own_centre, radius}};
    gizmo.draw();
    return gizmo.hovered;
}

}  // namespace ludus::editor
