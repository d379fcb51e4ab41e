#include "engine/road/map/labels.h"

#include "engine/road/gazetteer/names.h"
#include "engine/road/map/place_names.h"
#include "engine/road/map/road_names.h"

#include <stdio.h>

#define CLEARANCE 8 // pixels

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

static void draw_scale_bar(Context *context, Labeller *labeller) {
    const Viewport *view = &labeller->drawing->viewport;
    double length = 1, pixel = view->pixel;
    for (int step = 0; length < 60 * pixel; step++)
        length *= step % 3 == 1 ? 2.5 : 2;
    double x = view->left + 24 * pixel, y = view->top - (view->height - 20) * pixel, tick = 6 * pixel;
    double bar[] = {x, y + tick, x, y, x + length, y, x + length, y + tick},
           centre[] = {x + length / 2, y + 2 * tick};
    drawing_copy_points(context, labeller->drawing,
                        (LayerStyle){"scale-bar", .stroke = 0x3d3833ff, .width = 1.5 * pixel}, SHAPE_LINE,
                        bar, COUNT_OF(bar) / 2);
    char text[LABEL_TEXT_SIZE];
    snprintf(text, sizeof text, "%g %s", length < 1000 ? length : length / 1000, length < 1000 ? "m" : "km");
    labeller_begin_layer(labeller, "scale", 0x3d3833ff, 13);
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
