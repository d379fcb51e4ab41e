// PROJ places the corners of a coarse grid, and the pixels between are interpolated. Its answers rest
// on the C library's trigonometry, so they are rounded far above the last bits, in which libraries differ.
#include "api/road/map_warp.h"

#include "api/projection.h"

#define SQUARES 64
#define BORDER_SAMPLES 16

struct Warp {
    const Image *image;
    int32_t width, height;
    double corners[SQUARES + 1][SQUARES + 1][2]; // in the image's pixels; NAN where there is no counterpart
    bool extends;
    atomic_bool overlaps;
    void (*put)(void *state, size_t index, int64_t pixel);
    void *state;
};

static double round_to(double value, double parts) {
    return floor(value * parts + 0.5) / parts;
}

bool warp_find_bounds(const Image *image, Bounds *bounds) {
    Projection *projection = projection_of_image(&image->georeference);
    bool is_sound = projection != NULL;
    *bounds = BOUNDS_OF_NOTHING;
    for (int i = 0; i < 4 * (BORDER_SAMPLES + 1) && is_sound; i++) {
        int side = i % 4, step = i / 4;
        double along = (double)step / BORDER_SAMPLES, across = side % 2;
        double point[] = {image->width * (side < 2 ? along : across),
                          image->height * (side < 2 ? across : along)};
        georeference_from_pixel(&image->georeference, point);
        is_sound = projection_to_degrees(projection, point);
        bounds_include(bounds, (double[]){round_to(point[0], 1e7), round_to(point[1], 1e7)});
    }
    projection_close(projection);
    return is_sound;
}

static void place_corners(Warp *warp, Projection *projection, const Bounds *bounds) {
    for (int row = 0; row <= SQUARES; row++) {
        for (int column = 0; column <= SQUARES; column++) {
            double *point = warp->corners[row][column];
            point[0] = math_mix(bounds->west, bounds->east, (double)column / SQUARES);
            point[1] = math_mix(bounds->north, bounds->south, (double)row / SQUARES);
            bool exists = projection_from_degrees(projection, point);
            georeference_to_pixel(&warp->image->georeference, point);
            for (int axis = 0; axis < 2; axis++)
                point[axis] = exists ? round_to(point[axis], 256) : NAN;
        }
    }
}

// The image's own pixels if they line up with the map's; else finer ones, so that no thin line is lost.
static int32_t side_between(const double from[2], const double to[2]) {
    double x = to[0] - from[0], y = to[1] - from[1], pixels = sqrt(x * x + y * y);
    bool lines_up = MIN(fabs(x), fabs(y)) < 0.01 && fabs(pixels - round_to(pixels, 1)) < 0.01;
    return math_round(CLAMP(lines_up ? pixels : 2 * pixels, 1.0, (double)WARP_MAX_SIDE));
}

Warp *warp_plan(Context *context, const Image *image, const Bounds *bounds, int32_t *width, int32_t *height) {
    Warp *warp = CONTEXT_NEW_ZEROED(context, Warp, 1);
    Projection *projection = warp ? projection_of_image(&image->georeference) : NULL;
    if (!projection) {
        context_fail(context, STATUS_INVALID, "a map's coordinate system cannot be placed on Earth");
        return NULL;
    }
    warp->image = image;
    place_corners(warp, projection, bounds);
    projection_close(projection);
    *width = warp->width = side_between(warp->corners[SQUARES / 2][0], warp->corners[SQUARES / 2][SQUARES]);
    *height = warp->height = side_between(warp->corners[0][SQUARES / 2], warp->corners[SQUARES][SQUARES / 2]);
    return warp;
}

static double interpolate(const Warp *warp, double x, double y, int axis) {
    int column = (int)x, row = (int)y;
    double upper =
        math_mix(warp->corners[row][column][axis], warp->corners[row][column + 1][axis], x - column);
    double lower =
        math_mix(warp->corners[row + 1][column][axis], warp->corners[row + 1][column + 1][axis], x - column);
    return math_mix(upper, lower, y - row);
}

static void warp_row(void *state, size_t row, int thread) {
    Warp *warp = state;
    int32_t columns = (int32_t)warp->image->width, rows = (int32_t)warp->image->height;
    double down = ((double)row + 0.5) * SQUARES / warp->height;
    bool overlaps = false;
    for (int32_t column = 0; column < warp->width; column++) {
        double across = (column + 0.5) * SQUARES / warp->width;
        double x = interpolate(warp, across, down, 0), y = interpolate(warp, across, down, 1);
        bool is_inside = x >= 0 && y >= 0 && x < columns && y < rows;
        int64_t pixel = (int64_t)raster_clamp(y, rows) * columns + raster_clamp(x, columns);
        warp->put(warp->state, row * (size_t)warp->width + (size_t)column,
                  is_inside || warp->extends ? pixel : -1);
        overlaps |= is_inside;
    }
    if (overlaps)
        warp->overlaps = true;
}

bool warp_run(Context *context, Warp *warp, bool extends,
              void (*put)(void *state, size_t index, int64_t pixel), void *state) {
    warp->extends = extends;
    warp->put = put;
    warp->state = state;
    context_parallel(context, (size_t)warp->height, warp_row, warp);
    return warp->overlaps;
}
