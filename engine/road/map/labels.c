// Writes names along the straight stretches of ways, wherever no other label is in the way. Each label
// depends on those before it, so the host places them, but it looks only at the ways that a kernel finds in
// view.
#include "engine/road/map/labels.h"

#include "engine/road/ways.h"
#include "kernels/road_map/map.h"
#include "kernels/runtime/primitives.h"

#include <stdio.h>

#define TILE 8      // pixels: labels keep apart by marking tiles of this size
#define CLEARANCE 2 // the tiles that a label takes on each side of those that it lies on
#define MAX_WAY 512
#define LEAST_STRAIGHTNESS 0.997 // a named stretch's chord over its length

// Roads are named only if a block is wider than so many pixels.
#define HIGHWAY_NAME_BLOCK 6
#define STREET_NAME_BLOCK 45

_Static_assert(CITY_NAME_SIZE <= LABEL_TEXT_SIZE, "a name must fit in a label");

typedef struct {
    Context *context;
    const City *city;
    Drawing *drawing;
    uint8_t *taken;
    int columns, rows;
    Label *next_label; // in a block with room for all that the picture can hold
    Layer *layer;      // that labels are added to
} Labeller;

// Returns whether the tiles along a label are free. With `marks` it takes them instead, and those beside them
// too.
static bool visit_tiles(Labeller *labeller, const double *from, const double *to, bool marks) {
    const Viewport *viewport = &labeller->drawing->viewport;
    PixelPoint begin = viewport_to_pixels(viewport, from), end = viewport_to_pixels(viewport, to);
    int steps = (int)((fabs(end.x - begin.x) + fabs(end.y - begin.y)) / TILE) + 1;
    for (int step = 0; step <= steps; step++) {
        double x = math_mix(begin.x, end.x, (double)step / steps) / TILE,
               y = math_mix(begin.y, end.y, (double)step / steps) / TILE;
        if (x < CLEARANCE || y < CLEARANCE || x >= labeller->columns - CLEARANCE ||
            y >= labeller->rows - CLEARANCE)
            return false;
        uint8_t *tile = labeller->taken + (size_t)y * labeller->columns + (size_t)x;
        if (!marks && *tile)
            return false;
        for (int row = -CLEARANCE; marks && row <= CLEARANCE; row++)
            memset(tile + (ptrdiff_t)row * labeller->columns - CLEARANCE, 1, 2 * CLEARANCE + 1);
    }
    return true;
}

static bool place_label(Labeller *labeller, const char *text, const double *centre, Vec direction) {
    direction = vec_facing(direction, vec(1, 1e-3F));
    double half = lettering_width(text) * labeller->layer->style.size / 2;
    double from[] = {centre[0] - half * direction.x, centre[1] - half * direction.y};
    Label label = {
        "", {centre[0], centre[1]}, {centre[0] + half * direction.x, centre[1] + half * direction.y}};
    if (!visit_tiles(labeller, from, label.toward, false))
        return false;
    visit_tiles(labeller, from, label.toward, true);
    snprintf(label.text, sizeof label.text, "%s", text);
    *labeller->next_label++ = label;
    labeller->layer->labels.count++;
    return true;
}

// Labels the run of edges from `first` that is just long enough for the name, if it is straight.
static bool label_stretch(Labeller *labeller, const char *name, const uint32_t *halves, size_t first,
                          size_t count) {
    const City *city = labeller->city;
    double needed = lettering_width(name) * labeller->layer->style.size, length = 0;
    size_t last = first;
    while (last < count && length < needed)
        length += city_edge_length(city, halves[last++] / 2);
    const double *from = city_tail(city, halves[first]), *to = city_tail(city, halves[last - 1] ^ 1);
    Vec chord = vec((float)(to[0] - from[0]), (float)(to[1] - from[1]));
    if (length < needed || vec_length(chord) < LEAST_STRAIGHTNESS * length)
        return false;
    double centre[] = {(from[0] + to[0]) / 2, (from[1] + to[1]) / 2};
    return place_label(labeller, name, centre, vec_unit(chord, chord));
}

static void label_way(void *state, const uint32_t *halves, size_t count) {
    Labeller *labeller = state;
    char name[CITY_NAME_SIZE];
    city_way_name(labeller->city, halves[0], name);
    for (size_t attempt = 0; attempt < count; attempt++)
        if (label_stretch(labeller, name, halves, (count / 3 + attempt) % count, count))
            return;
}

