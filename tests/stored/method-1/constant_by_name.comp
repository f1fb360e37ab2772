#version 450
// shadergauge: variants = { by_name = { constants = { GROUP = 256 } }, by_id = { constants = { 0 = 256 } } }
layout(local_size_x_id = 0) in;
layout(constant_id = 0) const uint GROUP = 64;
layout(binding = 0) buffer B { float v[]; };
shared float s[GROUP * 8];
void main() {
  uint t = gl_LocalInvocationID.x;
  for (uint i = 0; i < 8; ++i) s[t + i * GROUP] = v[t + i * GROUP];
  barrier();
  v[t] = s[(t * 7u) % (GROUP * 8)] + float(gl_WorkGroupSize.x);
}
