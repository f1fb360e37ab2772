#version 460
layout(location = 0) in vec4 position;
layout(binding = 0) uniform Camera { mat4 view; };
void main() { gl_Position = view * position; }
