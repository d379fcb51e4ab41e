// Places are named from the largest down. From afar the small ones are left out, and the rest get a dot. From
// so near that a place no longer fits the picture, its name gives way to those of its streets.
#include "engine/road/map/place_names.h"

#include "engine/road/gazetteer/names.h"
#include "kernels/blocks/setting.h"

#include <stdlib.h>

// A place is named while its radius is between so many pixels.
#define LEAST_RADIUS 5.0
#define MOST_RADIUS 1800.0
#define ALWAYS_NAMED 12   // so many of the largest in view, however small
#define DOTTED_PIXEL 25.0 // metres
#define DOT_RADIUS 2.6    // pixels
#define DOT_OUTLINE 1.2   // pixels

const PlaceStyle place_styles[PLACE_KIND_COUNT] = {
    [PLACE_HAMLET] = {11, 14, 0x6a655dff},
    [PLACE_VILLAGE] = {12.5, 20, 0x48443eff},
    [PLACE_TOWN] = {15.5, 20, 0x2e2b27ff},
    [PLACE_CITY] = {21, 20, 0x1c1a18ff},
};

static int compare_ranks(const void *one, const void *other) {
    uint64_t a = *(const uint64_t *)one, b = *(const uint64_t *)other;
    return (a > b) - (a < b);
}

static uint32_t place_at(PlaceList list, size_t entry) {
    return list.places ? list.places[entry] : (uint32_t)entry;
}

// Lists the entries in view from the largest down, each in the low half of its rank.
static size_t rank_places(const City *city, PlaceList list, const Viewport *viewport, uint64_t *ranks) {
    size_t count = 0;
    for (size_t entry = 0; entry < list.count; entry++) {
        PixelPoint at = viewport_to_pixels(viewport, list.centres + 2 * entry);
        if (viewport_shows(viewport, (PixelBox){at.x, at.y, at.x, at.y}, 0))
            ranks[count++] =
                (uint64_t)(UINT32_MAX - city_place_population(city, place_at(list, entry))) << 32 | entry;
    }
    qsort(ranks, count, sizeof *ranks, compare_ranks);
    return count;
}

static bool suits_scale(const City *city, uint32_t place, size_t rank, double pixel) {
    double radius = place_radius((Place){.population = city_place_population(city, place)}) / pixel;
    return radius <= MOST_RADIUS && (radius >= LEAST_RADIUS || rank < ALWAYS_NAMED);
}

// A name stands above its dot, or else below it. One that the picture's side would cut moves in.
static bool label_place(const City *city, uint32_t place, const double *at, Labeller *labeller) {
    const Viewport *view = &labeller->drawing->viewport;
    Name name = city_place_name(city, place);
    double size = labeller->layer->style.size, inset = labeller_width(labeller, name.text) / 2 + 1.5 * size;
    double x = CLAMP(at[0], view->left + inset, view->left + view->width * view->pixel - inset);
    double lift = size / 2 + 2 * DOT_RADIUS * view->pixel,
           clearance = place_styles[city_place_kind(city, place)].clearance;
    return labeller_place(labeller, name.text, (double[]){x, at[1] + lift}, vec(1, 0), clearance) ||
           labeller_place(labeller, name.text, (double[]){x, at[1] - lift}, vec(1, 0), clearance);
}

static bool has_room_for_dot(const Viewport *viewport, const double *centre) {
    PixelPoint at = viewport_to_pixels(viewport, centre);
    return viewport_shows(viewport, (PixelBox){at.x, at.y, at.x, at.y}, -(DOT_RADIUS + DOT_OUTLINE));
}

void city_label_places(Context *context, const City *city, PlaceList list, Labeller *labeller) {
    double pixel = labeller->drawing->viewport.pixel;
    uint64_t *ranks = CONTEXT_NEW_HOST(context, uint64_t, list.count);
    double *dots = CONTEXT_NEW_HOST(context, double, 2 * list.count);
    if (!context_ok(context))
        return;
    size_t count = rank_places(city, list, &labeller->drawing->viewport, ranks), named = 0;
    PlaceKind current = PLACE_KIND_COUNT;
    for (size_t rank = 0; rank < count; rank++) {
        uint32_t entry = (uint32_t)ranks[rank], place = place_at(list, entry);
        const double *centre = list.centres + 2 * (size_t)entry;
        if (!suits_scale(city, place, rank, pixel))
            continue;
        if (city_place_kind(city, place) != current) {
            current = city_place_kind(city, place);
            labeller_begin_layer(labeller, "place-names", place_styles[current].color,
                                 place_styles[current].size);
        }
        if (label_place(city, place, centre, labeller) &&
            has_room_for_dot(&labeller->drawing->viewport, centre))
            memcpy(dots + 2 * named++, centre, 2 * sizeof *dots);
    }
    if (pixel >= DOTTED_PIXEL)
        drawing_copy_points(
            context, labeller->drawing,
            (LayerStyle){"places", 0xffffffff, 0x48443eff, DOT_OUTLINE * pixel, DOT_RADIUS * pixel},
            SHAPE_DOT, dots, named);
    context_free(context, ranks);
    context_free(context, dots);
}

size_t city_place_labels_memory(const City *city) {
    return city->spawn_point_count * (sizeof(uint64_t) + 4 * sizeof(double));
}
