const float kPi = 3.14159265;

float square(float x) { return x * x; }
float saturate(float x) { return clamp(x, 0.0, 1.0); }
vec3 saturate(vec3 x) { return clamp(x, 0.0, 1.0); }
float mean_of(vec3 v) { return (v.x + v.y + v.z) / 3; }
vec3 normalize_or(vec3 v, vec3 otherwise) { return dot(v, v) > 1e-36 ? normalize(v) : otherwise; }

// `encoding` is an Encoding: linear, sRGB or gamma.
vec3 decode(vec3 value, int encoding, float gamma) {
    if (encoding == 0) return value;
    if (encoding == 2) return pow(value, vec3(gamma));
    return mix(value / 12.92, pow((value + 0.055) / 1.055, vec3(2.4)), greaterThan(value, vec3(0.04045)));
}

vec2 to_lat_long(vec3 d) { return vec2(atan(d.z, d.x + 1e-20) / (2 * kPi), acos(clamp(d.y, -1.0, 1.0)) / kPi); }

vec3 from_lat_long(vec2 uv) {
    vec2 angles = uv * vec2(2 * kPi, kPi);
    return vec3(sin(angles.y) * cos(angles.x), cos(angles.y), sin(angles.y) * sin(angles.x));
}

float ggx(float cosine, float alpha) { return square(alpha / (square(cosine) * (square(alpha) - 1) + 1)) / kPi; }
