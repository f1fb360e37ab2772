#version 460
layout(location=0) in vec4 p; layout(location=1) in vec4 n; layout(location=0) out vec4 o;
layout(binding=0) uniform U{mat4 m;};
void main(){ gl_Position=m*p; o=n;
#ifdef PS
gl_PointSize=1.0;
#endif
}
