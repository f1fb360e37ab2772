#version 450
layout(vertices = 4) out;
layout(location = 0) in vec4 colour[];
layout(location = 1) in vec4 normal[];
layout(location = 0) out vec4 mixed[];
void main() {
  int next = (gl_InvocationID + 1) % 4;
  gl_out[gl_InvocationID].gl_Position = gl_in[next].gl_Position;
  mixed[gl_InvocationID] = colour[next] * normal[next];
  for (int i = 0; i < 4; ++i) gl_TessLevelOuter[i] = 2.0;
  gl_TessLevelInner[0] = gl_TessLevelInner[1] = 2.0;
}
