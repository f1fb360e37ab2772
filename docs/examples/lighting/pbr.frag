#version 450
// Forward lighting. shadergauge.toml gives it two variants.

#include "brdf.glsl"

#ifndef LIGHTS
#define LIGHTS 1
#endif

struct Light {
  mat4 to_shadow_map;
  vec4 position;
  vec4 colour;
};

layout(set = 0, binding = 0) uniform Frame {
  vec4 eye;
  Light lights[LIGHTS];
};
layout(set = 0, binding = 1) uniform sampler2DArrayShadow shadow_maps;
layout(set = 1, binding = 0) uniform sampler2D albedo_map;
layout(set = 1, binding = 1) uniform sampler2D surface_map;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 colour;

float lit_share(int light) {
#ifdef SHADOWS
  vec4 clip = lights[light].to_shadow_map * vec4(position, 1.0);
  vec3 at = clip.xyz / clip.w;
  return dot(textureGather(shadow_maps, vec3(at.xy, light), at.z), vec4(0.25));
#else
  return 1.0;
#endif
}

void main() {
  vec4 albedo = texture(albedo_map, uv);
  vec2 surface = texture(surface_map, uv).rg;
  vec3 to_eye = normalize(eye.xyz - position);

  vec3 radiance = vec3(0.0);
  for (int i = 0; i < LIGHTS; ++i) {
    vec3 to_light = lights[i].position.xyz - position;
    vec3 arriving = lights[i].colour.rgb * lit_share(i) / dot(to_light, to_light);
    radiance += arriving * reflected(normalize(normal), to_eye, normalize(to_light), albedo.rgb, surface.x, surface.y);
  }
  colour = vec4(radiance, albedo.a);
}
