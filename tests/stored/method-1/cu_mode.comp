#version 460
layout(local_size_x=256) in;
layout(binding=0) buffer B{float d[];};
shared float s[6144];
void main(){ uint i=gl_LocalInvocationIndex; s[uint(d[i])%6144u]=d[i+1]; barrier(); d[gl_GlobalInvocationID.x]=s[uint(d[i+7])%6144u]; }
