#include "kernels/street_model/arms.h"

#include "kernels/city_model/decks.h"

// A bend cuts its corner by no more than this share of the half width, nor than half a pavement. So the graph
// stays on the road, and the road clear of the buildings.
#define BEND_CUT 0.22F
#define LONGEST_BEND 25.0F // metres from the node, along each arm
#define LONGEST_TRIM 40.0F
#define TAPER_RATIO 5.0F // metres along each arm, for each metre that a road's side moves in a bend
#define LEAST_TRIM 0.25F
#define LEAST_BEND_SINE 0.004F // of half its angle; a slighter bend is a plain joint

KERNEL_FN float surface_height(const City *city, uint32_t half) {
    return (float)(city_tail(city, half)[2] + (is_in_tunnel(city, half) ? 0 : deck_lift(city, half)));
}

KERNEL_FN bool has_pavement(const City *city, uint32_t half) {
    const double *node = city_tail(city, half);
    float people =
        raster_smooth(&city->ground.maps[MAP_POPULATION], vec((float)node[0], (float)node[1]), false);
    return is_on_bridge(city, half) ||
           (city_edge_class(city, half / 2) != CLASS_MOTORWAY && people >= BUILT_UP_DENSITY * UINT8_MAX);
}

KERNEL_FN uint8_t count_arms(const City *city, uint32_t first) {
    uint8_t degree = 1;
    for (uint32_t half = fan_after(city, first); half != first && degree < UINT8_MAX;
         half = fan_after(city, half))
        degree++;
    return degree;
}

KERNEL_HEAVY(street_place_arms, ArmArgs) {
    const City *city = &a->city;
    bool is_paved = has_pavement(city, i), is_hidden = is_in_tunnel(city, i);
    Arm arm;
    arm.x = city_tail(city, i)[0];
    arm.y = city_tail(city, i)[1];
    arm.direction = city_direction(city, i);
    arm.length = (float)MAX(city_edge_length(city, i / 2), 0.01);
    arm.z = surface_height(city, i);
    arm.grade = (surface_height(city, i ^ 1) - arm.z) / arm.length;
    arm.half_width = (float)city_half_width(city, i / 2);
    arm.side_width =
        (is_paved ? PAVEMENT_WIDTH : SHOULDER_WIDTH) * edge_width_scale((float)city->street_length);
    arm.kerb = is_paved ? KERB_HEIGHT : 0;
    arm.trim = 0;
    arm.after = is_hidden ? i : fan_after(city, i);
    arm.degree = is_hidden ? 0 : count_arms(city, i);
    arm.flags = city->flags[i / 2];
    arm.road_class = (uint8_t)city_edge_class(city, i / 2);
    arm.is_bend = arm.degree == 2 && vec_dot(arm.direction, city_direction(city, arm.after)) < -BEND_COSINE;
    a->arms[i] = arm;
}

// The tangent of half the angle by which a road turns from one arm into the other.
KERNEL_FN float half_turn_tangent(const Arm *one, const Arm *other) {
    return fabsf(vec_cross(one->direction, other->direction)) /
           (1 - vec_dot(one->direction, other->direction));
}

// Where the sides of two arms that are nearly in line can join, with a taper if their widths differ.
KERNEL_FN float trim_for_joint(const Arm *own, const Arm *other) {
    float mitre = MAX(arm_reach(own), arm_reach(other)) * half_turn_tangent(own, other);
    return mitre + TAPER_RATIO * fabsf(own->half_width - other->half_width) + LEAST_TRIM;
}

KERNEL_FN float trim_for_bend(const Arm *own, const Arm *other) {
    float sine = vec_length(vec_add(own->direction, other->direction)) / 2;
    float cut = MIN(BEND_CUT * own->half_width, PAVEMENT_WIDTH / 2);
    float curve = sine < LEAST_BEND_SINE ? 0 : MIN(2 * cut / sine, LONGEST_BEND);
    curve = MIN(curve, MIN(own->length, other->length) / 2);
    return MAX(curve, trim_for_joint(own, other));
}

// What `own` needs for the gap from `one` clockwise to `next`. It is one of the two.
KERNEL_FN float trim_for_gap(const Arm *one, const Arm *next, const Arm *own) {
    const Arm *other = own == one ? next : one;
    if (!arms_enclose_corner(one, next))
        return vec_dot(one->direction, next->direction) < -BEND_COSINE ? trim_for_joint(own, other) : 0;
    return arms_rounding_end(own, other);
}

KERNEL_HEAVY(street_want_trims, ArmArgs) {
    const Arm *own = &a->arms[i], *after = &a->arms[own->after];
    uint32_t before = i;
    while (a->arms[before].after != i)
        before = a->arms[before].after;
    float trim = 0;
    if (own->is_bend) {
        trim = trim_for_bend(own, after);
    } else if (own->degree > 1) {
        float right = trim_for_gap(own, after, own), left = trim_for_gap(&a->arms[before], own, own);
        trim = MAX(left, right);
    }
    a->wanted_trims[i] = CLAMP(trim, LEAST_TRIM, LONGEST_TRIM);
}

// An edge that is too short for both of its trims is shared in proportion.
KERNEL_FN float share_of_edge(const ArmArgs *a, uint32_t half) {
    float both = a->wanted_trims[half] + a->wanted_trims[half ^ 1];
    return a->wanted_trims[half] * MIN(a->arms[half].length / both, 1.0F);
}

// A bend is as long on one side of its node as on the other.
KERNEL(street_share_trims, ArmArgs) {
    float own = share_of_edge(a, i), other = a->arms[i].is_bend ? share_of_edge(a, a->arms[i].after) : own;
    a->arms[i].trim = MIN(own, other);
}
