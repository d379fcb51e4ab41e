// PROJ uses the C library's trigonometry, whose last bits differ from one library to another. So its answers
// are rounded to far fewer digits.
#include "api/types/road/maps/map_placement.h"

#define DEGREE_PARTS 1e7
#define PIXEL_PARTS 1024
#define BORDER_SAMPLES 16
#define CORNERS (WARP_SQUARES + 1)
#define LINE_UP_TOLERANCE 0.01 // pixels
#define WINDOW_MARGIN 2        // pixels, for the neighbours that resampling reads
#define LEAST_SIDE 64          // so that a few coarse pixels still have their edges in the right places
#define ENLARGEMENT 1.5        // so that a line one pixel wide covers well over half of some pixel of the map
#define SMOOTH_REACH 2.5       // pixels; interpolating in longer steps would pass many of them by
#define TEAR_RATIO 100         // a step between corners that is this many times the one before is a jump

static double round_to(double value, double parts) {
    return floor(value * parts + 0.5) / parts;
}

// Adds whole turns to a longitude, to bring it nearest to another. Half a turn either way stays as it is.
static double turned_towards(double longitude, double other, double turn) {
    double turns = turn > 0 ? (other - longitude) / turn : 0;
    return fabs(turns) > 0.5001 ? longitude + turn * round_to(turns, 1) : longitude;
}

static bool pixel_to_degrees(const Image *header, Projection *projection, double point[2]) {
    georeference_from_pixel(&header->georeference, point);
    return projection_to_degrees(projection, point);
}

bool placement_find_bounds(const Image *header, Projection *projection, Bounds *bounds) {
    double middle[] = {header->width / 2.0, header->height / 2.0};
    bool is_sound = pixel_to_degrees(header, projection, middle);
    Bounds box = BOUNDS_OF_NOTHING;
    for (int i = 0; i < 4 * (BORDER_SAMPLES + 1) && is_sound; i++) {
        int side = i % 4, step = i / 4;
        double along = (double)step / BORDER_SAMPLES, across = side % 2;
        double point[] = {header->width * (side < 2 ? along : across),
                          header->height * (side < 2 ? across : along)};
        is_sound = pixel_to_degrees(header, projection, point);
        point[0] = turned_towards(point[0], middle[0], 360);
        bounds_include(&box, point);
    }
    double shift = -360 * floor((round_to(box.west, DEGREE_PARTS) + 180) / 360);
    *bounds = (Bounds){round_to(box.west + shift, DEGREE_PARTS), round_to(box.south, DEGREE_PARTS),
                       round_to(MIN(box.east, box.west + 360) + shift, DEGREE_PARTS),
                       round_to(box.north, DEGREE_PARTS)};
    return is_sound && bounds->west < bounds->east && bounds->south < bounds->north;
}

// A raster's longitudes may run from 0 to 360, or on past 180. The world's middle is turned to the raster's,
// and the corners to that, so that no jump lies between them.
static void place_corners(WarpGrid *grid, const Image *header, Projection *projection, const Bounds *bounds) {
    double turn = projection_full_turn(projection);
    double own_middle[] = {header->width / 2.0, header->height / 2.0};
    double middle[] = {(bounds->west + bounds->east) / 2, (bounds->south + bounds->north) / 2};
    georeference_from_pixel(&header->georeference, own_middle);
    projection_from_degrees(projection, middle);
    middle[0] = turned_towards(middle[0], own_middle[0], turn);
    for (int row = 0; row < CORNERS; row++) {
        for (int column = 0; column < CORNERS; column++) {
            double *point = grid->corners[row][column];
            point[0] = math_mix(bounds->west, bounds->east, (double)column / WARP_SQUARES);
            point[1] = math_mix(bounds->north, bounds->south, (double)row / WARP_SQUARES);
            bool exists = projection_from_degrees(projection, point);
            point[0] = turned_towards(point[0], middle[0], turn);
            georeference_to_pixel(&header->georeference, point);
            exists = exists && fabs(point[0]) + fabs(point[1]) < (double)INT64_MAX;
            for (int axis = 0; axis < 2; axis++)
                point[axis] = exists ? round_to(point[axis], PIXEL_PARTS) : NAN;
        }
    }
}

static double distance(const double from[2], const double to[2]) {
    double x = to[0] - from[0], y = to[1] - from[1];
    return sqrt(x * x + y * y);
}

// A projection of the whole Earth is cut along a meridian, so only steps to the east can jump.
static bool is_torn(const WarpGrid *grid) {
    for (int row = 0; row < CORNERS; row++) {
        double least = INFINITY, most = 0;
        for (int column = 0; column < WARP_SQUARES; column++) {
            double step = distance(grid->corners[row][column], grid->corners[row][column + 1]);
            least = fmin(least, step);
            most = fmax(most, step);
        }
        if (most > 1 && most > TEAR_RATIO * least)
            return true;
    }
    return false;
}

// Whether the world's sides run east and south along the edges of the raster's pixels.
static bool lines_up(const WarpGrid *grid) {
    const double *first = grid->corners[0][0], *last = grid->corners[WARP_SQUARES][WARP_SQUARES];
    for (int row = 0; row < CORNERS; row++) {
        for (int column = 0; column < CORNERS; column++) {
            double even[] = {
                math_mix(round_to(first[0], 1), round_to(last[0], 1), (double)column / WARP_SQUARES),
                math_mix(round_to(first[1], 1), round_to(last[1], 1), (double)row / WARP_SQUARES)};
            if (!(distance(grid->corners[row][column], even) < LINE_UP_TOLERANCE))
                return false;
        }
    }
    return fabs(last[0] - first[0]) > 0.5 && fabs(last[1] - first[1]) > 0.5;
}

