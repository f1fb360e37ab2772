#version 460
layout(local_size_x=32) in;
layout(binding=0) buffer B{float d[];};
void main(){ d[gl_GlobalInvocationID.x]*=2; }
