// What lighting noted of the lobe that reflects the scene, for the passes that work on quads of 2 x 2 pixels. It takes
// bindings 5 and 6, and follows gbuffer.glsl.

layout(binding = 5) uniform texture2D lobe_albedo;  // its albedo and alpha; zero where it is not worth a ray
layout(binding = 6) uniform texture2D lobe_environment;  // what it shows of the environment, and its other alpha

// A quad whose lobes are all wider than this shares one ray. They blur more than the sharing does.
const float SHARING_ALPHA = 0.06;

// Lobes up to this wide are left to mirror_rays.comp, in a frame that has that pass.
const float MIRROR_ALPHA = 0.03;

ivec2 quad_pixel(ivec2 quad, int corner) { return 2 * quad + ivec2(corner & 1, corner >> 1); }

float lobe_alpha(ivec2 pixel) {
    return all(lessThan(vec2(pixel), view.size)) ? texelFetch(lobe_albedo, pixel, 0).a : 0.0;
}

vec4 quad_alphas(ivec2 quad) {
    return vec4(lobe_alpha(quad_pixel(quad, 0)), lobe_alpha(quad_pixel(quad, 1)),
                lobe_alpha(quad_pixel(quad, 2)), lobe_alpha(quad_pixel(quad, 3)));
}

bool shares_a_ray(vec4 alphas) { return all(equal(step(SHARING_ALPHA, alphas), sign(alphas))); }

// A ray as one texel, since pooling costs what its fetches do. Zero means that none was sent.
struct LobeRay {
    vec4 light;  // premultiplied by how sure the ray is of it
    vec3 normal;  // of the surface that it left
};

// x, y and z each hold a float of the light, whose last 12 bits give way to a part of the normal. w is never 0.
uvec4 pack_ray(LobeRay ray) {
    uvec3 light = (floatBitsToUint(ray.light.rgb) + 2048u) & ~4095u;
    uvec3 normal = floatBitsToUint(2047.0 * ray.normal + (2047.0 + 8388608.0)) & 4095u;
    return uvec4(light | normal, floatBitsToUint(ray.light.a + 1.0));
}

LobeRay unpack_ray(uvec4 words) {
    vec4 light = vec4(uintBitsToFloat(words.xyz & ~4095u), uintBitsToFloat(words.w) - 1.0);
    return LobeRay(light, vec3(ivec3(words.xyz & 4095u) - 2047) * (1.0 / 2047.0));
}
