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

float depth_under(View view, texture2D depth, vec2 place) { return texelFetch(depth, view_pixel(view, place), 0).r; }

// For a ray whose image must be sharp: one that passes only a little behind a surface most likely met it.
const float THIN = 0.3;

const int STRIDES = 28;
const int HALVINGS = 6;

// How far a march has got. Places along it run from 0 at `start` to 1 at `start + span`.
struct March {
    vec3 start;
    vec3 span;
    int strides;
    float before;  // where the last stride began
    float reached;  // and where it ended
    float crossing;  // where the ray gets as deep as the last surface seen
    bool is_behind;
};

// Strides on until the ray has gone from in front of a surface to behind it. Returns false at the ray's end.
bool pass_behind(View view, texture2D depth, float noise, inout March march) {
    float half_pixel = 0.5 / max(length(march.span.xy), 1.0);
    float along_per_depth = 1.0 / min(march.span.z, -TINY);
    bool has_passed = false;
    while (march.strides < STRIDES && !has_passed) {
        float strode = square(max(float(march.strides) - noise, 0.0) / float(STRIDES));
        march.strides++;
        float next = march.strides == STRIDES ? 1.0 : square((float(march.strides) - noise) / float(STRIDES));
        march.before = march.reached;
        // A stride stops short at the crossing, or it might step over that surface's edge.
        march.reached = march.crossing > march.before ? clamp(march.crossing + half_pixel, strode, next) : next;
        vec3 point = scaled_sum(march.span, march.reached, march.start);
        float surface = depth_under(view, depth, point.xy);
        march.crossing = (surface - march.start.z) * along_per_depth;
        bool is_behind = max(point.z, 0.0) < surface;
        has_passed = is_behind && !march.is_behind;
        march.is_behind = is_behind;
    }
    return has_passed;
}

// The first point of the last stride that is behind a surface.
vec3 narrow_down(View view, texture2D depth, March march) {
    float in_front = march.before;
    float behind = march.reached;
    for (int halving = 0; halving < HALVINGS; halving++) {
        float middle = 0.5 * (in_front + behind);
        vec3 point = scaled_sum(march.span, middle, march.start);
        bool is_behind = max(point.z, 0.0) < depth_under(view, depth, point.xy);
        behind = is_behind ? middle : behind;
        in_front = is_behind ? in_front : middle;
    }
    return scaled_sum(march.span, behind, march.start);
}

// Returns whether the ray meets a surface. `hit` is that pixel and its depth, or else the ray's end.
// Nothing says how thick a surface is, so it is taken to be `thickness` times as thick as it is far from the origin.
bool trace(View view, texture2D depth, vec3 origin, vec3 direction, float noise, float thickness, out vec3 hit) {
    March march = March(vec3(0.0), vec3(0.0), 0, 0.0, 0.0, 0.0, false);
    ray_in_picture(view, origin, direction, march.start, march.span);
    // Narrowing down is outside the loop of strides, so that the rays of a subgroup do it together.
    while (pass_behind(view, depth, noise, march)) {
        hit = narrow_down(view, depth, march);
        float ray_distance = view_distance(view, max(hit.z, TINY));
        hit.z = depth_under(view, depth, hit.xy);
        float distance = view_distance(view, hit.z);
        float leeway = thickness * length(view_point(view, hit.xy, distance) - origin)
            + 2.0 * view_pixel_size(view, distance);
        if (ray_distance - distance < leeway) return true;
    }
    hit = march.start + march.span;
    return false;
}

// Whether a ray is coming down on a floor. A floor is likely to go on past the picture's edge as it is there.
bool descends_to_floor(View view, vec3 direction, vec3 normal) {
    return dot(normal, view.ground.xyz) > 0.98 && dot(direction, view.ground.xyz) < -0.1;
}
