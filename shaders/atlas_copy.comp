#version 460
// Copies one level of a map, of any format, into its tile of the atlas.
#extension GL_EXT_samplerless_texture_functions : require

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform texture2D map;
layout(binding = 1) writeonly uniform image2D atlas;

layout(push_constant) uniform Tile {
    ivec2 corner;
    int level;
};

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(texel, textureSize(map, level)))) imageStore(atlas, corner + texel, texelFetch(map, texel, level));
}
