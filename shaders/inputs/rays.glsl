// Finds what a ray meets, by the device's ray queries or else by walking a tree. It takes bindings 52 to 56, and
// follows scene.glsl. The build compiles each program that includes it twice, with and without RAY_QUERY.
#ifdef RAY_QUERY
#extension GL_EXT_ray_query : require
#endif

#include "../lib/tree.glsl"

// Whether the tree's leaves are instances, each with a tree of its own. Otherwise they are triangles.
layout(constant_id = 60) const bool INSTANCED = false;

// The trees keep to the world's axes, around the scene's middle, so they outlast any camera.
layout(binding = 52) uniform TreeSpace { mat4 tree_from_view; };
// Images hold far more than a storage buffer may, and lavapipe reads them faster.
layout(binding = 53) uniform utexture2D tree_nodes;
layout(binding = 54) uniform utexture2D tree_triangles;
layout(binding = 55, std430) readonly buffer TreeInstances { TreeInstance tree_instances[]; };
#ifdef RAY_QUERY
layout(binding = 56) uniform accelerationStructureEXT structure;
#endif

const float ENDLESS = 1e30;

struct Ray {
    vec3 origin;
    vec3 direction;  // of unit length
    float reach;
};

struct Search {
    bool is_any_enough;  // the first triangle that is found will do, in place of the nearest
    uvec2 skipped;  // an instance and a triangle that don't count
};

const uvec2 NO_TRIANGLE = uvec2(MERGED);

#ifdef RAY_QUERY

bool find_hit(vec3 origin, vec3 direction, Search search, inout float distance, inout Hit hit) {
    rayQueryEXT query;
    uint flags = search.skipped == NO_TRIANGLE ? gl_RayFlagsOpaqueEXT : gl_RayFlagsNoOpaqueEXT;
    if (search.is_any_enough) flags |= gl_RayFlagsTerminateOnFirstHitEXT;
    rayQueryInitializeEXT(query, structure, flags, 0xffu, origin, 0.0, direction, distance);
    while (rayQueryProceedEXT(query)) {
        uvec2 candidate = uvec2(rayQueryGetIntersectionInstanceCustomIndexEXT(query, false),
                                rayQueryGetIntersectionPrimitiveIndexEXT(query, false));
        if (candidate != search.skipped) rayQueryConfirmIntersectionEXT(query);
    }
    if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT) return false;
    distance = rayQueryGetIntersectionTEXT(query, true);
    hit.instance = uint(rayQueryGetIntersectionInstanceCustomIndexEXT(query, true));
    hit.triangle = uint(rayQueryGetIntersectionPrimitiveIndexEXT(query, true));
    hit.barycentrics = rayQueryGetIntersectionBarycentricsEXT(query, true);
    return true;
}

#else

Node tree_node(uint index) {
    ivec2 first = ivec2(index % NODES_PER_ROW * TEXELS_PER_NODE, index / NODES_PER_ROW);
    return Node(texelFetch(tree_nodes, first, 0), texelFetch(tree_nodes, first + ivec2(1, 0), 0),
                texelFetch(tree_nodes, first + ivec2(2, 0), 0), texelFetch(tree_nodes, first + ivec2(3, 0), 0),
                texelFetch(tree_nodes, first + ivec2(4, 0), 0));
}

TreeTriangle tree_triangle(uint index) {
    ivec2 first = ivec2(index % TRIANGLES_PER_ROW * TEXELS_PER_TRIANGLE, index / TRIANGLES_PER_ROW);
    uvec4 corner = texelFetch(tree_triangles, first, 0);
    uvec4 first_edge = texelFetch(tree_triangles, first + ivec2(1, 0), 0);
    uvec4 second_edge = texelFetch(tree_triangles, first + ivec2(2, 0), 0);
    return TreeTriangle(uintBitsToFloat(corner.xyz), corner.w, uintBitsToFloat(first_edge.xyz), first_edge.w,
                        uintBitsToFloat(second_edge.xyz));
}

// Depth first, and the nearer children first. An instance's tree is walked by the same loop, in its mesh's space.
bool find_hit(vec3 origin, vec3 direction, Search search, inout float distance, inout Hit hit) {
    const int OUTSIDE = -1;
    TreeRay ray = tree_ray(origin, direction);
    uvec2 stack[STACK_SIZE];
    int depth = 0;
    int instance_depth = OUTSIDE;
    uint instance = MERGED;
    uvec2 pending = root_group(0u);
    bool is_found = false;
    while (true) {
        uvec2 leaves = pending;
        if (has_nodes(pending)) {
            uint nearest = take_nearest_node(pending, ray);
            if (has_nodes(pending)) stack[depth++] = pending;
            visit_node(tree_node(nearest), ray, distance, pending, leaves);
        }

        if (INSTANCED && instance_depth == OUTSIDE && leaves.y != 0u) {
            TreeInstance entered = tree_instances[take_leaf(leaves)];
            if (has_nodes(pending)) stack[depth++] = pending;
            if (leaves.y != 0u) stack[depth++] = leaves;
            mat3x4 rows = mat3x4(entered.mesh_x, entered.mesh_y, entered.mesh_z);
            ray = tree_ray(vec4(origin, 1.0) * rows, vec4(direction, 0.0) * rows);
            instance_depth = depth;
            instance = entered.instance;
            pending = root_group(entered.root);
            leaves.y = 0u;
        }
        while (leaves.y != 0u) {
            TreeTriangle triangle = tree_triangle(take_leaf(leaves));
            uvec2 candidate = uvec2(instance == MERGED ? triangle.instance : instance, triangle.index);
            if (candidate != search.skipped && meets_triangle(triangle, ray, distance, hit.barycentrics)) {
                hit.instance = candidate.x;
                hit.triangle = candidate.y;
                is_found = true;
            }
        }

        bool is_exhausted = !has_nodes(pending);
        if ((is_exhausted && depth == 0) || (is_found && search.is_any_enough)) break;
        if (is_exhausted) {
            if (INSTANCED && depth == instance_depth) {
                ray = tree_ray(origin, direction);
                instance_depth = OUTSIDE;
            }
            pending = stack[--depth];
        }
    }
    return is_found;
}

#endif

// The triangle that the ray meets. The ray is cut short there.
bool trace(inout Ray ray, Search search, out Hit hit) {
    hit = Hit(0u, 0u, vec2(0.0));
    vec3 origin = (tree_from_view * vec4(ray.origin, 1.0)).xyz;
    vec3 direction = mat3(tree_from_view) * ray.direction;
    // What a ray query does with anything else is undefined.
    bool is_valid = ray.reach > 0.0 && largest(abs(origin)) < ENDLESS && dot(direction, direction) > 0.5;
    return is_valid && find_hit(origin, direction, search, ray.reach, hit);
}

bool trace(inout Ray ray, bool is_any_enough, out Hit hit) {
    return trace(ray, Search(is_any_enough, NO_TRIANGLE), hit);
}
