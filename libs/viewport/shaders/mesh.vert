layout(location = 0) in vec3 position;
layout(location = 1) in vec4 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec4 uv;
layout(location = 4) in vec4 color;
layout(location = 5) in uint instance;

layout(std140, binding = 0) uniform View {
    mat4 to_clip;
    vec4 origin_high;
    vec4 origin_low;
};
layout(std430, binding = 0) readonly buffer Instances { mat4 transforms[]; };

out Varying {
    vec3 position;  // From the view's origin.
    vec3 normal;
    vec4 tangent;
    vec4 uv;
    vec4 color;
    flat uint instance;
} point;

// Shading tests for the very depth that the depth pass wrote.
invariant gl_Position;

void main() {
    mat4 transform = transforms[instance];
    mat3 basis = mat3(transform);
    // The large parts cancel exactly, so a scene far from the origin keeps its detail.
    precise vec3 place = (vec3(transform[0].w, transform[1].w, transform[2].w) - origin_high.xyz) +
                         (transform[3].xyz - origin_low.xyz);
    point.position = basis * position + place;
    gl_Position = to_clip * vec4(point.position, 1);

    basis /= length(basis[0]) + length(basis[1]) + length(basis[2]);
    mat3 cofactors = mat3(cross(basis[1], basis[2]), cross(basis[2], basis[0]), cross(basis[0], basis[1]));
    float handedness = dot(cofactors[0], basis[0]) < 0 ? -1 : 1;
    point.normal = cofactors * normal.xyz * handedness;
    point.tangent = vec4(basis * tangent.xyz, tangent.w * handedness);
    point.uv = uv;
    point.color = color;
    point.instance = instance;
}
