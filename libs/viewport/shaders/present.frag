// The display curve of the path tracer's to_display(), and an outline around the selection.

out vec4 color;
layout(location = 0) uniform float exposure;
layout(binding = 0) uniform sampler2D radiance;
layout(binding = 1) uniform usampler2D instances;
layout(std430, binding = 1) readonly buffer Selection { uint selected[]; };

const float kKnee = 0.8;
const float kRoom = 1 - kKnee;
const vec3 kOutline = vec3(1.0, 0.63, 0.16);

bool is_selected(ivec2 pixel) {
    uint instance = texelFetch(instances, clamp(pixel, ivec2(0), textureSize(instances, 0) - 1), 0).r;
    return instance < selected.length() && selected[instance] != 0;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 value = max(texelFetch(radiance, pixel, 0).rgb * exposure, 0.0);
    value = mix(value, 1 - kRoom * kRoom / (value - kKnee + kRoom), greaterThan(value, vec3(kKnee)));
    value = mix(value * 12.92, 1.055 * pow(value, vec3(1 / 2.4)) - 0.055, greaterThan(value, vec3(0.0031308)));
    if (selected.length() > 1) {
        int reach = 1 + textureSize(instances, 0).y / 1200;
        bool inside = is_selected(pixel);
        for (int i = 0; i < 4; ++i) {
            if (is_selected(pixel + (ivec2(i & 1, i >> 1) * 2 - 1) * reach) != inside) value = kOutline;
        }
    }
    color = vec4(value, 1);
}
