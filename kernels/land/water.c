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
    float swing = noise_blend(reach->swing[0], reach->swing[1], share);
    return vec_step(reach_axis_point(reach, share), vec_rotate(offset, heading), swing);
}

KERNEL_FN void draw_piece(const WaterArgs *a, Vec from, Vec to, float half_width) {
    float width = ramp_width(&a->target), margin = half_width + width;
    Box window = raster_window(&a->target, vec(MIN(from.x, to.x) - margin, MIN(from.y, to.y) - margin),
                               vec(MAX(from.x, to.x) + margin, MAX(from.y, to.y) + margin));
    float step = (float)(1 / a->target.columns_per_metre);
    for (int32_t row = window.south; row <= window.north && window.west <= window.east; row++) {
        uint32_t first = (uint32_t)(row * a->target.width + window.west);
        Vec start = raster_pixel_centre(&a->target, first);
        for (int32_t column = 0; column <= window.east - window.west; column++) {
            Vec point = vec(start.x + (float)column * step, start.y);
            float gap = vec_length(vec_sub(segment_nearest(from, to, point), point));
            ramp_paint(a->pixels, first + (uint32_t)column, ramp_value(half_width - gap, width), true);
        }
    }
}

// Where a reach's ends do not meet a neighbour's, because of the meanders, the gap is closed by a straight
// piece to the nearest point of the river that it drains into.
KERNEL_FN Vec nearest_downstream(const Drainage *drainage, uint32_t node, Vec end) {
    const Reach *next = &drainage->reaches[drainage->nodes[node].down];
    if (!next->exists || node_is_drowned(&drainage->nodes[drainage->nodes[node].down]))
        return end;
    Vec nearest = river_point(next, 0);
    for (int piece = 1; piece <= REACH_PIECES; piece++) {
        Vec point = river_point(next, (float)piece / REACH_PIECES);
        if (vec_length(vec_sub(point, end)) < vec_length(vec_sub(nearest, end)))
            nearest = point;
    }
    return nearest;
}

KERNEL_WITH_GRAIN(land_draw_rivers, WaterArgs, 8 * REACH_PIECES) {
    uint32_t node = i / REACH_PIECES, piece = i % REACH_PIECES;
    const Reach *reach = &a->drainage.reaches[node];
    if (reach->half_width[1] == 0)
        return;
    float share = (float)piece / REACH_PIECES, next_share = (float)(piece + 1) / REACH_PIECES;
    float half_width = land_mix(reach->half_width[0], reach->half_width[1], share);
    Vec end = river_point(reach, next_share);
    draw_piece(a, river_point(reach, share), end, half_width);
    if (piece == REACH_PIECES - 1)
        draw_piece(a, end, nearest_downstream(&a->drainage, node, end), half_width);
}
