// One environment light, as a latitude-longitude map in world space.

in vec2 screen;
out vec4 radiance;
layout(location = 0) uniform ivec2 kind;      // The mapping, and the encoding.
layout(location = 1) uniform vec4 intensity;  // With the image's level in w.
layout(location = 2) uniform mat3 sky_to_world;
layout(binding = 0) uniform sampler2D image;

const int kLatLong = 0, kEqualArea = 1, kUniform = 2, kNeutral = 3;

// Clarberg, "Fast Equal-Area Mapping of the (Hemi)Sphere using SIMD", 2008.
vec2 to_equal_area(vec3 d) {
    float radius = sqrt(max(1 - abs(d.y), 0.0));
    float along_z = radius * atan(abs(d.z), abs(d.x) + 1e-20) * 2 / kPi;
    vec2 folded = d.y >= 0 ? vec2(radius - along_z, along_z) : vec2(1 - along_z, 1 - radius + along_z);
    return folded * (step(0.0, d.xz) - 0.5) + 0.5;
}

// The path tracer's grey studio.
float neutral_sky(vec3 d) {
    return 0.3 + 0.25 * saturate(0.5 + d.y) + 2.2 * square(square(saturate(dot(d, vec3(-0.48, 0.64, 0.6)))));
}

void main() {
    vec3 direction = from_lat_long(screen);
    vec3 value = kind.x == kNeutral ? vec3(neutral_sky(direction)) : intensity.rgb;
    if (kind.x <= kEqualArea) {
        vec3 local = direction * sky_to_world;
        vec2 uv = kind.x == kLatLong ? to_lat_long(local) : to_equal_area(local);
        value *= decode(textureLod(image, uv, intensity.w).rgb, kind.y, 1);
    }
    radiance = vec4(any(isnan(value)) ? vec3(0) : clamp(value, 0.0, 1e30), 0);
}
