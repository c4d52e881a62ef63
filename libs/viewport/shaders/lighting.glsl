// Lamps, the sky and their shadows, as src/lighting.cpp lays them out. Positions count from the eye.

const int kSun = 0, kPoint = 1, kSquaredSpot = 2, kSmoothSpot = 3, kDisk = 4, kLuminaire = 5;
const int kCascades = 3;
const int kDomePairs = 16;

layout(std140, binding = 2) uniform Lighting {
    ivec4 counts;
    vec4 parallel_view;
    vec4 fill;
    vec4 harmonics[9];
    mat4 sun_maps[2 * kCascades];
    mat4 dome_maps[kDomePairs];
    vec4 dome[2 * kDomePairs];
    mat4 lamps[128];
    vec4 fan;
    mat2x4 beams[9];  // Steering and standard deviations, then colour.
};
layout(binding = 13) uniform sampler2D filtered_sky;
layout(binding = 14) uniform sampler2DArrayShadow sun_shadows;
layout(binding = 15) uniform sampler2DArrayShadow dome_shadows;

// A point is looked up a little off its surface, by more than the surface rises over the texels that are read.
vec4 off_surface(mat4 map, vec3 position, vec3 face, float texels) {
    return vec4(position + face * (texels * map[3].x), 1);
}

float sun_visibility(int sun, vec3 position, vec3 face) {
    int layer = sun * kCascades;
    vec3 at;
    for (;; ++layer) {
        at = (off_surface(sun_maps[layer], position, face, 2.2) * sun_maps[layer]).xyz;
        if (layer + 1 == (sun + 1) * kCascades || all(lessThan(abs(at.xy - 0.5), vec2(0.495)))) break;
    }
    float texel = 1.0 / textureSize(sun_shadows, 0).x;
    float sum = 0;
    for (int i = 0; i < 4; ++i) {
        sum += texture(sun_shadows, vec4(at.xy + (vec2(i & 1, i >> 1) - 0.5) * texel, layer, at.z));
    }
    return sum / 4;
}

// The share of the sky's light that reaches a surface, and the share of its view that is open. Of two opposite
// directions a surface faces one, and the second's map is the first's seen from behind. So the loop has no branch, and
// its lookups overlap.
vec2 sky_visibility(vec3 position, vec3 face, vec3 normal) {
    if (counts.z == 0) return vec2(1);
    vec2 seen = vec2(1e-30);
    vec2 total = vec2(1e-30);
    vec4 lifted = off_surface(dome_maps[0], position, face, 1.6);
    for (int i = 0; i < kDomePairs; ++i) {
        float cosine = dot(dome[i].xyz, normal);
        bool is_opposite = cosine < 0;
        vec3 at = (lifted * dome_maps[i]).xyz;
        vec4 lookup = is_opposite ? vec4(1 - at.x, at.y, i + kDomePairs, 1 - at.z) : vec4(at.xy, i, at.z);
        vec2 weight = vec2(is_opposite ? dome[i + kDomePairs].w : dome[i].w, 1) *
                      (cosine * dot(dome[i].xyz, face) > 0 ? abs(cosine) : 0);
        seen += weight * texture(dome_shadows, lookup);
        total += weight;
    }
    return seen / total;
}

// Irradiance over π.
vec3 sky_diffuse(vec3 n) {
    vec4 sum = harmonics[0] + harmonics[1] * n.y + harmonics[2] * n.z + harmonics[3] * n.x +
               harmonics[4] * (n.x * n.y) + harmonics[5] * (n.y * n.z) + harmonics[6] * (3 * n.z * n.z - 1) +
               harmonics[7] * (n.x * n.z) + harmonics[8] * (n.x * n.x - n.y * n.y);
    return max(sum.rgb, 0.0);
}

vec3 sky_specular(vec3 direction, float roughness) {
    return textureLod(filtered_sky, to_lat_long(direction), roughness * 5).rgb;
}

struct Incident {
    vec3 direction;
    vec3 irradiance;  // On a surface that faces it.
    float sine;       // Of its angular radius.
};

// The normal distribution function, within 0.01.
vec2 normal_below(vec2 x) { return 1 / (1 + exp(clamp(-1.702 * x, -80.0, 80.0))); }

// The beams of scene/luminaire.h. Each is seen as a Gaussian spot on the panel's plane, and gives the part of it that
// lies in its own tile.
Incident luminaire_incident(mat4 lamp, vec3 position) {
    mat3 axes = mat3(lamp[3].xyz, cross(lamp[1].xyz, lamp[3].xyz) * lamp[3].w, lamp[1].xyz);
    vec3 local = (position - lamp[0].xyz) * axes * (2 * inversesqrt(lamp[1].w));
    if (!(local.z > 0)) return Incident(-axes[2], vec3(0), 0);
    mat2 spread = mat2(1) + mat2(fan) * local.z;
    float growth = determinant(spread);
    vec3 sum = vec3(0);
    vec3 towards = vec3(0, 0, -1e-10);
    for (int tile = 0; tile < 9; ++tile) {
        vec2 spot = inverse(spread) * (local.xy - beams[tile][0].xy * local.z);
        vec2 deviation = beams[tile][0].zw * local.z * inversesqrt(growth);
        vec2 lower = vec2(tile % 3, tile / 3) / 1.5 - 1 - spot;
        vec2 shares = normal_below((lower + 1 / 1.5) / deviation) - normal_below(lower / deviation);
        sum += beams[tile][1].rgb * (shares.x * shares.y);
        towards += normalize(vec3(spot, 0) - local) * (shares.x * shares.y);
    }
    vec3 direction = normalize(towards);
    float solid_angle = -direction.z * square(direction.z) / growth;
    return Incident(axes * direction, lamp[2].rgb * sum * solid_angle, beams[0][0].z);
}

Incident incident(int index, vec3 position, vec3 face) {
    mat4 lamp = lamps[index];
    int kind = int(lamp[0].w);
    if (kind == kSun) {
        vec3 side = dot(face, lamp[1].xyz) < 0 ? face : -face;
        return Incident(-lamp[1].xyz, lamp[2].rgb * (index < counts.y ? sun_visibility(index, position, side) : 1), 0);
    }
    if (kind == kLuminaire) return luminaire_incident(lamp, position);
    vec3 offset = lamp[0].xyz - position;
    float distance2 = max(dot(offset, offset), 1e-20);
    vec3 direction = offset * inversesqrt(distance2);
    float along = -dot(direction, lamp[1].xyz);
    // Exact on a disk's axis, and far from it.
    float radius2 = lamp[1].w / kPi;
    float strength = 1 / (distance2 + radius2);
    if (lamp[2].w > 0) strength *= saturate(1 - square(distance2 / square(lamp[2].w)));
    if (kind == kDisk) {
        strength *= max(along, 0.0);
    } else if (kind != kPoint) {
        float t = saturate((along - lamp[3].x) / max(lamp[3].y - lamp[3].x, 1e-7));
        strength *= t * t * (kind == kSmoothSpot ? 3 - 2 * t : 1);
    }
    return Incident(direction, lamp[2].rgb * strength, sqrt(radius2 / (distance2 + radius2)));
}