static void label_roads(Labeller *labeller, Shapes roads) {
    Context *context = labeller->context;
    uint64_t mark = context_mark(context);
    ShownRoadArgs args = {roads, CONTEXT_NEW(context, uint8_t, roads.count)};
    uint32_t *edges = CONTEXT_NEW(context, uint32_t, roads.count);
    map_find_shown_roads(context, roads.count, &args);
    uint32_t count = primitive_compact(context, args.is_shown, roads.count, edges);
    edges = context_fetch(context, edges, count * sizeof *edges);
    if (context_ok(context))
        city_visit_ways_of(context, labeller->city, edges, count, MAX_WAY, label_way, labeller);
    context_release(context, mark);
}

static void begin_text(Labeller *labeller, const char *name, Color color, double pixels) {
    Drawing *drawing = labeller->drawing;
    double pixel = drawing->viewport.pixel;
    drawing_add(drawing, (Layer){{name, color, 0xffffffe6, 2.6 * pixel, pixels * pixel},
                                 SHAPE_TEXT,
                                 .labels = {labeller->next_label}});
    labeller->layer = &drawing->layers[drawing->layer_count - 1];
}

static void label_cells(Labeller *labeller) {
    begin_text(labeller, "cell-numbers", 0x28345aff, 16);
    for (size_t cell = 0; cell < labeller->city->cell_outlines.count; cell++) {
        double centre[] = {labeller->city->cells[cell].centroid_x, labeller->city->cells[cell].centroid_y};
        if (!visit_tiles(labeller, centre, centre, false))
            continue;
        char number[LABEL_TEXT_SIZE];
        snprintf(number, sizeof number, "%zu", cell);
        place_label(labeller, number, centre, vec(1, 0));
    }
}

static void draw_scale_bar(Labeller *labeller) {
    const Viewport *view = &labeller->drawing->viewport;
    double length = 1, pixel = view->pixel;
    for (int step = 0; length < 60 * pixel; step++)
        length *= step % 3 == 1 ? 2.5 : 2;
    double x = view->left + 24 * pixel, y = view->top - (view->height - 20) * pixel, tick = 6 * pixel;
    double bar[] = {x, y + tick, x, y, x + length, y, x + length, y + tick},
           centre[] = {x + length / 2, y + 2 * tick};
    drawing_copy_points(labeller->context, labeller->drawing,
                        (LayerStyle){"scale-bar", .stroke = 0x3d3833ff, .width = 1.5 * pixel}, SHAPE_LINE,
                        bar, COUNT_OF(bar) / 2);
    char text[LABEL_TEXT_SIZE];
    snprintf(text, sizeof text, "%g %s", length < 1000 ? length : length / 1000, length < 1000 ? "m" : "km");
    begin_text(labeller, "scale", 0x3d3833ff, 13);
    place_label(labeller, text, centre, vec(1, 0));
}

// Two labels cannot begin within the clearance of each other.
static size_t most_labels(const Viewport *viewport) {
    const size_t apart = (CLEARANCE + 1) * TILE;
    return (viewport->width / apart + 1) * (viewport->height / apart + 1);
}

void city_draw_labels(Context *context, const MapNames *names, Drawing *drawing) {
    const Viewport *viewport = &drawing->viewport;
    Labeller labeller = {context, names->city, drawing, .columns = viewport->width / TILE,
                         .rows = viewport->height / TILE};
    size_t tiles = (size_t)labeller.columns * labeller.rows;
    labeller.next_label = CONTEXT_NEW_HOST(context, Label, most_labels(viewport));
    labeller.taken = CONTEXT_NEW_HOST(context, uint8_t, tiles);
    if (!labeller.taken)
        return;
    memset(labeller.taken, 0, tiles);
    draw_scale_bar(&labeller);
    if (names->numbers_cells)
        label_cells(&labeller);
    double block = names->city->figures[FIGURE_STREET_LENGTH] / viewport->pixel;
    begin_text(&labeller, "highway-names", 0x5b3d12ff, 13);
    if (block > HIGHWAY_NAME_BLOCK)
        label_roads(&labeller, names->highways);
    begin_text(&labeller, "street-names", 0x55504aff, 11);
    if (block > STREET_NAME_BLOCK)
        label_roads(&labeller, names->streets);
    context_free(context, labeller.taken);
}

// A character, with the clearance round it, takes more than a tile.
size_t city_labels_memory(const City *city, const Viewport *viewport) {
    size_t tiles = (size_t)(viewport->width / TILE) * (size_t)(viewport->height / TILE);
    return most_labels(viewport) * sizeof(Label) + tiles * (1 + sizeof(PlacedGlyph)) +
           city->edge_count * (2 + sizeof(uint32_t)) + MAX_WAY * sizeof(uint32_t);
}
