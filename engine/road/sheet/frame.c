#include "engine/road/sheet/frame.h"

#define MOST_LATITUDE 89.9        // which keeps the projection finite; the grid ends at 85.05
#define MOST_CENTRE_LATITUDE 85.0 // and this keeps a polar world's pixel above 0

// From 0 at the grid's west or north to 1 at its east or south.
static double grid_x(double longitude) {
    return (longitude + 180) / 360;
}

static double grid_y(double latitude) {
    double sine = math_sin(CLAMP(latitude, -MOST_LATITUDE, MOST_LATITUDE) * MATH_DEGREE);
    return 0.5 - math_log((1 + sine) / (1 - sine)) / (2 * MATH_TAU);
}

static double latitude_at(double y) {
    return 2 * math_atan2(math_exp((0.5 - y) * MATH_TAU), 1) / MATH_DEGREE - 90;
}

// Bounds may stretch a world more one way than the other, so this is the mean of both.
double earth_world_pixel(const EarthWorld *world, double zoom) {
    const Extent *box = &world->degrees;
    double centre = CLAMP((box->low[1] + box->high[1]) / 2, -MOST_CENTRE_LATITUDE, MOST_CENTRE_LATITUDE);
    double across = world->width / extent_side(*box, 0);
    double up = world->height / extent_side(*box, 1) * math_cos(centre * MATH_DEGREE);
    return sqrt(across * up) * 360 / (TILE_PIXELS * math_pow(2, zoom));
}

void earth_world_tiles(const EarthWorld *world, int zoom, TileAddress *first, TileAddress *last) {
    const Extent *box = &world->degrees;
    double side = (double)((int64_t)1 << zoom);
    double north = floor(grid_y(box->high[1]) * side), south = ceil(grid_y(box->low[1]) * side) - 1;
    *first =
        (TileAddress){zoom, (int64_t)floor(grid_x(box->low[0]) * side), (int64_t)CLAMP(north, 0, side - 1)};
    *last = (TileAddress){zoom, (int64_t)ceil(grid_x(box->high[0]) * side) - 1,
                          (int64_t)CLAMP(south, 0, side - 1)};
    last->column = CLAMP(last->column, first->column, first->column + (int64_t)side - 1);
    last->row = MAX(last->row, first->row);
}

double tile_frame_exact_y(const TileFrame *frame, double world_y) {
    const Extent *box = &frame->world.degrees;
    double latitude = math_mix(box->low[1], box->high[1], world_y / frame->world.height);
    return (frame->grid_top - grid_y(latitude) * frame->grid_side) * frame->pixel;
}

double tile_frame_to_world(const TileFrame *frame, int axis, double in_tile) {
    if (axis == 0)
        return (in_tile - frame->x_shift) / frame->x_scale;
    const Extent *box = &frame->world.degrees;
    double latitude = latitude_at((frame->grid_top - in_tile / frame->pixel) / frame->grid_side);
    return (latitude - box->low[1]) / extent_side(*box, 1) * frame->world.height;
}

static bool find_window(TileFrame *frame) {
    const EarthWorld *world = &frame->world;
    Extent tile = extent_widen((Extent){{0, 0}, {TILE_PIXELS * frame->pixel, TILE_PIXELS * frame->pixel}},
                               TILE_MARGIN * frame->pixel);
    Extent whole = {
        {frame->x_shift, tile_frame_exact_y(frame, 0)},
        {world->width * frame->x_scale + frame->x_shift, tile_frame_exact_y(frame, world->height)}};
    frame->covered = extent_within(whole, tile);
    for (int axis = 0; axis < 2; axis++) {
        frame->window.low[axis] = tile_frame_to_world(frame, axis, frame->covered.low[axis]);
        frame->window.high[axis] = tile_frame_to_world(frame, axis, frame->covered.high[axis]);
    }
    return extent_area(frame->covered) > 0 && extent_area(frame->window) > 0;
}

bool tile_frame_open(TileFrame *frame, const EarthWorld *world, TileAddress address) {
    frame->world = *world;
    frame->pixel = earth_world_pixel(world, address.zoom);
    frame->grid_side = (double)((int64_t)TILE_PIXELS << address.zoom);
    frame->grid_top = (double)(TILE_PIXELS * (address.row + 1));
    frame->x_scale = extent_side(world->degrees, 0) / 360 * frame->grid_side * frame->pixel / world->width;
    frame->x_shift =
        (grid_x(world->degrees.low[0]) * frame->grid_side - (double)(TILE_PIXELS * address.column)) *
        frame->pixel;
    if (!find_window(frame))
        return false;
    frame->steps_per_metre = FRAME_STEPS / extent_side(frame->window, 1);
    for (int step = 0; step <= FRAME_STEPS; step++)
        frame->ys[step] = tile_frame_exact_y(frame, frame->window.low[1] + step / frame->steps_per_metre);
    return true;
}
