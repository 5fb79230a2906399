// How the reference's paths end: in the sky, in the background, or on the unseen ground, from where they go on.
// It follows path.glsl.

// The light that a path has found.
struct Tally {
    vec3 light;
    vec3 background_share;
    Ray towards_background;
    // If the ground lies in front of that background, all later light is the share of its own that the ground keeps.
    bool is_on_ground;
    vec3 kept_by_ground;
};

void add_light(inout Tally tally, vec3 light) {
    if (tally.is_on_ground) tally.kept_by_ground += light; else tally.light += light;
}

bool hides_sky(vec3 origin, vec3 direction) { return is_near_models(place_on_ground(origin, direction)); }

// For a ray that meets no model. Returns whether it meets the ground. If not, `sky` is what it sees.
bool meets_ground(inout Path path, inout Tally tally, vec3 view_direction, float u, out vec3 sky, out Meeting ground) {
    Ray ray = path.ray;
    float distance = distance_to_ground(ray.origin, ray.direction);
    bool shows_background = path.sees_background && u < background_share(ray.direction, view_direction);
    bool is_met = shows_background ? distance < ENDLESS : hides_sky(ray.origin, ray.direction);
    if (is_met) path.last_density = 0.0;
    sky = shows_background ? vec3(0.0) : path.ambient_exposure * (sky_along(path) + fill_along(path));
    if (shows_background) {
        tally.background_share = path.throughput;
        tally.towards_background = ray;
        tally.is_on_ground = is_met;
        path.throughput = vec3(1.0);
    }
    if (!is_met) return false;
    ground = white_ground(scaled_sum(ray.direction, distance, ray.origin));
    path.throughput *= (shows_background ? vec3(1.0) : sky) / open_ground_radiance(ground.point.position);
    return true;
}

// With its coverage in alpha.
vec4 tallied_radiance(Tally tally, vec2 pixel, bool has_background) {
    vec4 background = background_along(tally.towards_background, pixel);
    if (tally.is_on_ground) background = shaded_background(background, tally.kept_by_ground, pixel);
    else if (!has_background) background.rgb = vec3(0.0);
    if (tally.light == vec3(0.0) && tally.background_share == vec3(1.0)) return background;
    return in_front_of(tally.light, tally.background_share, background);
}
