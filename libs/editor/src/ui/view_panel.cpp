#include "view_panel.h"

#include "ludus/viewport/navigation.h"

namespace ludus::editor {
namespace {

constexpr std::size_t kMostMarkers = 256;

void fly_by_keys(Camera& camera) {
    const ImGuiIO& io = ImGui::GetIO();
    const double step = distance(camera.eye, camera.target) * std::min(io.DeltaTime, 0.1F) * (io.KeyShift ? 2 : 0.6);
    fly(camera, step * DVec3(key_axis(ImGuiKey_D, ImGuiKey_A), key_axis(ImGuiKey_E, ImGuiKey_Q),
                             key_axis(ImGuiKey_W, ImGuiKey_S)));
}

}  // namespace

std::optional<Pick> ViewPanel::pick_at(const ImVec2& pointer) const {
    const ImVec2 place = (pointer - area_.corner) / area_.size;
    return canvas_.pick({place.x, place.y});
}

Index ViewPanel::light_markers(const Editor& editor) const {
    const std::span<const Light> lights = editor.shown().tables.lights;
    Index hovered = kNone;
    for (Index i = 0; i < std::min(lights.size(), kMostMarkers); ++i) {
        const std::optional<ImVec2> at = area_.place_of(editor.camera, lights[i].position);
        if (!at || !has_position(lights[i])) continue;
        const ImU32 color = lights[i].intensity == Vec3(0) ? theme::kMuted : theme::kWarning;
        ImGui::GetWindowDrawList()->AddCircleFilled(*at, em(0.55F), IM_COL32(0, 0, 0, 110));
        ImGui::GetWindowDrawList()->AddCircleFilled(*at, em(0.2F), color);
        ImGui::GetWindowDrawList()->AddCircle(*at, em(0.45F), color, 0, em(0.08F));
        if (length_of(ImGui::GetMousePos() - *at) < em(0.7F)) hovered = i;
    }
    return hovered;
}

void ViewPanel::steer(Editor& editor) {
    const ImGuiIO& io = ImGui::GetIO();
    Camera& camera = editor.camera;
    const Vec2 drag = Vec2(io.MouseDelta.x, io.MouseDelta.y) / area_.size.y;
    if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) {
        if (drag != Vec2(0)) look_around(camera, drag);
        fly_by_keys(camera);
        return;
    }
    if (!ImGui::IsMouseDragging(ImGuiMouseButton_Left) && !ImGui::IsMouseDragging(ImGuiMouseButton_Middle)) return;
    if (!std::exchange(dragged_, true)) {
        // What is in the middle of the picture is the pivot, unless that is the selection, which has been framed.
        const std::optional<Pick> middle = pick_at(area_.corner + area_.size / 2);
        const bool framed = camera.target == canvas_.selected_bounds().centre();
        if (middle && middle->position && !framed) pivot_at(camera, *middle->position);
    }
    if (drag != Vec2(0)) (io.KeyShift ? pan : orbit)(camera, drag);
}

void ViewPanel::click(Editor& editor, Index light) const {
    if (light != kNone) {
        editor.select_light(light);
    } else if (const std::optional<Pick> pick = pick_at(ImGui::GetMousePos())) {
        editor.select_part(pick->placement, pick->part);
    } else {
        editor.select({});
    }
}

void ViewPanel::show(Editor& editor) {
    const ImGuiIO& io = ImGui::GetIO();
    area_.corner = ImGui::GetCursorScreenPos();
    const ImVec2 room = ImGui::GetContentRegionAvail();
    area_.size = {std::max(std::floor(room.x), 1.0F), std::max(std::floor(room.y), 1.0F)};
    editor.view.size =
        max(glm::uvec2(area_.size.x * io.DisplayFramebufferScale.x, area_.size.y * io.DisplayFramebufferScale.y), 1U);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.PushClipRect(area_.corner, area_.corner + area_.size, true);
    const unsigned picture = canvas_.paint(editor, ImGui::GetTime());
    const bool editing = editor.preview() == nullptr && editor.play() == nullptr;
    if (editing && editor.scene().tables().placements.empty()) {
        draw.AddRectFilled(area_.corner, area_.corner + area_.size, theme::kBackdrop);
    } else {
        draw.AddImage(picture, area_.corner, area_.corner + area_.size, {0, 1}, {1, 0});
    }
    const Index light = editing ? light_markers(editor) : kNone;
    const std::optional<Grip> handle =
        editing ? draw_gizmo(editor, area_, canvas_.selected_bounds(), grip_) : std::nullopt;
    draw.PopClipRect();

    ImGui::InvisibleButton(
        "picture", area_.size,
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle | ImGuiButtonFlags_MouseButtonRight);
    mark("Viewport");
    if (editor.play() != nullptr) {
        play_in_view(editor, area_.corner, area_.size);
        return;
    }
    if (ImGui::IsItemActivated()) {
        grip_ = ImGui::IsMouseDown(ImGuiMouseButton_Left) ? handle : std::nullopt;
        dragged_ = false;
    }
    if (ImGui::IsItemActive()) grip_ ? grip_->drag(editor) : steer(editor);
    if (ImGui::IsItemDeactivated()) {
        if (editing && !grip_ && !dragged_ && ImGui::IsMouseReleased(ImGuiMouseButton_Left)) click(editor, light);
        grip_.reset();
    }
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        const std::optional<Pick> middle = pick_at(area_.corner + area_.size / 2);
        if (middle && middle->position) pivot_at(editor.camera, *middle->position);
        dolly(editor.camera, io.MouseWheel);
    }
    view_overlays(editor, area_.corner, area_.size);
}

}  // namespace ludus::editor
