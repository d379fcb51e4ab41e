// The terrain and the water: one grid of triangles, cut along the shore.
#include "engine/road/model.h"

#include "engine/road/polygon_map.h"

#define MAX_SQUARES 1024 // along a side
#define USUAL_SQUARES 300

static double grid_x(const Modeller *modeller, int column) {
    return modeller->model->low[0] + column * modeller->step_x;
}

static double grid_y(const Modeller *modeller, int row) {
    return modeller->model->low[1] + row * modeller->step_y;
}

static float grid_height(const Modeller *modeller, int column, int row) {
    return modeller->heights ? modeller->heights[(size_t)row * (modeller->columns + 1) + column] : 0;
}

static void find_parks(Modeller *modeller) {
    const City *city = modeller->city;
    PolygonMap parks;
    if (!polygon_map_open(&parks, modeller->context, modeller->columns + 1, modeller->rows + 1, false))
        return;
    for (size_t block = 0; block < city->block_count; block++) {
        const uint32_t *start = &city->ring_starts[city->block_starts[block]], size = start[1] - start[0];
        double points[2][2];
        for (uint32_t i = 0; i <= size && city->block_uses[block] == BLOCK_PARK; i++) {
            const double *node = city->positions + 3 * (size_t)city->ring_nodes[start[0] + i % size];
            points[i % 2][0] = (node[0] - modeller->model->low[0]) / modeller->step_x + 0.5;
            points[i % 2][1] = (node[1] - modeller->model->low[1]) / modeller->step_y + 0.5;
            if (i > 0)
                polygon_map_edge(&parks, points[0], points[1]);
        }
        polygon_map_fill(&parks);
    }
    modeller->in_park = parks.pixels;
}

void model_lay_ground(Modeller *modeller) {
    const CityModel *model = modeller->model;
    const Raster *elevation = &modeller->city->ground.maps[MAP_ELEVATION];
    double width = model->high[0] - model->low[0], height = model->high[1] - model->low[1],
           longer = MAX(width, height);
    double step = MAX(MIN(longer / USUAL_SQUARES, 35), longer / MAX_SQUARES);
    modeller->columns = MAX(math_round(width / step), 1);
    modeller->rows = MAX(math_round(height / step), 1);
    modeller->step_x = width / modeller->columns;
    modeller->step_y = height / modeller->rows;
    find_parks(modeller);
    if (!elevation->pixels)
        return;
    float *out =
        CONTEXT_NEW_HOST(modeller->context, float, (size_t)(modeller->columns + 1) * (modeller->rows + 1));
    modeller->heights = out;
    for (int row = 0; out && row <= modeller->rows; row++)
        for (int column = 0; column <= modeller->columns; column++)
            *out++ = raster_smooth(elevation,
                                   vec((float)grid_x(modeller, column), (float)grid_y(modeller, row)), true);
}

// Each square is cut from its south-west corner to its north-east one.
double model_ground_height(const Modeller *modeller, double x, double y) {
    if (!modeller->heights)
        return 0;
    x = (x - modeller->model->low[0]) / modeller->step_x;
    y = (y - modeller->model->low[1]) / modeller->step_y;
    int column = raster_clamp(x, modeller->columns), row = raster_clamp(y, modeller->rows);
    double across = x - column, up = y - row, more = MAX(across, up), less = MIN(across, up);
    double between = grid_height(modeller, column + (across >= up), row + (across < up));
    return (1 - more) * grid_height(modeller, column, row) + (more - less) * between +
           less * grid_height(modeller, column + 1, row + 1);
}

typedef struct {
    double x, y, height;
    float inside;   // the part that is being built, where it is positive
    uint32_t index; // in the builder, or ROAD_NONE
} Corner;

static Color land_color(const Modeller *modeller, double x, double y) {
    const Ground *ground = &modeller->city->ground;
    size_t column = (size_t)((x - modeller->model->low[0]) / modeller->step_x + 0.5);
    size_t row = (size_t)((y - modeller->model->low[1]) / modeller->step_y + 0.5);
    if (modeller->in_park[row * (modeller->columns + 1) + column])
        return 0x8fb872ff;
    Vec point = vec((float)x, (float)y);
    double people = math_smoothstep(5, 110, raster_smooth(&ground->maps[MAP_POPULATION], point, false));
    double woods = math_smoothstep(100, 150, raster_smooth(&ground->maps[MAP_BLOCKADES], point, false));
    return color_mix(color_mix(0xa9c286ff, 0xcfcbbaff, people), 0x6f9a5eff, woods);
}

