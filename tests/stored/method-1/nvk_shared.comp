#version 450
layout(local_size_x = 32) in;
layout(binding = 0) buffer B { uint v[]; };
shared uint s[12288];
void main() { uint t = gl_LocalInvocationID.x; s[v[t]] = t; barrier(); v[t] = s[v[t + 64]]; }
