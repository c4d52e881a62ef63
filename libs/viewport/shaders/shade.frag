// Every material model becomes one kind of surface: a diffuse base, a GGX reflection and a clear coat.

layout(early_fragment_tests) in;
layout(location = 0) out vec4 radiance;  // Premultiplied.
layout(location = 1) out uint instance;

// MaterialModel.
const int kDiffuseTransmission = 1, kConductor = 2, kDielectric = 3, kThinDielectric = 4, kCoatedDiffuse = 5,
          kCoatedConductor = 6, kMetallicRoughness = 7, kProjectBrdf = 8, kInterface = 10, kUnlit = 11,
          kUnresolved = 12;

struct Surface {
    vec3 normal;
    vec3 diffuse;
    vec3 translucent;
    vec3 emission;
    vec3 sheen;
    vec3 lobe_weights;  // Of the project BRDF. A Lambertian base has one lobe of power 0.
    vec3 lobe_powers;
    vec4 fresnel;  // The reflectance head on, and at a grazing angle.
    vec4 finish;   // Roughness, the coat's weight and roughness, and the share of light that passes straight through.
    float occlusion;
};

float reflectance(float ior) { return square((ior - 1) / (ior + 1)); }
float schlick(float cosine) { return square(square(1 - cosine)) * (1 - cosine); }

vec3 conductor_reflectance(int layer, vec3 base) {
    vec3 eta = inputs[kEta];
    vec3 k = inputs[kK];
    return words[layer + 1].w != 0 ? base : ((eta - 1) * (eta - 1) + k * k) / ((eta + 1) * (eta + 1) + k * k);
}

// What a coat lets out of a base, after the reflections inside it. The fit is Egan and Hilgeman's (1973).
vec3 under_coat(vec3 albedo, float ior) {
    float inner = saturate(-1.44 / square(ior) + 0.71 / ior + 0.668 + 0.0636 * ior);
    return albedo * (1 - inner) / (1 - albedo * inner);
}

// On the side of the front.
vec3 detailed_normal(int layer, vec3 smooth_normal) {
    vec3 right = dFdx(point.position);
    vec3 up = dFdy(point.position);
    vec2 uv_right = dFdx(point.uv.xy);
    vec2 uv_up = dFdy(point.uv.xy);
    float scale = words[layer + 2].w;
    if (scale == 0) {
        // Mikkelsen, "Bump Mapping Unparametrized Surfaces on the GPU", 2010.
        vec2 rise = inputs[kHeight].yz - inputs[kHeight].x;
        float area = dot(right, cross(up, smooth_normal));
        vec3 uphill = rise.x * cross(up, smooth_normal) + rise.y * cross(smooth_normal, right);
        return area == 0 ? smooth_normal : normalize(smooth_normal - uphill / area);
    }
    vec4 tangent = point.tangent;
    if (tangent.xyz == vec3(0)) {
        float side = uv_right.x * uv_up.y < uv_right.y * uv_up.x ? -1 : 1;
        tangent.xyz = (right * uv_up.y - up * uv_right.y) * side;
        tangent.w = dot(cross(smooth_normal, tangent.xyz), right * uv_up.x - up * uv_right.x) * side;
    }
    vec3 x = normalize_or(tangent.xyz - smooth_normal * dot(smooth_normal, tangent.xyz), vec3(0));
    vec3 y = cross(smooth_normal, x) * (tangent.w < 0 ? -1 : 1);
    vec3 local = inputs[kNormal] * 2 - 1;
    return normalize_or((x * local.x + y * local.y) * scale + smooth_normal * local.z, smooth_normal);
}

