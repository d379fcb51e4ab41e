#include "kernels/land/ashore.h"

KERNEL_HEAVY(land_move_ashore, AshoreArgs) {
    const float widening = 1.002F; // of the spiral, at each step
    const Ground *ground = &a->ground;
    Spot given = a->points[i];
    if (ground_is_clear(ground, given, given, ground->margin))
        return;
    // Search along a spiral whose steps widen. It is fine near the point, yet crosses any world in a few
    // thousand steps.
    float radius = ground->margin, farthest = vec_length(spot_metres(ground->size));
    Vec direction = vec(1, 0);
    while (radius < farthest) {
        Spot place = spot_move(given, vec_scale(direction, radius));
        if (ground_contains(ground, place) && ground_is_clear(ground, place, place, 3 * ground->margin)) {
            a->points[i] = place;
            return;
        }
        direction = vec_turn_golden(direction);
        radius *= widening;
    }
    a->points[i].x = -1;
}
