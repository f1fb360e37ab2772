#pragma once

const float PI = 3.14159265;

// Cook-Torrance with the GGX distribution, times the cosine of the light's angle.
vec3 reflected(vec3 normal, vec3 to_eye, vec3 to_light, vec3 albedo, float roughness, float metalness) {
  vec3 halfway = normalize(to_eye + to_light);
  float n_l = max(dot(normal, to_light), 0.0);
  float n_v = max(dot(normal, to_eye), 1e-4);
  float n_h = max(dot(normal, halfway), 0.0);

  float a2 = pow(roughness, 4.0);
  float spread = n_h * n_h * (a2 - 1.0) + 1.0;
  float distribution = a2 / (PI * spread * spread);
  float visibility = 0.5 / (n_l * sqrt(n_v * n_v * (1.0 - a2) + a2) + n_v * sqrt(n_l * n_l * (1.0 - a2) + a2));
  vec3 f0 = mix(vec3(0.04), albedo, metalness);
  vec3 fresnel = f0 + (1.0 - f0) * pow(1.0 - max(dot(to_eye, halfway), 0.0), 5.0);

  return (albedo * (1.0 - metalness) / PI + distribution * visibility * fresnel) * n_l;
}