Surface layer_surface(int layer, vec3 smooth_normal) {
    int model = int(words[layer].x);
    float ior = words[layer].y;
    float coat_ior = words[layer].z;
    vec3 base = saturate(inputs[kBaseColor] * point.color.rgb);
    float roughness = saturate(inputs[kRoughness].x);
    float coat_roughness = saturate(inputs[kCoatRoughness].x);
    vec3 emission = gl_FrontFacing || words[0].w != 0 ? inputs[kEmission] : vec3(0);
    Surface s = Surface(detailed_normal(layer, smooth_normal), base, vec3(0), emission, vec3(0), vec3(1, 0, 0),
                        vec3(0), vec4(0), vec4(roughness, 0, coat_roughness, 0), inputs[kOcclusion].x);
    if (model == kDiffuseTransmission) {
        s.translucent = saturate(inputs[kTransmittance]);
    } else if (model == kConductor || model == kCoatedConductor) {
        s.diffuse = vec3(0);
        s.fresnel = vec4(conductor_reflectance(layer, base), 1);
        s.finish.y = model == kCoatedConductor ? 1 : 0;
    } else if (model == kDielectric || model == kThinDielectric) {
        s.diffuse = vec3(0);
        s.fresnel = vec4(vec3(reflectance(ior)), 1);
        s.finish = model == kDielectric ? vec4(roughness, 0, 0, mean_of(inputs[kTransmittance])) : vec4(0, 0, 0, 1);
    } else if (model == kCoatedDiffuse) {
        s.diffuse = under_coat(base, coat_ior);
        s.fresnel = vec4(vec3(reflectance(coat_ior)), 1);
        s.finish.x = coat_roughness;
    } else if (model == kMetallicRoughness) {
        float metallic = saturate(inputs[kMetallic].x);
        float through = saturate(inputs[kTransmission].x);
        vec4 dielectric = vec4(saturate(inputs[kSpecularColor] * reflectance(ior)), 1) * saturate(inputs[kSpecular].x);
        s.diffuse = base * (1 - metallic) * (1 - through);
        s.fresnel = mix(dielectric, vec4(base, 1), metallic);
        s.sheen = saturate(inputs[kSheen]);
        s.finish.yw = vec2(saturate(inputs[kCoat].x), through * (1 - metallic) * mean_of(base));
    } else if (model == kProjectBrdf) {
        s.lobe_weights = words[layer + 1].xyz / dot(words[layer + 1].xyz, vec3(1));
        s.lobe_powers = words[layer + 2].xyz * (1 - roughness);
    } else if (model == kUnlit || model == kInterface) {
        s.diffuse = vec3(0);
        s.emission = model == kUnlit ? base : vec3(0);
    } else if (model == kUnresolved) {
        s.diffuse = vec3(0.5, 0.05, 0.7);
    }
    return s;
}

Surface blend(Surface a, Surface b, float t) {
    return Surface(mix(a.normal, b.normal, t), mix(a.diffuse, b.diffuse, t), mix(a.translucent, b.translucent, t),
                   mix(a.emission, b.emission, t), mix(a.sheen, b.sheen, t), mix(a.lobe_weights, b.lobe_weights, t),
                   mix(a.lobe_powers, b.lobe_powers, t), mix(a.fresnel, b.fresnel, t), mix(a.finish, b.finish, t),
                   mix(a.occlusion, b.occlusion, t));
}

Surface material_surface(vec3 smooth_normal) {
    Surface surface;
    float total = 0;
    for (int i = 0, layer = kFirstLayer; i < int(words[0].x); ++i) {
        int next = evaluate_layer(layer);
        float weight = saturate(inputs[kWeight].x) + 1e-6;
        total += weight;
        Surface own = layer_surface(layer, smooth_normal);
        surface = i == 0 ? own : blend(surface, own, weight / total);
        layer = next;
    }
    return surface;
}

// GGX with Smith's height-correlated masking, less Fresnel's term. A lamp's size widens the lobe (Karis 2013).
float microfacets(float roughness, float light_sine, float n_h, float n_v, float n_l) {
    float alpha = clamp(square(roughness) + light_sine / 2, 2e-3, 1.0);
    float a2 = square(alpha);
    return ggx(n_h, alpha) * 0.5 / (n_l * sqrt(square(n_v) * (1 - a2) + a2) + n_v * sqrt(square(n_l) * (1 - a2) + a2));
}

// The albedo of a GGX reflection: the fit of Karis, "Physically Based Shading on Mobile", 2014.
vec3 reflection_albedo(vec4 fresnel, float roughness, float n_v) {
    vec4 r = roughness * vec4(-1, -0.0275, -0.572, 0.022) + vec4(1, 0.0425, 1.04, -0.04);
    vec2 terms = vec2(-1.04, 1.04) * (min(r.x * r.x, exp2(-9.28 * n_v)) * r.x + r.y) + r.zw;
    return max(fresnel.rgb * terms.x + fresnel.a * terms.y, 0.0);
}

const vec4 kCoatFresnel = vec4(0.04, 0.04, 0.04, 1);

