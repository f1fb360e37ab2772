#version 450
// A horizontal blur that keeps edges: a tap far from the row's mean counts for less.

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) uniform readonly image2D source;
layout(binding = 1, rgba16f) uniform writeonly image2D target;

const int TAPS = 12;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);

  vec4 taps[TAPS];
  vec4 mean = vec4(0.0);
  for (int i = 0; i < TAPS; ++i) {
    taps[i] = imageLoad(source, pixel + ivec2(i - TAPS / 2, 0));
    mean += taps[i] / TAPS;
  }

  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int i = 0; i < TAPS; ++i) {
    float weight = exp(-8.0 * distance(taps[i], mean));
    sum += weight * taps[i];
    total += weight;
  }
  imageStore(target, pixel, sum / total);
}
