// Next-event estimation: the light that comes straight from the sources, by choosing a point on one and tracing a
// shadow ray to it. It follows sky.glsl.

// What one face lets straight through.
vec3 passing_share(ScenePoint point, vec3 direction, bool passes_solids) {
    Material material = point.surface.material;
    Interior interior = interior_at(point);
    vec3 passed = vec3(0.0);
    if (interior.transmission > 0.0) {
        Reflection albedo = albedo_towards(point.surface, -direction);
        passed = through_thin_wall(interior.transmission, albedo.diffuse, albedo.gloss);
    }
    if (interior.is_solid) {
        // Each of its two faces takes half.
        MaterialRecord record = materials[point.material_index];
        passed = passes_solids ? sqrt(passed * attenuation(record, record.thickness)) : vec3(0.0);
    }
    return mix(vec3(1.0), passed, material.opacity);
}

// 1 for two parallel faces, as a pane's are, and 0 for two that bend light on its way through.
float parallelism(vec3 one_normal, vec3 other_normal) {
    return smoothstep(0.998, 0.9998, abs(dot(one_normal, other_normal)));
}

// What solids do to a shadow ray, which can't bend. A path finds the light that they bend, if it can hit the source.
const uint SOLIDS_BLOCK = 0u;
const uint PANES_PASS = 1u;
const uint SOLIDS_PASS = 2u;

uint passage_for(Lamp lamp, bool finds_caustics) {
    return has_feature(CAUSTICS_FEATURE) && finds_caustics && lamp.has_caustics != 0u ? PANES_PASS : SOLIDS_PASS;
}

// The share of the light along a ray that arrives.
vec3 visibility(Ray ray, uint passage) {
    const int MOST_FACES = 256;
    bool passes_solids = passage != SOLIDS_BLOCK;
    bool may_pass = has_feature(HOLES_FEATURE) || (has_feature(SOLIDS_FEATURE) && passes_solids);
    vec3 share = vec3(1.0);
    vec3 entry_normal = vec3(0.0);  // of the solid that it is in
    for (int faces = 0; faces < MOST_FACES; faces++) {
        float whole_reach = ray.reach;
        Hit hit;
        if (!trace(ray, !may_pass, hit)) return share;
        if (!has_feature(HOLES_FEATURE | SOLIDS_FEATURE) || !may_pass) break;
        Face face = face_at(hit, ray.origin);
        ScenePoint point = point_on(face);
        share *= passing_share(point, ray.direction, passes_solids);
        if (has_feature(CAUSTICS_FEATURE) && passage == PANES_PASS && interior_at(point).is_solid) {
            bool is_exit = point.is_inner_side != 0u;
            if (is_exit && entry_normal != vec3(0.0)) share *= parallelism(entry_normal, point.surface.normal);
            entry_normal = is_exit ? vec3(0.0) : point.surface.normal;
        }
        if (largest(share) < 1e-4) break;
        ray.origin = face.position - clearance_of(face) * face.normal;
        ray.reach = whole_reach - ray.reach;
    }
    return vec3(0.0);
}

// One sample of the light of one kind of source.
struct DirectLight {
    vec3 unshadowed;  // as the surface reflects it
    vec3 direction;
    vec3 visibility;
};

// `bsdf_samples` is how many directions are drawn from the BSDF for each of these. Unless the caller
// `finds_caustics`, a lamp's light goes through solids unbent.
DirectLight sample_direct_light(PathVertex vertex, uint kind, float bsdf_samples, bool finds_caustics,
                                inout Sampler random) {
    vec2 u = next_pair(random);
    LightSample source = LightSample(vertex.frame[2], 0.0, vec3(0.0), 0.0, 0.0);
    bool casts_shadows = true;
    uint passage = SOLIDS_BLOCK;
    vec3 aim = source.direction;
    // From the vertex itself, rounding could put an emitter's own plane above the horizon.
    vec3 above = scaled_sum(vertex.face_normal, vertex.clearance, vertex.position);
    if (has_sources(LAMP_SOURCES) && kind == LAMP_SOURCES) {
        uint lamp;
        source = sample_lamps(vertex.position, vertex.frame[2], next_pair(random), lamp);
        aim = spread_over_lamp(source, lamps[lamp].light.radius, u).direction;
        source.size = max(source.size, vertex.least_lamp_size);
        casts_shadows = lamps[lamp].casts_shadows != 0u;
        passage = passage_for(lamps[lamp], finds_caustics);
    }
    if (has_sources(EMITTER_SOURCES) && kind == EMITTER_SOURCES) {
        source = sample_emitters(above, u);
        aim = source.direction;
    }
    if (has_sources(AREA_SOURCES) && kind == AREA_SOURCES) {
        uint chosen;
        source = sample_area_lights(above, next_number(random), u, chosen);
        aim = source.direction;
        casts_shadows = area_lights[chosen].casts_shadows != 0u;
    }
    if (has_sources(SKY_SOURCE) && kind == SKY_SOURCE) {
        source = sample_sky(u);
        source.light *= vertex.bsdf.material.ambient_exposure;
        aim = source.direction;
    }

    DirectLight light = DirectLight(vec3(0.0), source.direction, vec3(1.0));
    vec3 l = source.direction * vertex.frame;
    if (l.z <= 0.0 || largest(source.light) <= 0.0) return light;
    float weight = source.density > 0.0 ? mis_weight(source.density, bsdf_samples * bsdf_density(vertex.bsdf, l)) : 1.0;
    light.unshadowed = weight * source.light * evaluate_bsdf(vertex.bsdf, l, source.size);

    Ray ray = Ray(ray_origin(vertex, l), aim, source.distance);
    if (kind == EMITTER_SOURCES || kind == AREA_SOURCES) {
        vec3 to_source = scaled_sum(aim, source.distance, above) - ray.origin;
        ray = Ray(ray.origin, unit(to_source), 0.999 * length(to_source) - 4.0 * vertex.clearance);
    }
    if (casts_shadows && largest(light.unshadowed) > 0.0) light.visibility = visibility(ray, passage);
    return light;
}

// The kinds of source that are worth a sample. No shadow ray gets to the inner side of a solid's face.
uint sources_at(PathVertex vertex) { return vertex.bsdf.interior.is_viewer_inside ? 0u : SOURCES; }

// The first kind of source among some, which it takes out of them.
uint take_source_kind(inout uint kinds) {
    uint kind = kinds & -kinds;
    kinds ^= kind;
    return kind;
}
