#version 460
// Measures the light that lib/bounce_cells.glsl keeps. Each thread goes to some place that the camera might orbit to,
// looks at a surface from there, and follows one path from that.

#include "inputs/camera.glsl"
#include "lib/bounce_cells.glsl"
#include "parts/quick_path.glsl"
#include "inputs/cache.glsl"
#include "inputs/sites.glsl"
#include "parts/cached_path.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 1, std430) buffer Bounces { BounceCell bounces[]; };

layout(push_constant) uniform Orbit {
    BounceGrid grid;
    float target_distance;
    uint stream;
};

// A turn about the camera's target. Most are small, as the camera is still near when it is judged against the picture.
mat3 some_orbit(vec2 u) {
    vec2 spread = 2.0 * u - 1.0;
    vec2 around = turn_by(2.4 * spread.x * spread.x * spread.x);
    vec2 over = turn_by(0.9 * spread.y * spread.y * spread.y);
    mat3 upright = frame_around(view.ground.xyz);
    mat3 about_up = mat3(around.x, around.y, 0.0, -around.y, around.x, 0.0, 0.0, 0.0, 1.0);
    mat3 about_right = mat3(1.0, 0.0, 0.0, 0.0, over.x, over.y, 0.0, -over.y, over.x);
    return upright * about_up * transpose(upright) * about_right;
}

// The eye stops short of anything in its way, so that a room's cells never get the light outside its walls.
bool look_around(inout Sampler random, out Face face, out vec3 via, out vec3 direction) {
    const float WIDER = 1.2;  // than the picture
    mat3 orbit = some_orbit(next_pair(random));
    Ray sight = camera_ray(view.size * (0.5 + WIDER * (next_pair(random) - 0.5)));
    vec3 target = vec3(0.0, 0.0, -target_distance);
    vec3 way = target + orbit * (sight.origin - target) - sight.origin;
    direction = orbit * sight.direction;

    Ray ray = Ray(sight.origin, unit(way), length(way));
    const float SHARE_THROUGH_MIRRORS = 0.7;
    bool looks_through_mirrors = next_number(random) < SHARE_THROUGH_MIRRORS;
    [[dont_unroll]] for (int leg = 0; leg < 3; leg++) {
        Hit hit;
        bool has_hit = trace(ray, false, hit);
        if (leg == 0) {
            ray = Ray(scaled_sum(ray.direction, 0.95 * ray.reach, ray.origin), direction, ENDLESS);
            continue;
        }
        if (!has_hit) return leg > 1;
        face = face_at(hit, ray.origin);
        direction = ray.direction;
        if (leg == 1) via = face.position;
        // What a mirror shows needs its light too.
        MaterialSites sites = material_sites[face.part.material];
        bool is_mirror = (sites.sharp & sites.apart & (GLOSS_PART | COAT_PART)) != 0u;
        if (!is_mirror || !looks_through_mirrors) break;
        ray = Ray(face.position + clearance_of(face) * face.normal, reflect(direction, face.normal), ENDLESS);
    }
    return true;
}

// `value` is in steps, and `u` rounds it up or down by chance.
void store(BounceAddress address, vec4 value, float u) {
    const float MOST_STEPS = 4e6;
    uvec4 steps = uvec4(max(finite(value, MOST_STEPS), 0.0) + u);
    for (uint probes = 0u; probes < BOUNCE_PROBES; probes++) {
        uint slot = (address.first_slot + probes) % BOUNCE_SLOTS;
        uint key = atomicCompSwap(bounces[slot].key, 0u, address.key);
        if (key != 0u && key != address.key) continue;
        atomicAdd(bounces[slot].count, 1u);
        [[unroll]] for (int channel = 0; channel < 4; channel++) atomicAdd(bounces[slot].sums[channel], steps[channel]);
        return;
    }
}

void main() {
    Sampler random = pixel_sampler(after_first_reads(ivec2(gl_GlobalInvocationID.xy)), 0u, 1u, stream);
    Face face;
    vec3 via;
    vec3 direction;
    if (!look_around(random, face, via, direction)) return;
    vec3 normal = scene_point(face).surface.normal;
    Meeting meeting = white_matte(face.position, normal, clearance_of(face));
    meeting.point.face_normal = face.normal;
    PathVertex vertex = path_vertex(meeting);

    // The raster method has its own direct light, and its own fill light.
    Path path = path_along(Ray(face.position, direction, 0.0), 0.0);
    Reflected light = reflected_light(path, vertex, Start(0u, 1u, true, false, false), vec2(0.0), random);
    float sky = has_feature(SKY_FEATURE) ? light.sky_share : 1.0;

    mat3 world_from_view = mat3(view.world_from_view);
    vec4 value = BOUNCE_STEPS * vec4(light.indirect / sources.typical_radiance, sky);
    // Each path counts in several cells around, which smooths them.
    const uint COPIES = 8u;
    const vec4 SPREAD = vec4(2.5, 2.5, 1.0, 1.0);
    for (uint copy = 0u; copy < COPIES; copy++) {
        Sampler own = one_of(random, copy, COPIES, 1u);
        vec4 noise = SPREAD * (vec4(next_pair(own), next_pair(own)) - 0.5);
        BounceAddress address = bounce_address(grid, world_from_view * face.position, world_from_view * via,
                                               world_from_view * normal, noise);
        store(address, value, next_number(own));
    }
}
