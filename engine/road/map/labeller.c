#include "engine/road/map/labeller.h"

#include <stdio.h>

#define TILE 8             // pixels
#define LEAST_CLEARANCE 12 // pixels from the middle line of a label

// The middle line of a label, in pixels.
typedef struct {
    PixelPoint begin, end;
} LabelLine;

// Takes the tiles within `reach` pixels of a line, or only finds whether they are all free and in the
// picture.
static bool visit_tiles(Labeller *labeller, LabelLine line, double reach, bool takes) {
    int steps = (int)((fabs(line.end.x - line.begin.x) + fabs(line.end.y - line.begin.y)) / TILE) + 1;
    double inset = reach + labeller->margin;
    for (int step = 0; step <= steps; step++) {
        double x = math_mix(line.begin.x, line.end.x, (double)step / steps),
               y = math_mix(line.begin.y, line.end.y, (double)step / steps);
        if (!takes && (x < inset || y < inset || x + inset >= labeller->columns * TILE ||
                       y + inset >= labeller->rows * TILE))
            return false;
        int left = MAX(math_floor((x - reach) / TILE), 0),
            right = MIN(math_floor((x + reach) / TILE), labeller->columns - 1);
        int bottom = MIN(math_floor((y + reach) / TILE), labeller->rows - 1);
        for (int row = MAX(math_floor((y - reach) / TILE), 0); row <= bottom; row++) {
            uint8_t *tiles = labeller->taken + (size_t)row * labeller->columns + left;
            if (takes)
                memset(tiles, 1, right - left + 1);
            else if (memchr(tiles, 1, right - left + 1))
                return false;
        }
    }
    return true;
}

// The most that a picture has room for. Two labels cannot begin within the least clearance of each other.
static size_t most_labels(const Viewport *viewport) {
    return (size_t)(viewport->width / LEAST_CLEARANCE + 1) * (size_t)(viewport->height / LEAST_CLEARANCE + 1);
}

bool labeller_open(Labeller *labeller, Context *context, Drawing *drawing) {
    const Viewport *viewport = &drawing->viewport;
    *labeller = (Labeller){drawing, .columns = viewport->width / TILE, .rows = viewport->height / TILE};
    size_t tiles = (size_t)labeller->columns * labeller->rows;
    labeller->next_label = CONTEXT_NEW_HOST(context, Label, most_labels(viewport));
    labeller->taken = context_alloc_host_filled(context, tiles, 1, 0);
    return labeller->taken != NULL;
}

void labeller_begin_layer(Labeller *labeller, const char *name, Color color, double pixels) {
    Drawing *drawing = labeller->drawing;
    double pixel = drawing->viewport.pixel;
    drawing_add(drawing, (Layer){{name, color, LABEL_HALO_COLOR, LABEL_HALO_WIDTH * pixel, pixels * pixel},
                                 SHAPE_TEXT,
                                 .labels = {labeller->next_label}});
    labeller->layer = &drawing->layers[drawing->layer_count - 1];
}

double labeller_width(const Labeller *labeller, const char *text) {
    return lettering_width(text) * labeller->layer->style.size;
}

bool labeller_place(Labeller *labeller, const char *text, const double centre[2], Vec direction,
                    double clearance) {
    const Viewport *viewport = &labeller->drawing->viewport;
    direction = vec_facing(direction, vec(1, 1e-3F));
    double half = labeller_width(labeller, text) / 2,
           reach = labeller->layer->style.size / viewport->pixel / 2;
    double from[] = {centre[0] - half * direction.x, centre[1] - half * direction.y};
    Label label = {
        "", {centre[0], centre[1]}, {centre[0] + half * direction.x, centre[1] + half * direction.y}};
    LabelLine line = {viewport_to_pixels(viewport, from), viewport_to_pixels(viewport, label.toward)};
    if (!visit_tiles(labeller, line, reach, false))
        return false;
    visit_tiles(labeller, line, MAX(reach + clearance, LEAST_CLEARANCE), true);
    snprintf(label.text, sizeof label.text, "%s", text);
    *labeller->next_label++ = label;
    labeller->layer->labels.count++;
    return true;
}

// A character, with the clearance round it, takes more than a tile.
size_t labeller_memory(const Viewport *viewport) {
    size_t tiles = (size_t)(viewport->width / TILE) * (size_t)(viewport->height / TILE);
    return most_labels(viewport) * sizeof(Label) + tiles * (1 + sizeof(PlacedGlyph));
}
