#version 450
// Four bones a vertex.

layout(set = 2, binding = 0) readonly buffer Skeleton {
  mat4 bones[];
};
layout(push_constant) uniform Camera {
  mat4 view_projection;
};

layout(location = 0) in vec3 rest_position;
layout(location = 1) in vec3 rest_normal;
layout(location = 2) in vec2 rest_uv;
layout(location = 3) in uvec4 joints;
layout(location = 4) in vec4 weights;

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;

void main() {
  mat4 skin = weights.x * bones[joints.x] + weights.y * bones[joints.y];
  skin += weights.z * bones[joints.z] + weights.w * bones[joints.w];

  position = (skin * vec4(rest_position, 1.0)).xyz;
  normal = mat3(skin) * rest_normal;
  uv = rest_uv;
  gl_Position = view_projection * vec4(position, 1.0);
}
