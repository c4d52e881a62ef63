layout(location = 0) uniform float blend_cutoff;

void main() {
    evaluate_layer(kFirstLayer);
    if (opacity() < (words[0].y == kAlphaMask ? words[0].z : blend_cutoff)) discard;
}
