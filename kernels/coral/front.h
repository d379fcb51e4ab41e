// Where the walkers of a fan or a table start: just ahead of its growing edge.
//
// From afar, nearly all of them would meet the broad faces, where nothing may stick, and the more so the
// larger the colony. So the edge is foretold from the share of the particles that have stuck. A colony that
// falls behind it grows more loosely and catches up, and so the lace stays open at any size.
#pragma once

#include "kernels/coral/habit.h"
#include "kernels/math/vec3.h"

// A walker may start so many sites behind the edge, and a share of its reach more, to feed a part that lags.
#define FRONT_SPREAD 10.0F
#define FRONT_SPREAD_SHARE 0.06F
#define FRONT_LOBES 0.1F     // the share of its reach by which the edge wavers
#define STALK_DENSITY 0.085F // its particles, over the cube of its height

typedef struct {
    float progress; // from 0 to 1
    uint32_t noise;
    float x, y;        // a direction in the form's own plane, of unit length
    float lag, across; // from 0 to 1: how far behind the edge, and through the form's thickness
} FrontDraw;

KERNEL_FN float front_reach(const FrontDraw *draw, float reach) {
    const float lobes_around = 2.2F;
    float waver = noise_2d(~draw->noise, lobes_around * draw->x, lobes_around * draw->y);
    float lag = draw->lag * draw->lag * draw->lag;
    float behind = lag * (FRONT_SPREAD + FRONT_SPREAD_SHARE * reach * lag);
    return MAX(reach * (1 - FRONT_LOBES + FRONT_LOBES * waver) - behind, 1.0F);
}

// The disc grows away from the seed, which is near its rim.
KERNEL_FN Vec3 front_of_fan(const Habit *habit, const FrontDraw *draw) {
    const float width = 1.118F;
    float reach = front_reach(draw, habit->radius * sqrtf(draw->progress));
    float x = reach * width * draw->x, y = reach * (FAN_CENTRE + draw->y);
    return vec3(x, y,
                FAN_RIPPLE * y * fan_wave(habit, x, y, draw->noise) +
                    habit->thickness * (2 * draw->across - 1));
}

// Most of a stalk's bulk is in its flare, so its top rises quickly at first.
KERNEL_FN Vec3 front_of_stalk(const Habit *habit, const FrontDraw *draw, float progress) {
    float height = habit->height * (1.15F - 1 / (0.87F + 5.8F * progress));
    float out = table_stalk_radius(habit, habit->height - height) * sqrtf(draw->across);
    return vec3(out * draw->x, 1 + height * (1 - draw->lag * draw->lag * draw->lag), out * draw->y);
}

// `particles` are those of the one colony.
KERNEL_FN Vec3 front_of_table(const Habit *habit, const FrontDraw *draw, float particles) {
    float in_stalk = STALK_DENSITY * habit->height * habit->height * habit->height / particles;
    if (draw->progress < in_stalk)
        return front_of_stalk(habit, draw, draw->progress / in_stalk);
    float first = table_stalk_radius(habit, 0), progress = (draw->progress - in_stalk) / (1 - in_stalk);
    float out =
        front_reach(draw, sqrtf(first * first + (habit->radius * habit->radius - first * first) * progress));
    float x = out * draw->x, z = out * draw->y;
    return vec3(
        x, table_level(habit, out, table_wave(habit, x, z, draw->noise)) + habit->thickness * draw->across,
        z);
}
