#ifndef MATH_GLSL
#define MATH_GLSL

const float PI = 3.14159265;
// Keeps a quotient finite, while its square is still a normal float.
const float TINY = 1e-18;
const float LARGEST_HALF = 65504.0;

float saturate(float x) { return clamp(x, 0.0, 1.0); }
vec3 saturate(vec3 x) { return clamp(x, 0.0, 1.0); }
float square(float x) { return x * x; }
vec3 square(vec3 x) { return x * x; }
float fifth_power(float x) { return square(square(x)) * x; }
float largest(vec3 v) { return max(v.x, max(v.y, v.z)); }
float smallest(vec3 v) { return min(v.x, min(v.y, v.z)); }
float average(vec3 v) { return (v.x + v.y + v.z) * (1.0 / 3.0); }
float luminance(vec3 rec709) { return dot(rec709, vec3(0.2126, 0.7152, 0.0722)); }

// One path in a billion meets a degenerate triangle, and a NaN would spread over the whole picture.
vec4 finite(vec4 value, float most) { return mix(clamp(value, -most, most), vec4(0.0), isnan(value)); }

vec2 turn_by(float radians) { return vec2(cos(radians), sin(radians)); }

// lavapipe fuses a multiply and an add only when told to, and its `normalize` divides each component. Code that runs
// for every pixel or light uses these instead.
float fused_dot(vec3 a, vec3 b) { return fma(a.x, b.x, fma(a.y, b.y, a.z * b.z)); }
vec3 unit(vec3 v) { return v * inversesqrt(max(fused_dot(v, v), TINY * TINY)); }
vec3 scaled_sum(vec3 v, float scale, vec3 added) { return fma(v, vec3(scale), added); }

// Turns v counter-clockwise by the angle whose cosine and sine are `turn`.
vec2 turned(vec2 v, vec2 turn) { return vec2(turn.x * v.x - turn.y * v.y, turn.y * v.x + turn.x * v.y); }

// A number in [0, 1) that differs as much as it can between neighbouring pixels (Jimenez 2014).
float pixel_noise(vec2 pixel) { return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715)))); }

// Bits that look unrelated to `seed` (Jarzynski and Olano 2020).
uint hash_bits(uint seed) {
    uint state = seed * 747796405u + 2891336453u;
    uint word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

// The same as a number in [0, 1).
float hashed(uint seed) { return uintBitsToFloat(0x3f800000u | hash_bits(seed) >> 9u) - 1.0; }

// Two axes across a unit vector, and then that vector (Duff et al. 2017).
mat3 frame_around(vec3 z) {
    float side = z.z < 0.0 ? -1.0 : 1.0;
    float a = -1.0 / (side + z.z);
    float b = z.x * z.y * a;
    return mat3(vec3(1.0 + side * z.x * z.x * a, side * b, -side * z.x), vec3(b, side + z.y * z.y * a, -z.y), z);
}

#endif
