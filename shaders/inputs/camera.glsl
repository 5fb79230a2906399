// The camera alone, for a pass that reads no G-buffer. It takes binding 0.
#include "../lib/view.glsl"

layout(binding = 0) uniform Camera { View view; };
