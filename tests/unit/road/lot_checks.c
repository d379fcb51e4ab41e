#include "tests/unit/road/road_checks.h"

#include <stdlib.h>

typedef struct {
    const double *corners;
    uint32_t count;
    double low[2], high[2];
} Parcel;

static Parcel plot_of(const double *corners, uint32_t count) {
    Parcel plot = {corners, count, {INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; i < 2 * (size_t)count; i++) {
        plot.low[i % 2] = fmin(plot.low[i % 2], corners[i]);
        plot.high[i % 2] = fmax(plot.high[i % 2], corners[i]);
    }
    return plot;
}

static Parcel plot_at(const Polygons *polygons, size_t index) {
    uint32_t count;
    const double *corners = polygon_corners(polygons, index, &count);
    return plot_of(corners, count);
}

static const double *corner(const Parcel *plot, size_t index) {
    return plot->corners + 2 * (index % plot->count);
}

static double side_of(const double *a, const double *b, const double *point) {
    return (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0]);
}

static double to_segment(const double *a, const double *b, const double *point) {
    double x = b[0] - a[0], y = b[1] - a[1];
    double share = fmin(fmax(((point[0] - a[0]) * x + (point[1] - a[1]) * y) / (x * x + y * y), 0), 1);
    return hypot(a[0] + share * x - point[0], a[1] + share * y - point[1]);
}

// 0 where they meet. Anything over `enough` may be given as infinite.
static double gap(const Parcel *one, const Parcel *other, double enough) {
    for (int axis = 0; axis < 2; axis++)
        if (one->low[axis] > other->high[axis] + enough || other->low[axis] > one->high[axis] + enough)
            return INFINITY;
    if (road_polygon_holds(one->corners, one->count, other->corners) ||
        road_polygon_holds(other->corners, other->count, one->corners))
        return 0;
    double least = INFINITY;
    for (size_t i = 0; i < one->count; i++) {
        for (size_t j = 0; j < other->count; j++) {
            const double *a = corner(one, i), *b = corner(one, i + 1), *c = corner(other, j),
                         *d = corner(other, j + 1);
            if (side_of(a, b, c) * side_of(a, b, d) < 0 && side_of(c, d, a) * side_of(c, d, b) < 0)
                return 0;
            least = fmin(least, fmin(to_segment(a, b, c), to_segment(c, d, a)));
        }
    }
    return least;
}

static double gap_to_kerbs(const City *city, const Parcel *plot) {
    double least = INFINITY;
    for (uint32_t edge = 0; edge < city->edge_count; edge++) {
        const double *from = city_tail(city, 2 * edge), *to = city_tail(city, 2 * edge + 1);
        if (from[1] > plot->high[1] + 15 || to[1] < plot->low[1] - 15)
            continue;
        double ends[] = {from[0], from[1], to[0], to[1]};
        Parcel road = plot_of(ends, 2);
        least = fmin(least, gap(plot, &road, 15) - city_half_width(city, edge));
    }
    return least;
}

static bool block_holds(const City *city, uint32_t block, const double *point) {
    bool holds = false;
    for (uint32_t ring = city->block_starts[block]; ring < city->block_starts[block + 1]; ring++) {
        uint32_t start = city->ring_starts[ring], size = city->ring_starts[ring + 1] - start;
        double *corners = malloc(2 * sizeof(double) * size);
        for (size_t i = 0; i < size; i++)
            memcpy(corners + 2 * i, city->positions + 3 * (size_t)city->ring_nodes[start + i],
                   2 * sizeof(double));
        holds ^= road_polygon_holds(corners, size, point);
        free(corners);
    }
    return holds;
}

static void check_lots(const City *city, double furthest) {
    Parcel *lots = malloc(city->lots.count * sizeof *lots);
    for (size_t lot = 0; lot < city->lots.count; lot++) {
        lots[lot] = plot_at(&city->lots, lot);
        assert_true(block_holds(city, city->lot_blocks[lot], lots[lot].corners));
        assert_between(gap_to_kerbs(city, &lots[lot]), 0.01, furthest);
        for (size_t other = 0; other < lot; other++)
            if (lots[other].high[1] >= lots[lot].low[1] && gap(&lots[lot], &lots[other], 0) == 0)
                fail_msg("lots %zu and %zu overlap", other, lot);
    }
    free(lots);
}

// Each stands inside a lot of its own, and so clear of the roads and of the others.
static void check_buildings(const City *city) {
    for (size_t index = 0; index < city->buildings.count; index++) {
        Parcel building = plot_at(&city->buildings, index),
               lot = plot_at(&city->lots, city->building_lots[index]);
        assert_true(index == 0 || city->building_lots[index - 1] < city->building_lots[index]);
        assert_true(city->building_heights[index] >= 3);
        double area = 0;
        for (size_t i = 0; i < building.count; i++) {
            area += side_of(building.corners, corner(&building, i), corner(&building, i + 1));
            assert_true(road_polygon_holds(lot.corners, lot.count, corner(&building, i)));
            assert_false(road_segment_is_on(city, MAP_WATER, corner(&building, i), corner(&building, i + 1)));
            assert_false(
                road_segment_is_on(city, MAP_BLOCKADES, corner(&building, i), corner(&building, i + 1)));
        }
        assert_true(area > 0);
    }
}

void road_check_lots(const City *city, double furthest) {
    check_lots(city, furthest);
    check_buildings(city);
}
