#include "engine/road/atlas/road_lines.h"

#include "engine/road/gazetteer/attributes.h"
#include "engine/road/gazetteer/ways.h"
#include "engine/road/map/road_style.h"

#define MOST_LINE_EDGES 1024 // which bounds the depth and the time of simplifying one
#define LINES_AT_ONCE 1024
#define TOWN_EDGES_PER_SQUARE_METRE 1e-4
#define COUNTRY_REACH 2

// The largest pixels, in metres. Beyond these the roads of a region that is all town would be one blot. Those
// of a world that is mostly country are shown from further away.
static const double last_pixels[CLASS_COUNT] = {
    [CLASS_RESIDENTIAL] = 60, [CLASS_UNCLASSIFIED] = 60, [CLASS_TERTIARY] = 60,  [CLASS_SECONDARY] = 110,
    [CLASS_PRIMARY] = 220,    [CLASS_TRUNK] = 2500,      [CLASS_MOTORWAY] = 2500};

typedef struct {
    const City *city;
    RoadLine *lines;
    uint32_t *nodes, *first_pieces; // for each point; for each line
    uint32_t line_count, point_count, piece_count;
    float *needs;
    RoadPiece *pieces;
    ShownBox *boxes;
} LineBuilder;

static bool are_drawn_alike(const City *city, uint32_t half, uint32_t other) {
    return !((city->flags[half / 2] ^ city->flags[other / 2]) & (EDGE_BRIDGE | EDGE_TUNNEL)) &&
           city_half_traffic(city, half) == city_half_traffic(city, other);
}

static const double *position_at(const LineBuilder *builder, uint32_t point) {
    return builder->city->positions + 3 * (size_t)builder->nodes[point];
}

static float length_of(const LineBuilder *builder, const RoadLine *line) {
    float length = 0;
    for (uint32_t point = line->first; point < line->last; point++) {
        const double *from = position_at(builder, point), *to = position_at(builder, point + 1);
        length += vec_length(vec((float)(to[0] - from[0]), (float)(to[1] - from[1])));
    }
    return length;
}

// `line` has a line of the same way on each side.
static bool is_break(const City *city, const RoadLine *line) {
    uint32_t before = line[-1].half;
    return !(city->flags[before / 2] & (EDGE_BRIDGE | EDGE_TUNNEL)) &&
           are_drawn_alike(city, before, line[1].half) &&
           city_half_traffic(city, before) == city_half_traffic(city, line->half);
}

static void add_way(void *state, WayPiece way) {
    LineBuilder *builder = state;
    const City *city = builder->city;
    uint32_t first_line = builder->line_count;
    for (size_t at = 0; at < way.count;) {
        RoadLine line = {builder->point_count, .half = way.halves[at], .anchor = way.anchor,
                         .break_metres = INFINITY};
        builder->nodes[builder->point_count++] = city->ends[line.half];
        do
            builder->nodes[builder->point_count++] = city->ends[way.halves[at++] ^ 1];
        while (at < way.count && are_drawn_alike(city, line.half, way.halves[at]));
        line.last = builder->point_count - 1;
        builder->first_pieces[builder->line_count] = builder->piece_count;
        builder->piece_count += (line.last - line.first + ROAD_PIECE_EDGES - 1) / ROAD_PIECE_EDGES;
        builder->lines[builder->line_count++] = line;
    }
    for (uint32_t inner = first_line + 1; inner + 1 < builder->line_count; inner++)
        if (is_break(city, &builder->lines[inner]))
            builder->lines[inner].break_metres = length_of(builder, &builder->lines[inner]);
}

// Douglas and Peucker's simplification, for all tolerances at once. No point is needed more than the one at
// which its part of the line was cut off.
static void rate_between(const Vec *points, uint32_t first, uint32_t last, float most, float *needs) {
    if (last - first < 2)
        return;
    Vec chord = vec_sub(points[last], points[first]);
    float per_length = 1 / MAX(vec_dot(chord, chord), 1e-6F), farthest = -1;
    uint32_t cut = first + 1;
    for (uint32_t at = first + 1; at < last; at++) {
        Vec offset = vec_sub(points[at], points[first]);
        float along = vec_dot(offset, chord) * per_length;
        Vec away = vec_sub(offset, vec_scale(chord, CLAMP(along, 0.0F, 1.0F)));
        if (vec_dot(away, away) > farthest) {
            farthest = vec_dot(away, away);
            cut = at;
        }
    }
    needs[cut] = MIN(sqrtf(farthest), most);
    rate_between(points, first, cut, needs[cut], needs);
    rate_between(points, cut, last, needs[cut], needs);
}

