// What the lighting pass is specialised on. Code for what a scene doesn't use is never compiled.

// How many of the scene's materials have each lobe. One that all have needs no test.
const uint IN_NONE = 0u;
const uint IN_SOME = 1u;
const uint IN_ALL = 2u;
layout(constant_id = 0) const uint METAL = IN_NONE;
layout(constant_id = 1) const uint ANISOTROPY = IN_NONE;
layout(constant_id = 2) const uint COAT = IN_NONE;
layout(constant_id = 3) const uint COAT_ANISOTROPY = IN_NONE;
layout(constant_id = 4) const uint EXTRAS = IN_NONE;

layout(constant_id = 5) const uint SHADING = 0u;
layout(constant_id = 6) const bool CULLED = false;
// If it isn't 0, the exact count of lights, so that the loop over them can be unrolled.
layout(constant_id = 31) const uint FEW_LIGHTS = 0u;
layout(constant_id = 7) const bool SHADOWS = false;
// Whether there is ambient light or an environment.
layout(constant_id = 8) const bool SURROUNDED = false;
layout(constant_id = 9) const bool OCCLUDED = false;
layout(constant_id = 10) const bool GROUND = false;

const uint BACKGROUND_BLACK = 0u;
const uint BACKGROUND_BACKDROP = 1u;
const uint BACKGROUND_ENVIRONMENT = 2u;
const uint BACKGROUND_STUDIO = 3u;
layout(constant_id = 11) const uint BACKGROUND = BACKGROUND_BLACK;
// The target has been cleared to a background that is all black, which is quicker than storing it.
layout(constant_id = 32) const bool STARTS_BLACK = false;

// Which later passes need their inputs written.
layout(constant_id = 12) const bool SUBSURFACE = false;
layout(constant_id = 13) const bool REFLECTIONS = false;
layout(constant_id = 14) const bool TRANSLUCENT = false;

// A later batch adds to `earlier`, and leaves the surroundings and emission to the first.
layout(constant_id = 15) const bool LATER_BATCH = false;
// With no pass between this and tone mapping, `target` is the display, and radiance is never stored.
layout(constant_id = 16) const bool TO_DISPLAY = false;

// For study: one part of the light in place of all of it.
const uint SHOW_ALL = 0u;
const uint SHOW_DIFFUSE = 1u;
const uint SHOW_SPECULAR = 2u;
const uint SHOW_COAT = 3u;
const uint SHOW_SHEEN = 4u;
const uint SHOW_ENVIRONMENT = 5u;
const uint SHOW_SHADOWS = 6u;
const uint SHOW_OCCLUSION = 7u;
const uint SHOW_LIGHT_COUNT = 8u;
layout(constant_id = 18) const uint SHOW = SHOW_ALL;
layout(constant_id = 19) const bool PROBED = false;
