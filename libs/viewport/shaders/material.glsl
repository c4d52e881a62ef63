// Walks the words that src/materials.cpp makes of a material.

in Varying {
    vec3 position;
    vec3 normal;
    vec4 tangent;
    vec4 uv;
    vec4 color;
    flat uint instance;
} point;

layout(std140, binding = 1) uniform Material { vec4 words[1024]; };
layout(binding = 0) uniform sampler2D images[12];

const int kWeight = 0, kBaseColor = 1, kTransmittance = 2, kMetallic = 3, kRoughness = 4, kOpacity = 5, kEmission = 6,
          kNormal = 7, kOcclusion = 8, kEta = 9, kK = 10, kCoat = 11, kCoatRoughness = 12, kSpecular = 13,
          kSpecularColor = 14, kTransmission = 15, kSheen = 16, kHeight = 17, kInputs = 18;
const int kConstant = 0, kImage = 1, kMultiply = 2, kMix = 3, kCheckerboard = 4, kPower = 5, kStore = 6;
const int kAlphaMask = 1, kAlphaBlend = 2;
const int kFirstLayer = 1;

// Both arrays are indexed only by unrolled loops, which keeps them in registers.
vec3 inputs[kInputs];
vec3 stack[8];

void push(vec3 value) {
    for (int i = 7; i > 0; --i) stack[i] = stack[i - 1];
    stack[0] = value;
}

vec3 pop() {
    vec3 top = stack[0];
    for (int i = 0; i < 7; ++i) stack[i] = stack[i + 1];
    return top;
}

// Indexing the samplers by a variable crashes Mesa 22's llvmpipe.
vec4 read_image(int unit, vec2 uv) {
    switch (unit) {
        case 0: return texture(images[0], uv);
        case 1: return texture(images[1], uv);
        case 2: return texture(images[2], uv);
        case 3: return texture(images[3], uv);
        case 4: return texture(images[4], uv);
        case 5: return texture(images[5], uv);
        case 6: return texture(images[6], uv);
        case 7: return texture(images[7], uv);
        case 8: return texture(images[8], uv);
        case 9: return texture(images[9], uv);
        case 10: return texture(images[10], uv);
    }
    return texture(images[11], uv);
}

vec3 take_channel(vec4 texel, int channel) {
    if (channel == 0) return texel.rgb;
    return vec3(channel == 5 ? mean_of(texel.rgb) : dot(texel, vec4(equal(ivec4(channel), ivec4(1, 2, 3, 4)))));
}

void run_step(int at, vec4 uv_right, vec4 uv_up) {
    ivec4 step = ivec4(words[at]);
    vec4 scale = words[at + 1];
    vec4 u_row = words[at + 3];
    vec4 v_row = words[at + 4];
    vec4 sets = point.uv + (v_row.w == 1 ? uv_right : vec4(0)) + (v_row.w == 2 ? uv_up : vec4(0));
    vec3 coords = vec3(u_row.w == 0 ? sets.xy : sets.zw, 1);
    vec2 uv = vec2(dot(u_row.xyz, coords), dot(v_row.xyz, coords));

    if (step.x <= kImage) {
        vec3 value = scale.rgb;
        if (step.x == kImage) {
            value = decode(take_channel(read_image(step.y, uv), step.z), step.w, scale.w) * value + words[at + 2].rgb;
        }
        push(value);
    } else if (step.x == kStore) {
        vec3 value = (step.z != 0 ? stack[0].xxx : stack[0]) * scale.rgb + words[at + 2].rgb;
        for (int i = 0; i < kInputs; ++i) inputs[i] *= i == step.y ? value : vec3(1);
    } else if (step.x == kPower) {
        stack[0] = pow(max(stack[0], 1e-30), vec3(scale.w));
    } else {
        vec3 last = pop();
        if (step.x == kMultiply) stack[0] *= last;
        if (step.x == kCheckerboard && mod(floor(uv.x) + floor(uv.y), 2.0) != 0) stack[0] = last;
        if (step.x == kMix) {
            vec3 second = pop();
            stack[0] = mix(stack[0], second, last);
        }
    }
}

// Fills `inputs` for the layer that starts at `layer`, and returns where the next one starts.
int evaluate_layer(int layer) {
    vec4 uv_right = dFdx(point.uv);
    vec4 uv_up = dFdy(point.uv);
    for (int i = 0; i < kInputs; ++i) inputs[i] = words[layer + 3 + i].rgb;
    int end = int(words[layer].w);
    for (int at = layer + 3 + kInputs; at < end; at += 5) run_step(at, uv_right, uv_up);
    return end;
}

float opacity() { return saturate(inputs[kOpacity].x * point.color.a); }