static float last_pixel_of(const City *city, uint32_t edge) {
    RoadClass road_class = city_edge_class(city, edge);
    const RoadStyle *style = road_style_of(road_class, city->flags[edge] & EDGE_HIGHWAY);
    double last = road_style_pixel(city, style, style->last_shown);
    bool is_country = (double)city->edge_count < TOWN_EDGES_PER_SQUARE_METRE * city->width * city->height;
    return (float)MIN(last, (is_country ? COUNTRY_REACH : 1) * last_pixels[road_class]);
}

static void measure_line(const LineBuilder *builder, uint32_t index) {
    const RoadLine *line = &builder->lines[index];
    uint32_t edges = line->last - line->first, piece = builder->first_pieces[index];
    Vec points[MOST_LINE_EDGES + 1];
    const double *start = position_at(builder, line->first);
    for (uint32_t at = 0; at <= edges; at++) {
        const double *position = position_at(builder, line->first + at);
        points[at] = vec((float)(position[0] - start[0]), (float)(position[1] - start[1]));
    }
    builder->needs[line->first] = builder->needs[line->last] = INFINITY;
    rate_between(points, 0, edges, INFINITY, builder->needs + line->first);

    for (uint32_t first = line->first; first < line->last; first += ROAD_PIECE_EDGES, piece++) {
        ShownBox box = BOX_OF_NOTHING;
        box.last_pixel = last_pixel_of(builder->city, line->half / 2);
        for (uint32_t point = first; point <= MIN(first + ROAD_PIECE_EDGES, line->last); point++)
            shown_box_include(&box, position_at(builder, point));
        builder->pieces[piece] = (RoadPiece){index, first};
        builder->boxes[piece] = box;
    }
}

static void measure_lines(void *state, size_t batch, int thread) {
    const LineBuilder *builder = state;
    for (size_t line = batch * LINES_AT_ONCE; line < MIN((batch + 1) * LINES_AT_ONCE, builder->line_count);
         line++)
        measure_line(builder, (uint32_t)line);
}

// At worst every edge is a line of its own.
static void list_lines(Context *context, LineBuilder *builder) {
    size_t edges = builder->city->edge_count;
    builder->lines = CONTEXT_NEW(context, RoadLine, edges);
    builder->nodes = CONTEXT_NEW(context, uint32_t, 2 * edges);
    builder->first_pieces = CONTEXT_NEW(context, uint32_t, edges);
    city_visit_ways(context, builder->city, MOST_LINE_EDGES, add_way, builder);
    builder->lines =
        context_resize(context, builder->lines, builder->line_count, builder->line_count, sizeof(RoadLine));
    builder->nodes =
        context_resize(context, builder->nodes, builder->point_count, builder->point_count, sizeof(uint32_t));
}

RoadLines road_lines_build(Context *context, const City *city) {
    LineBuilder builder = {city};
    list_lines(context, &builder);
    builder.needs = CONTEXT_NEW(context, float, builder.point_count);
    builder.pieces = CONTEXT_NEW(context, RoadPiece, builder.piece_count);
    builder.boxes = CONTEXT_NEW(context, ShownBox, builder.piece_count);
    context_parallel(context, (builder.line_count + LINES_AT_ONCE - 1) / LINES_AT_ONCE, measure_lines,
                     &builder);
    context_free(context, builder.first_pieces);
    return (RoadLines){builder.lines, builder.nodes, builder.needs, builder.pieces,
                       box_tree_build(context, builder.boxes, builder.piece_count, city_extent(city))};
}

size_t road_lines_memory(const City *city) {
    size_t for_a_line = sizeof(RoadLine) + sizeof(RoadPiece) + 3 * sizeof(uint32_t) + 2 * sizeof(float);
    return city->edge_count * for_a_line + box_tree_memory(city->edge_count) + city_ways_memory(city);
}
