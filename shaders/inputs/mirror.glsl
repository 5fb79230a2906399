// What lighting noted of the lobe that reflects the scene, for the passes that work on quads of 2 x 2 pixels. It takes
// bindings 5 and 6, and follows gbuffer.glsl.

layout(binding = 5) uniform texture2D mirror_lobe;  // its albedo and alpha; zero where it is not worth a ray
layout(binding = 6) uniform texture2D mirror_light;  // what it shows of the surroundings, and its other alpha

// A quad whose lobes are all wider than this shares one ray. They blur more than the sharing does.
const float SHARING_ALPHA = 0.06;

ivec2 quad_pixel(ivec2 quad, int corner) { return 2 * quad + ivec2(corner & 1, corner >> 1); }

float mirror_alpha(ivec2 pixel) {
    return all(lessThan(vec2(pixel), view.size)) ? texelFetch(mirror_lobe, pixel, 0).a : 0.0;
}

vec4 quad_alphas(ivec2 quad) {
    return vec4(mirror_alpha(quad_pixel(quad, 0)), mirror_alpha(quad_pixel(quad, 1)),
                mirror_alpha(quad_pixel(quad, 2)), mirror_alpha(quad_pixel(quad, 3)));
}

bool shares_a_ray(vec4 alphas) { return all(equal(step(SHARING_ALPHA, alphas), sign(alphas))); }

// A ray as one texel, since pooling costs what its fetches do. Zero means that none was sent.
struct Ray {
    vec4 light;  // premultiplied by how sure the ray is of it
    vec3 normal;  // of the surface that it left
};

uvec4 pack_ray(Ray ray) {
    return uvec4(packHalf2x16(ray.light.rg), packHalf2x16(ray.light.ba), packHalf2x16(ray.normal.xy),
                 packHalf2x16(vec2(ray.normal.z, 1.0)));
}

Ray unpack_ray(uvec4 words) {
    return Ray(vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y)),
               vec3(unpackHalf2x16(words.z), unpackHalf2x16(words.w).x));
}
