#include "engine/road/sheet/roads.h"

#include "engine/road/gazetteer/attributes.h"
#include "kernels/road_map/map.h"

// Pixels by which a simplified road may stray.
#define TOLERANCE 0.2
#define LAST_TOLERANCE 0.03
// Pixels. A shorter bridge or tunnel would not show even when a vector tile is enlarged, and only cut the
// road.
#define LEAST_BREAK 0.5

typedef struct {
    Context *context;
    CitySheet *sheet;
    const TileFrame *frame;
    const RoadLines *roads;
    float tolerance, least_break; // metres
    IdList pieces;                // those in the tile, in order
    size_t next_piece;
} RoadTracer;

// The points from `first` to `last`, of one line or of several that go on from each other.
typedef struct {
    uint32_t first, last;
    uint32_t last_line;
} LinePart;

// A piece, drawn out at both ends to a point that is needed. So its sides are those of the whole line.
static LinePart part_round(const RoadTracer *tracer, const RoadPiece *piece) {
    const RoadLines *roads = tracer->roads;
    LinePart part = {piece->first, MIN(piece->first + ROAD_PIECE_EDGES, roads->lines[piece->line].last),
                     piece->line};
    while (roads->needs[part.first] <= tracer->tolerance)
        part.first--;
    while (roads->needs[part.last] <= tracer->tolerance)
        part.last++;
    return part;
}

// Returns false if the piece is not joined to the part.
static bool extend_part(const RoadTracer *tracer, LinePart *part, const RoadPiece *piece) {
    bool is_same_line = piece->line == part->last_line;
    if (is_same_line && piece->first + ROAD_PIECE_EDGES <= part->last)
        return true;
    if (!is_same_line && !road_line_goes_on(tracer->roads, piece->line, tracer->least_break))
        return false;
    LinePart next = part_round(tracer, piece);
    // Two lines each have a point of their own for the node where they meet.
    if (next.first > (is_same_line ? part->last : part->last + 1))
        return false;
    *part = (LinePart){part->first, next.last, next.last_line};
    return true;
}

static LinePart take_part(RoadTracer *tracer) {
    const RoadPiece *pieces = tracer->roads->pieces;
    const uint32_t *found = tracer->pieces.items;
    LinePart part = part_round(tracer, &pieces[found[tracer->next_piece++]]);
    while (tracer->next_piece < tracer->pieces.count &&
           extend_part(tracer, &part, &pieces[found[tracer->next_piece]]))
        tracer->next_piece++;
    return part;
}

// Lines that go on from each other are all known by the first, in whichever tile that lies.
static uint32_t first_line_of(const RoadTracer *tracer, LinePart part) {
    uint32_t line = part.last_line;
    while (road_line_goes_on(tracer->roads, line, tracer->least_break))
        line--;
    return line;
}

static void add_part(const RoadTracer *tracer, LinePart part) {
    const RoadLines *roads = tracer->roads;
    const City *city = &tracer->sheet->atlas->city;
    ShapeList *list = &tracer->sheet->layers[SHEET_ROADS];
    double *out = shape_list_begin_ring(tracer->context, list, part.last - part.first + 1);
    if (!out)
        return;
    size_t count = 0;
    for (uint32_t point = part.first; point <= part.last; point++)
        if (roads->needs[point] > tracer->tolerance)
            tile_frame_place(tracer->frame, city->positions + 3 * (size_t)roads->nodes[point],
                             out + 2 * count++);
    shape_list_end_ring(list, count);
    uint32_t line = first_line_of(tracer, part);
    shape_list_end_shape(tracer->context, list, map_road_tag(city, roads->lines[line].half / 2), line);
}

void sheet_add_roads(Context *context, CitySheet *sheet, const TileFrame *frame) {
    const CityAtlas *atlas = sheet->atlas;
    double tolerance = sheet->purpose == SHEET_FOR_LAST_VECTORS ? LAST_TOLERANCE : TOLERANCE;
    double least_break = sheet->purpose == SHEET_FOR_VECTORS ? LEAST_BREAK : 0;
    // From near, half of a road is wider than the margin.
    Extent window =
        extent_widen(frame->window, class_half_width(CLASS_TRUNK, (float)atlas->city.street_length));
    RoadTracer tracer = {
        context,
        sheet,
        frame,
        &atlas->roads,
        .tolerance = (float)(tolerance * frame->pixel),
        .least_break = (float)(least_break * frame->pixel),
        .pieces = box_tree_find(context, &atlas->roads.tree, window, city_sheet_thinning_pixel(sheet))};
    while (tracer.next_piece < tracer.pieces.count)
        add_part(&tracer, take_part(&tracer));
}
