#version 460
// The caustics of lamps, which a path from the camera would seldom or never find. Each thread follows a photon from a
// lamp through a solid, and adds its power to the cell that it lands in (after Jensen 1996).

#include "inputs/camera.glsl"
#include "parts/quick_path.glsl"
#include "parts/cache_store.glsl"
#include "parts/dispersion.glsl"

layout(local_size_x = 64) in;

// One lamp's light on the sphere around one solid.
struct Beam {
    vec3 center;
    float radius;
    uint lamp;
    uint instance;
    uint material;
    uint end;  // the photons before this one are its own or an earlier beam's
};

layout(binding = 1, std430) readonly buffer Beams { Beam beams[]; };

layout(push_constant) uniform Shot {
    uint beam_count;
    uint which_half;
};

const int MOST_PHOTON_FACES = 24;

uint beam_of(uint photon) {
    uint first = 0u;
    for (uint count = beam_count; count > 1u; count -= count / 2u) {
        if (beams[first + count / 2u - 1u].end <= photon) first += count / 2u;
    }
    return first;
}

// Towards the sphere. `power` is the whole beam's, as if it were all like this photon.
Ray emit(Beam beam, inout Sampler random, out vec3 power) {
    Light light = lamps[beam.lamp].light;
    vec2 u = next_pair(random);
    LightSample middle = lamp_sample(light, beam.center);
    LightSample on_disc = spread_over_lamp(middle, light.radius, next_pair(random));
    if (light.is_local == 0.0) {
        power = light.color * (PI * square(beam.radius));
        vec3 start = frame_around(on_disc.direction) * vec3(beam.radius * sample_disc(u), view.ground_radius);
        return Ray(beam.center + start, -on_disc.direction, ENDLESS);
    }
    vec3 origin = beam.center + on_disc.direction * (middle.distance / dot(on_disc.direction, middle.direction));
    vec3 ahead = beam.center - origin;
    // One less the cosine of the cone's half-angle.
    float sine_squared = square(beam.radius) / dot(ahead, ahead);
    float opening = sine_squared < 1.0 ? sine_squared / (1.0 + sqrt(1.0 - sine_squared)) : 2.0;
    vec3 direction = frame_around(unit(ahead)) * sample_sphere(vec2(0.5 * opening * u.x, u.y));
    float reach = max(middle.distance, beam.radius);
    power = lamp_sample(light, light.position + reach * direction).light * (square(reach) * 2.0 * PI * opening);
    return Ray(origin, direction, ENDLESS);
}

// A reader takes the nearest level and slab, and the axis that it faces most. So each cell that it might take gets the
// photon, and none is left part empty.
void land(vec3 position, vec3 normal, vec3 power) {
    vec3 facing = mat3(tree_from_view) * normal;
    int finer = int(floor(photon_level(position)));
    for (int cell = 0; cell < 12; cell++) {
        int axis = cell >> 2;
        int level = finer + (cell & 1);
        if (abs(facing[axis]) < 0.45) continue;
        vec3 place = photon_place(position, level);
        int slab = int(floor(place[axis] / SLAB_CELLS)) + (cell >> 1 & 1);
        float area = square(photon_cell_size(level)) / abs(facing[axis]);
        store(photon_address(PhotonGrid(level, axis, slab, which_half), place, facing), power / area);
    }
}

void main() {
    uint photon = uint(after_first_reads(ivec2(gl_GlobalInvocationID.xy)).x);
    uint number = beam_of(photon);
    Beam beam = beams[number];
    uint first = number > 0u ? beams[number - 1u].end : 0u;
    Sampler random = pixel_sampler(ivec2(0), photon - first, beam.end - first, 2u * number + which_half);
    vec3 power;
    Path path = path_along(emit(beam, random, power), 0.0);
    Spectrum spectrum = first_color(random);
    spectrum.channel = uint(3.0 * spectrum.place);
    spectrum.place = fract(3.0 * spectrum.place);

    vec3 position;
    vec3 normal;
    for (int count = 0; count < MOST_PHOTON_FACES; count++) {
        Face face;
        vec3 fill;
        bool has_hit = advance(path, face, fill);
        path.throughput *= through_medium(path);
        if (!has_hit) {
            float distance = distance_to_ground(path.ray.origin, path.ray.direction);
            if (distance == ENDLESS) return;
            position = scaled_sum(path.ray.direction, distance, path.ray.origin);
            normal = view.ground.xyz;
            break;
        }
        PathVertex vertex = path_vertex(meeting_with(face, path.ray.direction));
        position = face.position;
        normal = face.normal;
        if (largest(through_albedo(vertex.bsdf)) == 0.0) break;

        // Paths from the camera find what the outer face reflects.
        vertex.bsdf = only_parts(vertex.bsdf, THROUGH_PART);
        disperse(vertex, spectrum);
        bool was_bent = path.bent > 0.0;
        if (!scatter(path, vertex, random) || count + 1 == MOST_PHOTON_FACES) return;
        // Spheres overlap, so a photon counts only for the beam of the first solid that bends it.
        bool is_own = face.placement == instances[beam.instance].placement && face.part.material == beam.material;
        if (!was_bent && path.bent > 0.0 && !is_own) return;
    }
    if (spectrum.is_parted) power *= 3.0 * vec3(own_channel(spectrum));
    if (path.bent > 0.0) land(position, normal, power * path.throughput * (path.bent / float(beam.end - first)));
}
