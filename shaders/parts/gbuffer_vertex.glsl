// A pixel of the G-buffer as the first vertex of a path. It takes binding 9, and follows path.glsl.

layout(binding = 9) uniform utexture2D identity;

// Towards a neighbour, along the surface. Of the two on an axis, the one that bends the line less is on the same.
vec3 step_along_surface(ivec2 pixel, float pixel_depth, ivec2 axis, inout bool is_flat) {
    vec2 center = vec2(pixel) + 0.5;
    float after = texelFetch(depth, view_pixel(view, center + vec2(axis)), 0).r - pixel_depth;
    float before = pixel_depth - texelFetch(depth, view_pixel(view, center - vec2(axis)), 0).r;
    bool is_first = dot(vec2(pixel), vec2(axis)) == 0.0;
    bool is_last = dot(center + 1.0 - view.size, vec2(axis)) > 0.0;
    float slope = is_first || (!is_last && abs(after) < abs(before)) ? after : before;
    vec3 position = view_position(view, center, pixel_depth);
    float bend = view_distance(view, pixel_depth + abs(after - before)) + position.z;
    is_flat = is_flat && abs(bend) < 0.03 * view_pixel_size(view, -position.z);
    // Depth is linear in the picture only over a plane that doesn't reach the horizon, so the step is short.
    return 8.0 * (view_position(view, center + 0.125 * vec2(axis), pixel_depth + 0.125 * slope) - position);
}

// The part of a surface that a pixel covers.
struct Footprint {
    mat2x3 steps;  // to the next pixel across and down, or 0 unless its neighbours lie in its plane
    vec3 normal;  // of that plane, which unlike the shading normal has no bumps
};

Footprint footprint_at(ivec2 pixel, float pixel_depth) {
    bool is_flat = true;
    vec3 across = step_along_surface(pixel, pixel_depth, ivec2(1, 0), is_flat);
    vec3 down = step_along_surface(pixel, pixel_depth, ivec2(0, 1), is_flat);
    return Footprint(mat2x3(across, down) * float(is_flat), unit(cross(unit(down), unit(across))));
}

// A texel that is black in some channel must still measure that channel's light, for its neighbours' sake.
const float LEAST_MEASURED_COLOR = 0.04;

// A ray from it leaves along the shading normal, since the G-buffer has no other.
Meeting gbuffer_meeting(ivec2 pixel, float pixel_depth, float least_color) {
    uvec4 words = texelFetch(core, pixel, 0);
    bool has_tangents = (SCENE_LOBES & ANISOTROPIC_LOBE) != 0u;
    bool may_have_coat = (SCENE_LOBES & COAT_PLANE_LOBES) != 0u;
    bool may_have_extras = (SCENE_LOBES & EXTRA_LOBES) != 0u;
    Surface surface = unpack_core(words, has_tangents);
    if (may_have_coat && (words.w & HAS_COAT) != 0u) unpack_coat(texelFetch(coat, pixel, 0), has_tangents, surface);
    if (may_have_extras && (words.w & HAS_EXTRAS) != 0u) unpack_extras(texelFetch(extras, pixel, 0), surface.material);
    uvec4 identity_words = texelFetch(identity, pixel, 0);
    Identity id = unpack_identity(identity_words.xy);
    if (has_feature(HOLES_FEATURE | SOLIDS_FEATURE)) {
        float factor = materials[id.material].factors.transmission;
        surface.material.transmission = mapped_transmission(factor, identity_words);
    }
    // The transparency pass sees to the opacity of all but solids.
    bool is_solid = has_feature(SOLIDS_FEATURE) && materials[id.material].thickness > 0.0;
    if (is_solid && materials[id.material].factors.transmission > 0.0) surface.material.opacity = id.opacity;
    surface.material.base_color = max(surface.material.base_color, least_color);

    vec2 center = vec2(pixel) + 0.5;
    vec3 position = view_position(view, center, pixel_depth);
    vec3 towards_eye = towards_viewer(view, center);
    float pixel_size = view_pixel_size(view, -position.z);
    float bulge = (words.w & HAS_BULGE) != 0u ? id.bulge * pixel_size : 0.0;
    // A rasteriser may move a triangle's corners by a sixteenth of a pixel.
    float clearance = 0.06 * pixel_size + 1e-6 * largest(abs(position)) + sources.rounding;
    vec3 normal = shading_frame(surface, towards_eye)[2];
    return Meeting(ScenePoint(surface, position, normal, id.material, 0u, bulge), towards_eye, clearance);
}

PathVertex gbuffer_vertex(ivec2 pixel, float pixel_depth, float least_color) {
    return path_vertex(gbuffer_meeting(pixel, pixel_depth, least_color));
}

// The path that has brought the camera there.
Path path_to(vec3 position, vec3 towards_eye, float u) {
    return path_along(Ray(position, -towards_eye, 0.0), fill_reach_at(-position.z, u));
}

Path path_to(PathVertex vertex, float u) { return path_to(vertex.position, vertex.frame * vertex.bsdf.brdf.v, u); }
