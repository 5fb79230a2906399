// Light under skin and wax: a random walk through a medium that scatters evenly. It follows path.glsl.

struct Medium {
    vec3 albedo;  // of one scattering
    vec3 extinction;  // for each unit of length
};

// The medium that shows this colour, and spreads light as far as Burley's profile of this radius (Chiang et al. 2016).
Medium medium_of(vec3 color, vec3 radius) {
    vec3 albedo = 1.0 - exp(color * (-5.09406 + color * (2.61188 - 4.31805 * color)));
    vec3 scale = 1.9 - color + 3.5 * square(color - 0.8);
    return Medium(albedo, 1.0 / (max(radius, TINY) * scale));
}

// Takes the path in at the vertex, and makes that the place where it comes out.
void walk_under_surface(inout Path path, inout PathVertex vertex, inout Sampler random) {
    // The few walks that are longer have gone deep, and stand for light that comes back near where it went in.
    const int MOST_STEPS = 256;
    vec3 color = vertex.bsdf.material.base_color;
    Medium medium = medium_of(color, vertex.bsdf.material.subsurface_radius);
    vec3 inwards = frame_around(-vertex.face_normal) * sample_cosine(next_pair(random));
    Ray ray = Ray(vertex.position - vertex.clearance * vertex.face_normal, inwards, 0.0);

    // One channel's free paths are followed, and the three are weighed against each other (Wilkie et al. 2014).
    float followed = medium.extinction[int(3.0 * next_number(random))];
    vec3 weight = vec3(1.0);
    vec3 density = vec3(1.0);
    vec3 position = vertex.position;
    vec3 normal = vertex.face_normal;
    float clearance = vertex.clearance;
    bool is_out = false;
    for (int step = 0; step < MOST_STEPS && !is_out; step++) {
        ray.reach = -log(1.0 - next_number(random)) / followed;
        Hit hit;
        is_out = trace(ray, false, hit);
        vec3 chance = exp(-medium.extinction * ray.reach) * (is_out ? vec3(1.0) : medium.extinction / followed);
        density *= chance;
        weight *= (is_out ? chance : chance * medium.albedo) / average(density);
        density /= average(density);
        if (is_out) {
            Face face = face_at(hit, ray.origin);
            position = face.position;
            normal = -face.normal;
            clearance = clearance_of(face);
        }
        ray = Ray(scaled_sum(ray.direction, ray.reach, ray.origin), sample_sphere(next_pair(random)), 0.0);
    }
    path.throughput *= is_out ? weight : weight * color;
    vertex = path_vertex(white_matte(position, normal, clearance));
}

// Sends the path under the surface by chance, with the share of the diffuse lobe that goes there.
void enter_subsurface(inout Path path, inout PathVertex vertex, inout Sampler random) {
    float subsurface = vertex.bsdf.material.subsurface;
    vec3 albedo = subsurface * reflection_albedo(vertex.bsdf).diffuse;
    float chance = min(average(albedo) / (average(bsdf_albedo(vertex.bsdf)) + TINY), 0.9);
    if (next_number(random) < chance) {
        // The walk gives the colour.
        path.throughput *= albedo / (chance * max(vertex.bsdf.material.base_color, 1e-4));
        walk_under_surface(path, vertex, random);
    } else {
        path.throughput /= 1.0 - chance;
        vertex.bsdf.diffuse_weight *= 1.0 - subsurface;
    }
}
