#version 460
// What a moving frame's mirrors show, which is mostly out of the picture. It takes the place of reflection_trace.comp
// for them once a still picture has built the trees. What a ray meets is lit much as the raster method would light it.

#include "inputs/gbuffer.glsl"
#include "inputs/kept_light.glsl"
#include "inputs/specular_lobe.glsl"
#include "parts/path.glsl"
#include "parts/interleaved_rows.glsl"
#include "parts/lobe_ray.glsl"
#include "parts/open_environment.glsl"

layout(binding = 8) writeonly uniform uimage2D lobe_rays;

layout(push_constant) uniform Strip { ivec2 first_pixel; };

// Passes holes and glass unbent. Returns false if the ray meets nothing else.
bool first_opaque_surface(Ray ray, out Meeting meeting) {
    const int MOST_FACES = 8;
    for (int faces = 0; faces < MOST_FACES; faces++) {
        Hit hit;
        if (!trace(ray, false, hit)) break;
        Face face = face_at(hit, ray.origin);
        meeting = meeting_with(face, ray.direction);
        float blocked = meeting.point.surface.material.opacity * (1.0 - interior_at(meeting.point).transmission);
        if (!has_feature(HOLES_FEATURE | SOLIDS_FEATURE) || blocked >= 0.5) return true;
        ray = Ray(face.position - meeting.clearance * face.normal, ray.direction, ENDLESS);
    }
    return false;
}

// The lamps include the raster method's stand-ins. Their shadows are hard, and so free of noise.
vec3 lamps_light(PathVertex vertex, ivec2 pixel) {
    const uint MOST_SUMMED = 32u;
    const uint MOST_SHADOWED = 4u;
    uint stride = max((sources.lamp_count + MOST_SUMMED - 1u) / MOST_SUMMED, 1u);
    uint first = uint(sample_noise(view, vec2(pixel)) * float(stride));
    uint shadow_rays = 0u;
    vec3 sum = vec3(0.0);
    for (uint index = first; index < sources.lamp_count; index += stride) {
        LightSample lamp = lamp_sample(lamps[index].light, vertex.position);
        vec3 l = lamp.direction * vertex.frame;
        if (l.z <= 0.0 || largest(lamp.light) <= 0.0) continue;
        vec3 light = lamp.light * evaluate_bsdf(vertex.bsdf, l, lamp.size);
        if (lamps[index].casts_shadows != 0u && shadow_rays++ < MOST_SHADOWED) {
            // It stops short of the emitter that a lamp may stand in for.
            float reach = lamp.distance - 1.1 * lamps[index].light.radius;
            light *= visibility(Ray(ray_origin(vertex, l), lamp.direction, reach), SOLIDS_PASS);
        }
        sum += light;
    }
    return float(stride) * sum;
}

vec3 leaving_light(PathVertex vertex, vec3 mirror_position, ivec2 pixel) {
    vec4 bounced = kept_light_at(vertex.position, mirror_position, vertex.frame[2], pixel);
    vec3 albedo = bsdf_albedo(vertex.bsdf);
    // Walls don't shut out ambient light.
    vec3 light = mix(albedo * environment.ambient, unshadowed_environment(vertex), saturate(bounced.a));
    light += albedo * bounced.rgb + emitted_radiance(vertex.bsdf.material);
    return has_sources(LAMP_SOURCES) ? light + lamps_light(vertex, pixel) : light;
}

void main() {
    ivec2 pixel = first_pixel + after_first_reads(interleaved_invocation());
    float first_alpha = lobe_alpha(pixel);
    if (first_alpha == 0.0 || first_alpha > MIRROR_ALPHA) return;
    vec2 alpha = vec2(first_alpha, other_lobe_alpha(pixel));
    // The narrowest lobes have no neighbours to pool with, so their spread would show as stipple.
    const float LEAST_SPREAD = 0.004;
    Departure ray = depart(pixel, pixel, max(alpha - LEAST_SPREAD, 1e-6));
    Meeting meeting;
    vec3 light = environment.ambient + environment_radiance(ray.direction, sqrt(alpha.x));
    if (first_opaque_surface(Ray(ray.origin, unit(ray.direction), ENDLESS), meeting)) {
        light = without_glints(leaving_light(path_vertex(meeting), ray.origin, pixel), alpha);
    }
    vec4 met = vec4(finite(vec4(light, 0.0), view.largest_radiance).rgb, 1.0);
    imageStore(lobe_rays, pixel, pack_ray(LobeRay(met, ray.normal)));
}
