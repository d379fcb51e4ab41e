#include "kernels/land/water.h"

#include "kernels/land/pixel_run.h"
#include "kernels/land/ramp.h"
#include "kernels/land/waterline.h"

KERNEL_HEAVY(land_fill_still_water, WaterArgs) {
    const Landscape *land = &a->drainage.landscape;
    PixelRun run = run_at(&a->target, i);
    float width = ramp_width(&a->target), far = width + RUN_PIXELS * run.step;
    float middle = waterline_distance(land, run_point(&run, run.count / 2));
    for (int32_t pixel = 0; pixel < run.count; pixel++) {
        float metres = fabsf(middle) >= far ? middle : waterline_distance(land, run_point(&run, pixel));
        a->pixels[run.first + pixel] = ramp_value(-metres, width);
    }
}

// A sine wave about the reach's curve. A second wave along the curve makes each bend a round loop.
KERNEL_FN Vec river_point(const Reach *reach, float share) {
    const float roundness = 0.28F;
    Vec chord = vec_unit(vec_sub(reach->to, reach->from), vec(1, 0));
    Vec first = vec_unit(vec_sub(reach->control, reach->from), chord);
    Vec heading = vec_blend(first, vec_unit(vec_sub(reach->to, reach->control), chord), share);
    Vec wave = vec_of_angle(land_mix(reach->phase[0], reach->phase[1], share));
    Vec offset = vec(2 * roundness * wave.x * wave.y, wave.y);
    Vec axis = reach_axis_point(reach, share);

    return vec_step(axis, vec_rotate(offset, heading), noise_blend(reach->swing[0], reach->swing[1], share));
}

// Noise moves every river alike, so they still meet, and it makes no two bends the same.
KERNEL_FN Vec shaken(const Landscape *land, Vec point) {
    const float size = 330; // metres
    Vec shift = vec(land_noise(land->seed, NOISE_RIVER_X, point, size * land->scale, 1),
                    land_noise(land->seed, NOISE_RIVER_Y, point, size * land->scale, 1));
    return vec_step(point, shift, RIVER_SHAKE * land->scale);
}

// A tributary's curve ends near the middle of the reach that it joins. Its lower half bends to meet the river
// itself there, wherever the meanders have put that.
KERNEL_FN Vec course_point(const Drainage *drainage, uint32_t node, float share) {
    const Reach *reach = &drainage->reaches[node];
    Vec point = river_point(reach, share);
    if (!reach->is_tributary)
        return point;
    Vec mouth = river_point(&drainage->reaches[drainage->nodes[node].down], 0.5F);
    return vec_step(point, vec_sub(mouth, reach->to), land_smoothstep(0.5F, 1, share));
}

KERNEL_WITH_GRAIN(land_draw_rivers, WaterArgs, 8 * REACH_PIECES) {
    uint32_t node = i / REACH_PIECES, piece = i % REACH_PIECES;
    const Reach *reach = &a->drainage.reaches[node];
    if (reach->half_width[1] == 0)
        return;
    float share = (float)piece / REACH_PIECES, next_share = (float)(piece + 1) / REACH_PIECES;
    float half_width = land_mix(reach->half_width[0], reach->half_width[1], share);
    Vec from = shaken(&a->drainage.landscape, course_point(&a->drainage, node, share));
    Vec to = shaken(&a->drainage.landscape, course_point(&a->drainage, node, next_share));
    ramp_paint_line(&a->target, a->pixels, from, to, half_width, RAMP_DRAW);
}
