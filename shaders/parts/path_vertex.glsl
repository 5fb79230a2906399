// A point of a surface that a path has reached, ready to be lit and to scatter. It follows inputs/gbuffer.glsl or
// some other `view`.
#include "../inputs/environment.glsl"
#include "../inputs/scene.glsl"
#include "../inputs/rays.glsl"
#include "../inputs/sources.glsl"
#include "../lib/bsdf.glsl"

// What a scene may have. Code for the rest is never compiled.
const uint HOLES_FEATURE = 1u;  // cut-outs, opacity, thin walls, or faces that are left out
const uint SOLIDS_FEATURE = 2u;
const uint SUBSURFACE_FEATURE = 4u;
const uint FILL_FEATURE = 8u;  // light that walls don't shut out
const uint SKY_FEATURE = 16u;  // an environment that they do
const uint GROUND_FEATURE = 32u;
const uint ONE_SIDED_FEATURE = 64u;
const uint EMISSION_FEATURE = 128u;
const uint DISPERSION_FEATURE = 256u;
const uint CAUSTICS_FEATURE = 512u;  // of lamps
layout(constant_id = 65) const uint FEATURES = 0u;
layout(constant_id = 66) const uint SCENE_LOBES = 0u;
layout(constant_id = 5) const uint SHADING = 0u;

bool has_feature(uint feature) { return (FEATURES & feature) != 0u; }

// Returns `place`, which a program starts from. Mesa 26's lavapipe keeps the address of a buffer that is first read in
// a loop only for the threads that took the loop, and may then crash on another thread's. So this reads them earlier.
ivec2 after_first_reads(ivec2 place) {
    float uniforms = view.exposure + sources.rounding + environment.scale + tree_from_view[3][3];
    int lengths = materials.length() + instances.length() + placements.length() + lamps.length();
    return place + int(abs(uniforms) + float(lengths) == 0.0);
}

const uint NO_MATERIAL = 4294967295u;

struct PathVertex {
    vec3 position;
    vec3 face_normal;  // on the side that the path came from
    float clearance;  // how far off the surface a ray must start, to be sure of missing it
    float bulge;
    uint material_index;
    float least_lamp_size;  // lamps are taken to look this large. Only the hybrid method's bounces raise it from 0.
    mat3 frame;
    Bsdf bsdf;
};

bool needs_lobe(uint lobe, bool at_point) { return (SCENE_LOBES & lobe) != 0u ? at_point : false; }

Lobes lobes_of(Surface surface) {
    Material material = surface.material;
    Lobes lobes;
    lobes.metal = needs_lobe(METAL_LOBE, material.metallic > 0.0);
    lobes.anisotropic = needs_lobe(ANISOTROPIC_LOBE, material.anisotropy > 0.0);
    lobes.coat = needs_lobe(COAT_LOBE, material.coat > 0.0);
    lobes.anisotropic_coat = needs_lobe(ANISOTROPIC_COAT_LOBE, material.coat_anisotropy > 0.0);
    lobes.sheen = needs_lobe(EXTRA_LOBES, largest(material.sheen_color) > 0.0);
    lobes.coat_normal = needs_lobe(COAT_NORMAL_LOBE, surface.coat_normal != surface.normal);
    lobes.film = needs_lobe(FILM_LOBE, material.iridescence > 0.0);
    return lobes;
}

Interior interior_at(ScenePoint point) {
    Interior interior = Interior(0.0, 1.0, false, false);
    if (has_feature(HOLES_FEATURE | SOLIDS_FEATURE) && point.material_index != NO_MATERIAL) {
        interior.transmission = point.surface.material.transmission;
        interior.ior = materials[point.material_index].ior;
        float thickness = materials[point.material_index].thickness;
        bool is_thick = min(materials[point.material_index].factors.transmission, thickness) > 0.0;
        interior.is_solid = is_thick && has_feature(SOLIDS_FEATURE);
        interior.is_viewer_inside = interior.is_solid && point.is_inner_side != 0u;
    }
    return interior;
}

// A point as a path meets it. A vertex's BSDF takes long to compile, so a program makes each from one of these.
struct Meeting {
    ScenePoint point;
    vec3 towards_viewer;
    float clearance;
};

PathVertex path_vertex(Meeting meeting) {
    ScenePoint point = meeting.point;
    vec3 towards_viewer = meeting.towards_viewer;
    Material material = point.surface.material;
    if (!has_feature(HOLES_FEATURE)) material.opacity = 1.0;
    mat3 frame = shading_frame(point.surface, towards_viewer);
    CoatAxes coat = coat_axes(point.surface, frame, towards_viewer);
    Bsdf bsdf = prepare_bsdf(SHADING, material, interior_at(point), towards_viewer * frame, coat,
                             lobes_of(point.surface));
    return PathVertex(point.position, point.face_normal, meeting.clearance, point.bulge, point.material_index,
                      0.0, frame, bsdf);
}

// The camera looks through the back of a one-sided material, which stops light all the same.
bool is_culled(Face face) { return face.is_wound_away && materials[face.part.material].is_one_sided != 0u; }

// With its opacity as a ray meets it.
ScenePoint point_on(Face face) {
    ScenePoint point = scene_point(face);
    float opacity = coverage(point.surface.material.opacity, materials[face.part.material].alpha_cutoff);
    bool is_left_out = face.is_wound_away && has_feature(ONE_SIDED_FEATURE);
    point.surface.material.opacity = is_left_out && !interior_at(point).is_solid ? 0.0 : opacity;
    return point;
}

// A position is off by a few roundings of the numbers that it is made of.
float clearance_of(Face face) {
    vec3 extent = max(abs(face.corners[0]), max(abs(face.corners[1]), abs(face.corners[2])));
    return 1e-6 * largest(extent) + sources.rounding;
}

Meeting meeting_with(Face face, vec3 ray_direction) {
    return Meeting(point_on(face), -ray_direction, clearance_of(face));
}

// Where a ray towards `l`, in the shading frame, starts. Under grazing light a coarse mesh would show its facets'
// shadows on itself, so there it starts from the smooth surface that they stand for.
vec3 ray_origin(PathVertex vertex, vec3 l) {
    float lift = l.z > 0.0 ? vertex.clearance + vertex.bulge * saturate(2.0 - 2.5 * l.z) : -vertex.clearance;
    return scaled_sum(vertex.face_normal, lift, vertex.position);
}

// A white matte surface.
Meeting white_matte(vec3 position, vec3 normal, float clearance) {
    Material material = plain_material();
    material.base_color = vec3(1.0);
    material.roughness = 1.0;
    vec3 tangent = frame_around(normal)[0];
    Surface surface = Surface(material, normal, tangent, tangent, normal);
    return Meeting(ScenePoint(surface, position, normal, NO_MATERIAL, 0u, 0.0), normal, clearance);
}
