// A compressed wide tree of boxes (Ylitie, Karras and Laine 2017), in the layout of the `obvhs` crate.
//
// A group is some children of one node that are still to be visited: x is the index of the first, and y has a bit for
// each. Nodes have its top 8 bits, in the ray's order, over a mask of which children are nodes. Leaves have the low 24.
#ifndef TREE_GLSL
#define TREE_GLSL

#extension GL_EXT_control_flow_attributes : require

#include "math.glsl"

const uint NODES_PER_ROW = 1024u;
const uint TEXELS_PER_NODE = 5u;
const uint TRIANGLES_PER_ROW = 2048u;
const uint TEXELS_PER_TRIANGLE = 3u;
const uint STACK_SIZE = 32u;
// Stands for the instance of the triangles that were put into one tree together, and that each name their own.
const uint MERGED = 4294967295u;

// Its eight children's boxes are bytes, on a grid of its own.
struct Node {
    uvec4 grid;  // its origin; then a byte for each axis's exponent, and the mask of the children that are nodes
    uvec4 links;  // the first child node, the first leaf, and a byte for each child that says which bits it sets
    // For each axis, the eight low sides and then the eight high ones.
    uvec4 x;
    uvec4 y;
    uvec4 z;
};

struct TreeTriangle {
    vec3 corner;
    uint instance;
    vec3 first_edge;
    uint index;
    vec3 second_edge;
};

struct TreeInstance {
    // The rows of mesh_from_tree.
    vec4 mesh_x;
    vec4 mesh_y;
    vec4 mesh_z;
    uint root;
    uint instance;
};

struct TreeRay {
    vec3 origin;
    vec3 direction;
    vec3 inverse_direction;
    uint octant;  // a bit for each axis that it runs along
};

TreeRay tree_ray(vec3 origin, vec3 direction) {
    vec3 least = vec3(1e-12 * largest(abs(direction)));
    vec3 nonzero = mix(direction, least, lessThan(abs(direction), least));
    uint octant = (nonzero.x > 0.0 ? 4u : 0u) | (nonzero.y > 0.0 ? 2u : 0u) | (nonzero.z > 0.0 ? 1u : 0u);
    return TreeRay(origin, direction, 1.0 / nonzero, octant);
}

uvec2 root_group(uint root) { return uvec2(root, 1u << 31); }

bool has_nodes(uvec2 group) { return group.y >> 24 != 0u; }

uint take_nearest_node(inout uvec2 group, TreeRay ray) {
    uint bit = uint(findMSB(group.y));
    group.y ^= 1u << bit;
    uint slot = (bit - 24u) ^ ray.octant;
    return group.x + uint(bitCount(group.y & ((1u << slot) - 1u)));
}

uint take_leaf(inout uvec2 group) {
    uint bit = uint(findMSB(group.y));
    group.y ^= 1u << bit;
    return group.x + bit;
}

vec3 bytes_at(uvec3 words, int place) { return vec3(ivec3(words >> (8 * place) & 255u)); }

// Finds the children whose boxes the ray meets within `distance`.
void visit_node(Node node, TreeRay ray, float distance, out uvec2 nodes, out uvec2 leaves) {
    vec3 step_size = uintBitsToFloat((uvec3(node.grid.w) >> uvec3(0, 8, 16) & 255u) << 23);
    vec3 per_step = step_size * ray.inverse_direction;
    vec3 at_grid = (uintBitsToFloat(node.grid.xyz) - ray.origin) * ray.inverse_direction;
    bvec3 runs_back = lessThan(ray.inverse_direction, vec3(0.0));

    uint met = 0u;
    [[unroll]] for (int word = 0; word < 2; word++) {
        uvec3 low = uvec3(node.x[word], node.y[word], node.z[word]);
        uvec3 high = uvec3(node.x[2 + word], node.y[2 + word], node.z[2 + word]);
        uvec3 entries = mix(low, high, runs_back);
        uvec3 exits = mix(high, low, runs_back);
        // A child's byte has the bits to set over their place. A node's place is 24 or more, and follows the octant.
        uint children = node.links[2 + word];
        uint are_nodes = (children & children << 1 & 0x10101010u) >> 4;
        children ^= are_nodes * ray.octant;
        [[unroll]] for (int place = 0; place < 4; place++) {
            float entry = max(largest(fma(bytes_at(entries, place), per_step, at_grid)), 0.0);
            // The margin makes up for rounding, which would let rays slip past flat boxes (Ize 2013).
            float exit = min(1.000001 * smallest(fma(bytes_at(exits, place), per_step, at_grid)), distance);
            uint child = children >> (8 * place);
            met |= entry <= exit ? (child >> 5 & 7u) << (child & 31u) : 0u;
        }
    }
    nodes = uvec2(node.links.x, (met & 0xff000000u) | node.grid.w >> 24);
    leaves = uvec2(node.links.y, met & 0x00ffffffu);
}

// Moller and Trumbore (1997). Triangles overlap by a rounding, so that no ray slips between two.
bool meets_triangle(TreeTriangle triangle, TreeRay ray, inout float distance, inout vec2 barycentrics) {
    const float OVERLAP = 2e-6;
    vec3 to_origin = ray.origin - triangle.corner;
    vec3 across_second = cross(ray.direction, triangle.second_edge);
    vec3 across_first = cross(to_origin, triangle.first_edge);
    float scale = 1.0 / fused_dot(triangle.first_edge, across_second);
    vec2 weights = scale * vec2(fused_dot(to_origin, across_second), fused_dot(ray.direction, across_first));
    float along = scale * fused_dot(triangle.second_edge, across_first);
    bool is_inside = min(min(weights.x, weights.y), 1.0 - weights.x - weights.y) >= -OVERLAP;
    bool is_met = is_inside && along > 0.0 && along < distance;
    distance = is_met ? along : distance;
    barycentrics = is_met ? weights : barycentrics;
    return is_met;
}

#endif