static uint32_t use_corner(const Modeller *modeller, Corner *corner) {
    if (corner->index == ROAD_NONE) {
        Color color = modeller->builder->chunk.colors ? land_color(modeller, corner->x, corner->y) : 0;
        corner->index = model_vertex(modeller, corner->x, corner->y, corner->height, color);
    }
    return corner->index;
}

static uint32_t use_crossing(const Modeller *modeller, const Corner *from, const Corner *to) {
    double share = from->inside / (from->inside - to->inside);
    share = CLAMP(share, 0.02, 0.98); // or rounding would leave triangles with no area
    Corner crossing = {math_mix(from->x, to->x, share), math_mix(from->y, to->y, share),
                       math_mix(from->height, to->height, share), 0, ROAD_NONE};
    return use_corner(modeller, &crossing);
}

static void add_clipped(const Modeller *modeller, Corner *a, Corner *b, Corner *c) {
    Corner *corners[] = {a, b, c, a};
    uint32_t kept[4], count = 0;
    for (int i = 0; i < 3; i++) {
        if (corners[i]->inside > 0)
            kept[count++] = use_corner(modeller, corners[i]);
        if ((corners[i]->inside > 0) != (corners[i + 1]->inside > 0))
            kept[count++] = use_crossing(modeller, corners[i], corners[i + 1]);
    }
    for (uint32_t i = 2; i < count; i++)
        builder_triangle(modeller->builder, kept[0], kept[i - 1], kept[i]);
}

static Corner corner_at(const Modeller *modeller, int column, int row, float side) {
    double x = grid_x(modeller, column), y = grid_y(modeller, row);
    float water = raster_smooth(&modeller->city->ground.maps[MAP_WATER], vec((float)x, (float)y), false);
    return (Corner){x, y, grid_height(modeller, column, row), side * (water - (GROUND_SOLID - 0.4999F)),
                    ROAD_NONE};
}

// `side` is 1 for the water and -1 for the land.
static void add_surface(const Modeller *modeller, float side) {
    for (int row = 0; row < modeller->rows && context_ok(modeller->context); row++) {
        builder_reserve(modeller->builder, 6 * ((size_t)modeller->columns + 1));
        Corner south = corner_at(modeller, 0, row, side), north = corner_at(modeller, 0, row + 1, side);
        for (int column = 1; column <= modeller->columns; column++) {
            Corner south_east = corner_at(modeller, column, row, side);
            Corner north_east = corner_at(modeller, column, row + 1, side);
            add_clipped(modeller, &south, &south_east, &north_east);
            add_clipped(modeller, &south, &north_east, &north);
            south = south_east;
            north = north_east;
        }
    }
}

// Walks the edge counter-clockwise, hanging a wall from it.
static void add_sides(const Modeller *modeller) {
    double floor = INFINITY;
    for (int row = 0; row <= modeller->rows; row++)
        for (int column = 0; column <= modeller->columns; column++)
            floor = MIN(floor, grid_height(modeller, column, row));
    floor -= 0.015 * modeller->columns * modeller->step_x;
    builder_part(modeller->builder, "sides", 0x9a8a74ff, false);
    builder_reserve(modeller->builder, 4 * (size_t)(modeller->columns + modeller->rows + 1));
    int column = 0, row = 0, width = modeller->columns, height = modeller->rows;
    for (int step = 0; step <= 2 * (width + height); step++) {
        double x = grid_x(modeller, column), y = grid_y(modeller, row);
        uint32_t top = model_vertex(modeller, x, y, grid_height(modeller, column, row), 0);
        model_vertex(modeller, x, y, floor, 0);
        if (step > 0)
            builder_quad(modeller->builder, top - 2, top - 1, top + 1, top);
        int side = (step >= width) + (step >= width + height) + (step >= 2 * width + height);
        column += (side == 0) - (side == 2);
        row += (side == 1) - (side == 3);
    }
}

void model_add_ground(const Modeller *modeller) {
    if (modeller->model->has_sides)
        add_sides(modeller);
    builder_part(modeller->builder, "terrain", 0xa9c286ff, true);
    add_surface(modeller, -1);
    builder_part(modeller->builder, "water", 0x6fa8c9ff, false);
    if (modeller->city->ground.maps[MAP_WATER].pixels)
        add_surface(modeller, 1);
}
