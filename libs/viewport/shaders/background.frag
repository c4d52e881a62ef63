in vec2 screen;
out vec4 radiance;
layout(location = 0) uniform mat4 from_clip;
layout(binding = 12) uniform sampler2D sky;

void main() {
    vec4 near = from_clip * vec4(screen * 2 - 1, 1, 1);
    vec4 far = from_clip * vec4(screen * 2 - 1, 0.5, 1);
    radiance = vec4(textureLod(sky, to_lat_long(normalize(far.xyz / far.w - near.xyz / near.w)), 0).rgb, 1);
}
