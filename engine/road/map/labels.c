#include "engine/road/map/labels.h"

#include "engine/road/gazetteer/names.h"
#include "engine/road/map/place_names.h"
#include "engine/road/map/road_names.h"

#include <stdio.h>

// Pixels.
#define CLEARANCE 8
#define SHORTEST_BAR 60
#define BAR_FROM_LEFT 24
#define BAR_FROM_BOTTOM 20
#define BAR_TICK 6

#define BAR_COLOR 0x3d3833ff

_Static_assert(CITY_NAME_SIZE <= LABEL_TEXT_SIZE, "a name must fit in a label");

static void label_cells(const City *city, Labeller *labeller) {
    labeller_begin_layer(labeller, "cell-numbers", 0x28345aff, 16);
    for (size_t cell = 0; cell < city->cell_outlines.count; cell++) {
        char number[LABEL_TEXT_SIZE];
        snprintf(number, sizeof number, "%zu", cell);
        labeller_place(labeller, number,
                       (double[]){city->cells[cell].centroid_x, city->cells[cell].centroid_y}, vec(1, 0),
                       CLEARANCE);
    }
}

// Its length is 1, 2 or 5 times a power of ten.
static void draw_scale_bar(Context *context, Labeller *labeller) {
    const Viewport *view = &labeller->drawing->viewport;
    double length = 1, pixel = view->pixel;
    for (int step = 0; length < SHORTEST_BAR * pixel; step++)
        length *= step % 3 == 1 ? 2.5 : 2;
    double x = view->left + BAR_FROM_LEFT * pixel, y = view->top - (view->height - BAR_FROM_BOTTOM) * pixel,
           tick = BAR_TICK * pixel;
    double bar[] = {x, y + tick, x, y, x + length, y, x + length, y + tick},
           centre[] = {x + length / 2, y + 2 * tick};
    drawing_copy_points(context, labeller->drawing,
                        (LayerStyle){"scale-bar", .stroke = BAR_COLOR, .width = 1.5 * pixel}, SHAPE_LINE, bar,
                        COUNT_OF(bar) / 2);
    char text[LABEL_TEXT_SIZE];
    snprintf(text, sizeof text, "%g %s", length < 1000 ? length : length / 1000, length < 1000 ? "m" : "km");
    labeller_begin_layer(labeller, "scale", BAR_COLOR, 13);
    labeller_place(labeller, text, centre, vec(1, 0), 2 * CLEARANCE);
}

void city_draw_labels(Context *context, const MapText *text, Drawing *drawing) {
    Labeller labeller;
    if (!labeller_open(&labeller, context, drawing))
        return;
    if (text->has_scale_bar)
        draw_scale_bar(context, &labeller);
    if (text->numbers_cells)
        label_cells(text->city, &labeller);
    if (text->names_places)
        city_label_places(context, text->city,
                          (PlaceList){text->city->spawn_point_count, text->city->spawn_points}, &labeller);
    if (text->names_roads)
        city_label_roads(context, text->city, text->roads, &labeller);
    context_free(context, labeller.taken);
}

size_t city_labels_memory(const City *city, const Viewport *viewport) {
    return labeller_memory(viewport) + city_place_labels_memory(city) + city_road_labels_memory(city);
}