vec3 reflected_lamp(Surface s, Incident light, vec3 view, float n_v) {
    float cosine = dot(s.normal, light.direction);
    // Part of a wide lamp is still above the horizon when its centre is below.
    float n_l = abs(cosine) < light.sine ? square(cosine + light.sine) / (4 * light.sine) : cosine;
    if (n_l <= 0) return s.translucent * (-n_l / kPi);
    vec3 halfway = normalize_or(view + light.direction, s.normal);
    float n_h = saturate(dot(s.normal, halfway));
    float grazing = schlick(saturate(dot(view, halfway)));
    float lobes = 1 / kPi;
    if (s.lobe_powers != vec3(0)) {
        lobes = dot(s.lobe_weights * (s.lobe_powers + 2), pow(vec3(n_l * n_v), s.lobe_powers)) / (2 * kPi);
    }
    vec3 value = s.diffuse * lobes + s.sheen * (square(1 - square(n_h)) / kPi);
    if (s.fresnel.a > 0) {
        value += mix(s.fresnel.rgb, s.fresnel.aaa, grazing) * microfacets(s.finish.x, light.sine, n_h, n_v, n_l);
    }
    if (s.finish.y > 0) {
        value += s.finish.y * mix(kCoatFresnel.r, 1.0, grazing) * microfacets(s.finish.z, light.sine, n_h, n_v, n_l);
    }
    return value * n_l;
}

vec3 reflected_surroundings(Surface s, vec3 face, vec3 view, float n_v) {
    vec2 open = sky_visibility(point.position, face, s.normal);
    // Surfaces that hide the sky send most of the fill light. A little more comes from above, which shows form.
    vec3 bounced = fill.rgb * ((1 - 0.6 * open.y) * (1 + dot(s.normal, vec3(0.12, 0.25, 0.08))));
    vec3 albedo = s.diffuse * dot(s.lobe_weights, pow(vec3(n_v), s.lobe_powers)) + s.sheen * (0.4 * square(1 - n_v));
    vec3 sum = albedo * (sky_diffuse(s.normal) * open.x + bounced) +
               s.translucent * (sky_diffuse(-s.normal) * open.x + bounced);
    vec3 mirror = reflect(-view, s.normal);
    if (s.fresnel.a > 0) {
        vec3 peak = normalize(mix(mirror, s.normal, square(square(s.finish.x))));
        sum += reflection_albedo(s.fresnel, s.finish.x, n_v) * (sky_specular(peak, s.finish.x) * open.x + bounced);
    }
    if (s.finish.y > 0) {
        sum += s.finish.y * reflection_albedo(kCoatFresnel, s.finish.z, n_v) *
               (sky_specular(mirror, s.finish.z) * open.x + bounced);
    }
    return sum * s.occlusion;
}

void main() {
    vec3 view = parallel_view.xyz != vec3(0) ? parallel_view.xyz : normalize(-point.position);
    vec3 face = normalize_or(cross(normalize(dFdx(point.position)), normalize(dFdy(point.position))), view);
    float side = gl_FrontFacing ? 1 : -1;
    vec3 smooth_normal = normalize_or(point.normal, face * side);
    Surface s = material_surface(dot(smooth_normal, face) * side < 0 ? -smooth_normal : smooth_normal);
    s.normal = normalize_or(s.normal * side, face);
    float n_v = clamp(dot(s.normal, view), 0.02, 1.0);

    // What the dielectric boundaries reflect does not reach what is under them.
    float reflected = mean_of(reflection_albedo(vec4(min(s.fresnel.rgb, 0.08), s.fresnel.a), s.finish.x, n_v));
    float under = 1 - s.finish.y * mix(kCoatFresnel.r, 1.0, schlick(n_v));
    s.diffuse *= (1 - reflected) * under;
    s.fresnel *= under;

    vec3 sum = s.emission + reflected_surroundings(s, face, view, n_v);
    for (int i = 0; i < counts.x; ++i) {
        Incident light = incident(i, point.position, face);
        if (light.irradiance != vec3(0)) sum += light.irradiance * reflected_lamp(s, light, view, n_v);
    }
    float coverage = words[0].y == kAlphaBlend ? opacity() : 1;
    if (words[0].y == kAlphaMask && s.finish.w > 0) coverage = step(words[0].z, opacity());
    if (coverage < 1.0 / 255) discard;
    radiance = vec4(any(isnan(sum)) ? vec3(0) : sum, 1 - saturate(s.finish.w * (1 - reflected))) * coverage;
    instance = point.instance + 1;
}
