// For passes that change a pixel's diffuse light after it was lit. It reads the planes of gbuffer_planes.glsl.
#include "brdf.glsl"

Surface surface_at(ivec2 pixel) {
    uvec4 words = texelFetch(core, pixel, 0);
    Surface surface = unpack_core(words, false);
    if ((words.w & HAS_COAT) != 0u) unpack_coat(texelFetch(coat, pixel, 0).xy, false, surface);
    if ((words.w & HAS_EXTRAS) != 0u) unpack_extras(texelFetch(extras, pixel, 0), surface.keys);
    return surface;
}

// Each lobe's albedo. Anisotropy changes it too little to matter here.
Reflection albedo_towards(Surface surface, vec3 towards_eye) {
    float facing = clamp(dot(surface.normal, towards_eye), 0.004, 1.0);
    vec3 v = vec3(sqrt(1.0 - facing * facing), 0.0, facing);
    return brdf_albedo(prepare_brdf(surface.keys, v, vec2(1.0, 0.0), Lobes(true, false, true, false, true)));
}
