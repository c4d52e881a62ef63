#include "ludus/import/scene_ir.h"

#include <algorithm>
#include <limits>

#include "ludus/core/direction.h"
#include "ludus/core/result.h"

namespace ludus::ir {
namespace {

bool fits_stack(std::span<const TextureNode> expression) {
    unsigned depth = 0;
    return std::ranges::all_of(expression, [&](const TextureNode& node) {
        depth = depth + 1 - operand_count(node.op);
        return depth <= kMaxTextureStack;
    });
}

}  // namespace

void reverse_winding(Mesh& mesh) {
    for (Triangle& triangle : mesh.triangles) std::swap(triangle.y, triangle.z);
}

void transform_mesh(Mesh& mesh, const Affine& transform) {
    const DMat3 basis(transform);
    const DMat3 for_normals = normal_matrix(transform);
    const float handedness = mirrors(transform) ? -1 : 1;
    for (Vec3& position : mesh.positions) position = transform_point(transform, position);
    for (Vec3& normal : mesh.normals) normal = unit_or_zero(for_normals * DVec3(normal));
    for (Vec4& tangent : mesh.tangents) tangent = {unit_or_zero(basis * DVec3(tangent)), tangent.w * handedness};
    mesh.bitangent_sign *= handedness;
    if (handedness < 0) reverse_winding(mesh);

    AnalyticShape& shape = mesh.shape;
    if (shape.kind == ShapeKind::None) return;
    shape.centre = transform_point(transform, shape.centre);
    shape.normal = unit_or_zero(for_normals * DVec3(shape.normal));
    shape.radius *= static_cast<float>(length(basis[0]));
    if (!keeps_angles(transform)) shape = {};
}

void split_corners(Mesh& mesh) {
    if (mesh.triangles.size() > kNone / 3) fail(code::kLimitExceeded, mesh.origin, "the mesh has 2^32 corners or more");
    for_each_attribute(mesh, [&]<class Value>(Array<Value>& values) {
        if (values.empty()) return;
        Array<Value> corners(3 * mesh.triangles.size());
        for (std::size_t i = 0; i < corners.size(); ++i) {
            corners[i] = values[mesh.triangles[i / 3][static_cast<int>(i % 3)]];
        }
        values = std::move(corners);
    });
    for (Index i = 0; i < mesh.triangles.size(); ++i) mesh.triangles[i] = {3 * i, 3 * i + 1, 3 * i + 2};
}

StringRef Scene::add_text(std::string_view text) {
    if (text.empty()) return {};
    if (strings.size() + text.size() > std::numeric_limits<std::uint32_t>::max()) {
        fail(code::kLimitExceeded, {}, "the scene's names and extras pass 4 GiB");
    }
    const StringRef ref{static_cast<std::uint32_t>(strings.size()), static_cast<std::uint32_t>(text.size())};
    strings += text;
    return ref;
}

Index Scene::add_image(Image image) {
    const auto [found, is_new] = image_by_name_.try_emplace(image.name, static_cast<Index>(images.size()));
    if (is_new) images.push_back(std::move(image));
    return found->second;
}

Index Scene::add_texture(TextureNode node, std::initializer_list<Index> operands) {
    // Operands are copied, so that an expression is one run of the table.
    std::vector<TextureNode> expression;
    for (const Index operand : operands) {
        if (operand == kNone) return kNone;
        const auto end = textures.begin() + operand + 1;
        expression.insert(expression.end(), end - textures[operand].length, end);
    }
    node.length = static_cast<std::uint8_t>(expression.size() + 1);
    expression.push_back(node);
    if (expression.size() > kMaxTextureNodes || !fits_stack(expression)) return kNone;
    textures.insert(textures.end(), expression.begin(), expression.end());
    return static_cast<Index>(textures.size() - 1);
}

Index Scene::add_object(std::string_view name, std::span<const Part> object_parts) {
    const Object object{add_text(name), static_cast<Index>(parts.size()), static_cast<Index>(object_parts.size())};
    parts.insert(parts.end(), object_parts.begin(), object_parts.end());
    return append(objects, object);
}

}  // namespace ludus::ir
