// A software driver gives each core one run of workgroups, and the costly pixels of a picture are often in one half.
// So a pass interleaves its rows of groups over eight runs, which are the dispatch's z. `area::interleaved_rows`
// gives the count of invocations to match.
#ifndef INTERLEAVED_ROWS_GLSL
#define INTERLEAVED_ROWS_GLSL

layout(local_size_x = 8, local_size_y = 8) in;

const uint ROW_RUNS = 8u;

ivec2 interleaved_invocation() {
    // With the bits reversed, two cores take turns row by row, and so do four.
    uint row = gl_WorkGroupID.y * ROW_RUNS + (bitfieldReverse(gl_WorkGroupID.z) >> 29);
    return ivec2(gl_GlobalInvocationID.x, row * gl_WorkGroupSize.y + gl_LocalInvocationID.y);
}

#endif
