// Writes names along the straight stretches of ways, wherever no other label is in the way.
#include "engine/lettering.h"
#include "engine/road/map.h"

#include <stdio.h>

#define TILE 8 // pixels: labels keep apart by marking tiles of this size
#define MAX_WAY 512

typedef struct {
    const City *city;
    const Viewport *viewport;
    const DrawingSink *sink;
    uint8_t *taken;
    int columns, rows;
    bool highways; // which ways are being named
    double size;   // of the text, in metres
} Labeller;

// Tests the tiles along a label, or with `marks` takes them and those beside them.
static bool visit_tiles(Labeller *labeller, const double *from, const double *to, bool marks) {
    double x0, y0, x1, y1;
    viewport_to_pixels(labeller->viewport, from, &x0, &y0);
    viewport_to_pixels(labeller->viewport, to, &x1, &y1);
    int steps = (int)((fabs(x1 - x0) + fabs(y1 - y0)) / TILE) + 1;
    for (int step = 0; step <= steps; step++) {
        double x = math_mix(x0, x1, (double)step / steps) / TILE,
               y = math_mix(y0, y1, (double)step / steps) / TILE;
        if (x < 2 || y < 2 || x >= labeller->columns - 2 || y >= labeller->rows - 2)
            return false;
        uint8_t *tile = labeller->taken + (size_t)y * labeller->columns + (size_t)x;
        if (!marks && *tile)
            return false;
        for (int row = -2; marks && row <= 2; row++)
            memset(tile + (ptrdiff_t)row * labeller->columns - 2, 1, 5);
    }
    return true;
}

static bool place_label(Labeller *labeller, const char *text, const double *centre, Vec direction) {
    direction = vec_facing(direction, vec(1, 1e-3F));
    double half = lettering_width(text) * labeller->size / 2;
    double from[] = {centre[0] - half * direction.x, centre[1] - half * direction.y};
    double points[] = {centre[0], centre[1], centre[0] + half * direction.x, centre[1] + half * direction.y};
    if (!visit_tiles(labeller, from, points + 2, false))
        return false;
    visit_tiles(labeller, from, points + 2, true);
    labeller->sink->take(labeller->sink->state, &(Shape){SHAPE_TEXT, points, 2, .text = text});
    return true;
}

// Labels the run of edges from `first` that is just long enough for the name, if it is straight.
static bool label_stretch(Labeller *labeller, const char *name, const uint32_t *halves, size_t first,
                          size_t count) {
    const City *city = labeller->city;
    double needed = lettering_width(name) * labeller->size, length = 0;
    size_t last = first;
    while (last < count && length < needed)
        length += city_edge_length(city, halves[last++] / 2);
    const double *from = city_tail(city, halves[first]), *to = city_tail(city, halves[last - 1] ^ 1);
    Vec chord = vec((float)(to[0] - from[0]), (float)(to[1] - from[1]));
    if (length < needed || vec_length(chord) < 0.997 * length)
        return false;
    double centre[] = {(from[0] + to[0]) / 2, (from[1] + to[1]) / 2};
    return place_label(labeller, name, centre, vec_unit(chord, chord));
}

static void label_way(void *state, const uint32_t *halves, size_t count) {
    Labeller *labeller = state;
    if (((labeller->city->flags[halves[0] / 2] & EDGE_HIGHWAY) != 0) != labeller->highways)
        return;
    char name[CITY_NAME_SIZE];
    city_way_name(labeller->city, halves[0], name);
    for (size_t attempt = 0; attempt < count; attempt++)
        if (label_stretch(labeller, name, halves, (count / 3 + attempt) % count, count))
            return;
}

static void begin_text(Labeller *labeller, const char *layer, Color color, double pixels) {
    double pixel = labeller->viewport->pixel;
    labeller->size = pixels * pixel;
    drawing_layer(labeller->sink, (Layer){layer, color, 0xffffffe6, 2.6 * pixel, labeller->size});
}

static void label_cells(Labeller *labeller) {
    begin_text(labeller, "cell-numbers", 0x28345aff, 16);
    for (size_t cell = 0; cell < labeller->city->cell_outlines.count; cell++) {
        char number[24];
        snprintf(number, sizeof number, "%zu", cell);
        double centre[] = {labeller->city->cells[cell].centroid_x, labeller->city->cells[cell].centroid_y};
        place_label(labeller, number, centre, vec(1, 0));
    }
}

static void draw_scale_bar(Labeller *labeller) {
    const Viewport *view = labeller->viewport;
    double length = 1, pixel = view->pixel;
    for (int step = 0; length < 60 * pixel; step++)
        length *= step % 3 == 1 ? 2.5 : 2;
    double x = view->left + 24 * pixel, y = view->top - (view->height - 20) * pixel, tick = 6 * pixel;
    double bar[] = {x, y + tick, x, y, x + length, y, x + length, y + tick},
           centre[] = {x + length / 2, y + 2 * tick};
    drawing_layer(labeller->sink, (Layer){"scale-bar", .stroke = 0x3d3833ff, .width = 1.5 * pixel});
    drawing_shape(labeller->sink, SHAPE_LINE, bar, 4);
    char text[32];
    snprintf(text, sizeof text, "%g %s", length < 1000 ? length : length / 1000, length < 1000 ? "m" : "km");
    begin_text(labeller, "scale", 0x3d3833ff, 13);
    place_label(labeller, text, centre, vec(1, 0));
}

void city_emit_labels(Context *context, const City *city, const Viewport *viewport, bool numbers_cells,
                      const DrawingSink *sink) {
    Labeller labeller = {city, viewport, sink, .columns = viewport->width / TILE,
                         .rows = viewport->height / TILE};
    labeller.taken = CONTEXT_NEW_ZEROED(context, uint8_t, (size_t)labeller.columns * labeller.rows);
    if (!labeller.taken)
        return;
    draw_scale_bar(&labeller);
    if (numbers_cells)
        label_cells(&labeller);
    double block = city->figures[FIGURE_STREET_LENGTH] / viewport->pixel;
    labeller.highways = true;
    begin_text(&labeller, "highway-names", 0x5b3d12ff, 13);
    if (block > 6)
        city_visit_ways(context, city, MAX_WAY, label_way, &labeller);
    labeller.highways = false;
    begin_text(&labeller, "street-names", 0x55504aff, 11);
    if (block > 45)
        city_visit_ways(context, city, MAX_WAY, label_way, &labeller);
    context_free(context, labeller.taken);
}
