// The sky as a GGX reflection shows it head on (Karis, "Real Shading in Unreal Engine 4", 2013). Each sample reads the
// level whose texels are as large as its share of the lobe (Křivánek and Colbert 2008).

in vec2 screen;
out vec4 radiance;
layout(location = 0) uniform float roughness;
layout(binding = 0) uniform sampler2D sky;

void main() {
    vec3 normal = from_lat_long(screen);
    vec3 x = normalize(cross(normal, vec3(0, 1, 0)));
    mat3 frame = mat3(x, cross(normal, x), normal);
    float alpha = max(square(roughness), 1e-3);
    float texel_angle = square(kPi / textureSize(sky, 0).y);
    int samples = roughness > 0 ? 64 : 1;
    vec4 sum = vec4(0);
    for (int i = 0; i < samples; ++i) {
        float u = (i + 0.5) / samples;
        float cosine = sqrt((1 - u) / (1 + (square(alpha) - 1) * u));
        float angle = 2.39996323 * i;  // The golden angle.
        vec3 halfway = frame * vec3(vec2(cos(angle), sin(angle)) * sqrt(max(1 - square(cosine), 0.0)), cosine);
        vec3 direction = reflect(-normal, halfway);
        float level = 0.5 * log2(4 / (samples * ggx(cosine, alpha) * texel_angle));
        sum += vec4(textureLod(sky, to_lat_long(direction), level).rgb, 1) * max(dot(direction, normal), 0.0);
    }
    radiance = sum / sum.w;
}
