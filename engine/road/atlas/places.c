// From afar a place gives way to any larger one that is close to it on the map, since a viewer could show
// only one of their names. So a tile has a bounded number of places, however many the world has.
#include "engine/road/atlas/places.h"

#include "engine/road/gazetteer/attributes.h"

#include <stdlib.h>

#define FEW_PLACES 12 // a world of no more has them all at every scale
#define LEAST_GAP 16  // pixels; a vector tile is enlarged up to twice, and a name is wider than that

// The largest pixels, in metres.
static const double last_pixels[PLACE_KIND_COUNT] = {
    [PLACE_HAMLET] = 40, [PLACE_VILLAGE] = 160, [PLACE_TOWN] = 1300, [PLACE_CITY] = INFINITY};

typedef struct {
    double x, y;
    uint32_t place, population;
} Settlement;

static int compare_eastings(const void *one, const void *other) {
    double a = ((const Settlement *)one)->x, b = ((const Settlement *)other)->x;
    return (a > b) - (a < b);
}

static bool is_larger(const Settlement *one, const Settlement *other) {
    return one->population != other->population ? one->population > other->population
                                                : one->place < other->place;
}

// The metres from one of a list that runs from west to east to the nearest larger place, or `most`.
static double isolation(const Settlement *list, ptrdiff_t count, ptrdiff_t own, double most) {
    for (int step = -1; step <= 1; step += 2) {
        for (ptrdiff_t at = own + step; at >= 0 && at < count; at += step) {
            double east = list[at].x - list[own].x, north = list[at].y - list[own].y;
            if (fabs(east) >= most)
                break;
            if (is_larger(&list[at], &list[own]))
                most = MIN(most, sqrt(east * east + north * north));
        }
    }
    return most;
}

static void measure_places(const City *city, Settlement *list, ShownBox *boxes) {
    uint32_t count = (uint32_t)city->spawn_point_count;
    for (uint32_t place = 0; place < count; place++) {
        const double *centre = city->spawn_points + 2 * (size_t)place;
        list[place] = (Settlement){centre[0], centre[1], place, city_place_population(city, place)};
        boxes[place] = BOX_OF_NOTHING;
        shown_box_include(&boxes[place], centre);
    }
    qsort(list, count, sizeof *list, compare_eastings);
    for (uint32_t at = 0; at < count; at++) {
        double most = LEAST_GAP * last_pixels[city_place_kind(city, list[at].place)];
        boxes[list[at].place].last_pixel =
            count <= FEW_PLACES ? INFINITY : (float)(isolation(list, count, at, most) / LEAST_GAP);
    }
}

BoxTree place_tree_build(Context *context, const City *city) {
    ShownBox *boxes = CONTEXT_NEW(context, ShownBox, city->spawn_point_count);
    Settlement *list = CONTEXT_NEW(context, Settlement, city->spawn_point_count);
    if (boxes && list)
        measure_places(city, list, boxes);
    context_free(context, list);
    return box_tree_build(context, boxes, city->spawn_point_count, city_extent(city));
}

size_t place_tree_memory(const City *city) {
    return box_tree_memory(city->spawn_point_count) + city->spawn_point_count * sizeof(Settlement);
}
