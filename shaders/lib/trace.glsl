// Follows a ray over the depth buffer. In the picture, a ray's depth changes in step with its place (McGuire and
// Mara 2014), so it is marched there, in strides that grow, and a crossing is then narrowed down.
#include "view.glsl"

// x and y in pixels, and depth.
vec3 picture_point(View view, vec4 clip) { return vec3((0.5 * clip.xy / clip.w + 0.5) * view.size, clip.z / clip.w); }

// The whole of a ray that the picture can show, from its start to where it leaves or vanishes.
void ray_in_picture(View view, vec3 origin, vec3 direction, out vec3 start, out vec3 span) {
    float reach = view.perspective > 0.0
        ? 1e3 * -origin.z : 4.0 * view.far + dot(view.size, abs(view.plane_from_pixel_scale));
    if (view.perspective > 0.0 && direction.z > 0.0) reach = min(reach, 0.95 * -origin.z / direction.z);
    start = picture_point(view, view.clip_from_view * vec4(origin, 1.0));
    span = picture_point(view, view.clip_from_view * vec4(origin + reach * direction, 1.0)) - start;
    vec2 room = mix(start.xy - 0.5, view.size - 0.5 - start.xy, greaterThan(span.xy, vec2(0.0)))
        / max(abs(span.xy), TINY);
    span *= saturate(min(room.x, room.y));
}

float depth_under(View view, texture2D depth, vec2 pixel) {
    return texelFetch(depth, ivec2(clamp(pixel, vec2(0.5), view.size - 0.5)), 0).r;
}

// For a ray whose image must be sharp: one that passes only a little behind a surface most likely met it.
const float THIN = 0.3;

// Returns whether the ray meets a surface. `hit` is that pixel and its depth, or else the ray's end.
// Nothing says how thick a surface is, so it is taken to be `thickness` times as thick as it is far from the origin.
bool trace(View view, texture2D depth, vec3 origin, vec3 direction, float noise, float thickness, out vec3 hit) {
    const int STRIDES = 28, HALVINGS = 6;
    vec3 start, span;
    ray_in_picture(view, origin, direction, start, span);
    float in_front = 0.0, strode = 0.0, crossing = 0.0, pixel_step = 1.0 / max(length(span.xy), 1.0);
    bool was_behind = false;
    for (int stride = 1; stride <= STRIDES; stride++) {
        float next = stride == STRIDES ? 1.0 : square((float(stride) - noise) / float(STRIDES));
        // A stride stops short where the ray gets as deep as the last surface seen, or it might step over its edge.
        float along = crossing > in_front ? clamp(crossing + 0.5 * pixel_step, strode, next) : next;
        strode = next;
        hit = start + along * span;
        float surface = depth_under(view, depth, hit.xy);
        crossing = (surface - start.z) / min(span.z, -TINY);
        bool is_behind = max(hit.z, 0.0) < surface;
        if (is_behind && !was_behind) {
            float behind = along;
            for (int halving = 0; halving < HALVINGS; halving++) {
                float middle = 0.5 * (in_front + behind);
                vec3 point = start + middle * span;
                if (max(point.z, 0.0) < depth_under(view, depth, point.xy)) behind = middle; else in_front = middle;
            }
            hit = start + behind * span;
            vec3 on_ray = view_position(view, hit.xy, max(hit.z, TINY));
            hit.z = depth_under(view, depth, hit.xy);
            float distance = view_distance(view, hit.z);
            float leeway = thickness * length(view_point(view, hit.xy, distance) - origin)
                + 2.0 * view_pixel_size(view, distance);
            if (-on_ray.z - distance < leeway) return true;
        }
        was_behind = is_behind;
        in_front = along;
    }
    hit = start + span;
    return false;
}

// Whether a ray is coming down on a floor. A floor is likely to go on past the picture's edge as it is there.
bool descends_to_floor(View view, vec3 direction, vec3 normal) {
    return dot(normal, view.ground.xyz) > 0.98 && dot(direction, view.ground.xyz) < -0.1;
}