// A map that lines up keeps the raster's pixels, and any other has smaller ones.
static void choose_size(MapPlacement *placement, bool is_heights) {
    const WarpGrid *grid = &placement->grid;
    const int middle = WARP_SQUARES / 2;
    double across = distance(grid->corners[middle][0], grid->corners[middle][WARP_SQUARES]);
    double down = distance(grid->corners[0][middle], grid->corners[WARP_SQUARES][middle]);
    bool is_aligned = lines_up(grid);
    double factor = is_aligned ? 1 : ENLARGEMENT, least = is_aligned ? 1 : LEAST_SIDE;
    placement->width = math_round(fmin(fmax(factor * across, least), PLACEMENT_MAX_SIDE));
    placement->height = math_round(fmin(fmax(factor * down, least), PLACEMENT_MAX_SIDE));
    placement->pixel_size =
        fmax(fmax(across / placement->width, down / placement->height), 1.0 / PIXEL_PARTS);
    if (is_aligned && MAX(across, down) < PLACEMENT_MAX_SIDE + 0.5)
        placement->method = WARP_NEAREST;
    else
        placement->method = is_heights && placement->pixel_size <= SMOOTH_REACH ? WARP_SMOOTH : WARP_COVER;
}

static bool goes_round(const Image *header, const Projection *projection) {
    const double *t = header->georeference.transform;
    return t[2] == 0 && t[4] == 0 && fabs(header->width * t[1] - projection_full_turn(projection)) < t[1] / 2;
}

static void move_grid(WarpGrid *grid, double columns, double rows) {
    for (int row = 0; row < CORNERS; row++) {
        for (int column = 0; column < CORNERS; column++) {
            grid->corners[row][column][0] += columns;
            grid->corners[row][column][1] += rows;
        }
    }
}

// The corners' least and greatest column and row, as west, south, east and north.
static Bounds box_of(const WarpGrid *grid) {
    Bounds box = BOUNDS_OF_NOTHING;
    for (int row = 0; row < CORNERS; row++)
        for (int column = 0; column < CORNERS; column++)
            if (!isnan(grid->corners[row][column][0]))
                bounds_include(&box, grid->corners[row][column]);
    return box;
}

// A world that lies beside the raster gets the nearest pixels.
static void choose_window(MapPlacement *placement, const Image *header, bool wraps) {
    Bounds box = box_of(&placement->grid);
    double margin = placement->method == WARP_NEAREST ? -LINE_UP_TOLERANCE : WINDOW_MARGIN;
    double turned = wraps && box.west - margin < 0 ? header->width : 0;
    double left = CLAMP(floor(box.west + turned - margin), 0.0, header->width - 1.0);
    double top = CLAMP(floor(box.south - margin), 0.0, header->height - 1.0);
    double right = CLAMP(ceil(box.east + turned + margin), left + 1, header->width + (wraps ? left : 0));
    double bottom = CLAMP(ceil(box.north + margin), top + 1, (double)header->height);
    placement->window =
        (ImageWindow){(uint32_t)left, (uint32_t)top, (uint32_t)(right - left), (uint32_t)(bottom - top)};
    move_grid(&placement->grid, turned - left, -top);
}

static void measure_coverage(MapPlacement *placement) {
    double width = placement->window.width, height = placement->window.height;
    int inside = 0;
    for (int row = 0; row < CORNERS; row++) {
        for (int column = 0; column < CORNERS; column++) {
            const double *point = placement->grid.corners[row][column];
            inside += point[0] >= 0 && point[0] <= width && point[1] >= 0 && point[1] <= height;
        }
    }
    Bounds box = box_of(&placement->grid);
    placement->overlaps = box.west < width && box.east > 0 && box.south < height && box.north > 0;
    placement->coverage = (double)inside / (CORNERS * CORNERS);
}

void placement_plan(MapPlacement *placement, const Image *header, Projection *projection,
                    const Bounds *bounds, bool is_heights) {
    WarpGrid *grid = &placement->grid;
    place_corners(grid, header, projection, bounds);
    placement->is_torn = is_torn(grid);
    choose_size(placement, is_heights);
    choose_window(placement, header, goes_round(header, projection));
    measure_coverage(placement);
    double size[] = {placement->window.width, placement->window.height};
    placement->is_window = placement->method == WARP_NEAREST &&
                           distance(grid->corners[0][0], (double[2]){0}) < 0.5 &&
                           distance(grid->corners[WARP_SQUARES][WARP_SQUARES], size) < 0.5;
}

// The corners round the world's edge, clockwise from the north-west.
static const double *edge_corner(const WarpGrid *grid, int index) {
    int side = index / WARP_SQUARES % 4, along = index % WARP_SQUARES, back = WARP_SQUARES - along;
    const int rows[] = {0, along, WARP_SQUARES, back}, columns[] = {along, WARP_SQUARES, back, 0};
    return grid->corners[rows[side]][columns[side]];
}

void placement_row_span(const MapPlacement *placement, uint32_t row, uint32_t *first, uint32_t *end) {
    double left = INFINITY, right = -INFINITY, width = placement->window.width;
    for (int i = 0; i < 4 * WARP_SQUARES; i++) {
        const double *from = edge_corner(&placement->grid, i), *to = edge_corner(&placement->grid, i + 1);
        if (MAX(from[1], to[1]) > row && MIN(from[1], to[1]) < row + 1) {
            left = fmin(left, MIN(from[0], to[0]));
            right = fmax(right, MAX(from[0], to[0]));
        }
    }
    *first = (uint32_t)CLAMP(floor(left), 0.0, width);
    *end = (uint32_t)CLAMP(ceil(right), (double)*first, width);
}
