#include "api/types/road/steering/road_layer.h"

#define ROUNDING_SLACK 0.02           // metres that a piece may gain as its ends are rounded
#define SEGMENTS_BETWEEN_CHECKS 65536 // of whether the job has been canceled

typedef struct {
    double ends[2][2]; // x and y in metres
} Piece;

uint32_t road_flags_of_class(RoadClass road_class) {
    return (uint32_t)road_class << EDGE_CLASS_SHIFT | (road_class >= CLASS_TERTIARY ? EDGE_HIGHWAY : 0);
}

RoadLayer road_layer_open(Context *context, const RoadParams *params, bool only_counts) {
    return (RoadLayer){params, road_longest_segment(params) - ROUNDING_SLACK, only_counts, {context}};
}

void road_layer_begin(RoadLayer *layer, LineTraits line) {
    layer->line = line;
    layer->road = ROAD_NONE;
}

// Keeps the part whose coordinate on `axis` is from 0 to `size`. Returns false if there is none. An end that
// is inside keeps its very bits.
static bool clip(Piece *piece, int axis, double size) {
    const Piece whole = *piece;
    const double *from = whole.ends[0], *to = whole.ends[1];
    if (MAX(from[axis], to[axis]) < 0 || MIN(from[axis], to[axis]) > size)
        return false;
    for (int end = 0; end < 2; end++) {
        double inside = CLAMP(whole.ends[end][axis], 0.0, size);
        if (inside == whole.ends[end][axis])
            continue;
        piece->ends[end][axis] = inside;
        piece->ends[end][!axis] =
            math_mix(from[!axis], to[!axis], (inside - from[axis]) / (to[axis] - from[axis]));
    }
    return true;
}

static Spot spot_along(const Piece *piece, size_t step, size_t steps) {
    const double *from = piece->ends[0], *to = piece->ends[1];
    double share = (double)step / (double)steps;
    double x = step == steps ? to[0] : math_mix(from[0], to[0], share),
           y = step == steps ? to[1] : math_mix(from[1], to[1], share);
    return spot(math_round(100 * x), math_round(100 * y));
}

static void store_segment(RoadLayer *layer, Spot a, Spot b) {
    if (layer->road == ROAD_NONE)
        layer->road = road_list_add(&layer->list, layer->line.road, layer->line.name);
    layer->segments = road_list_grow(layer->list.context, layer->segments, sizeof *layer->segments,
                                     layer->segment_count, 1, &layer->segment_room);
    if (layer->segments)
        layer->segments[layer->segment_count] = (GivenSegment){a, b, layer->line.flags, layer->road};
}

static void add_segment(RoadLayer *layer, Spot a, Spot b) {
    Context *context = layer->list.context;
    if (spot_equal(a, b))
        return;
    if (layer->segment_count >= (size_t)layer->params->max_edges)
        context_fail(context, STATUS_TOO_LARGE,
                     "makes more edges in the world than the limit of %lld that max_edges sets",
                     (long long)layer->params->max_edges);
    else if (!layer->only_counts)
        store_segment(layer, a, b);
    if (++layer->segment_count % SEGMENTS_BETWEEN_CHECKS == 0)
        context_ok(context);
}

// A piece is worked on from its western end, so that it gives the same spots whichever way it was drawn.
void road_layer_add(RoadLayer *layer, const double from[2], const double to[2]) {
    bool runs_west = to[0] < from[0] || (to[0] == from[0] && to[1] < from[1]);
    const double *west = runs_west ? to : from, *east = runs_west ? from : to;
    Piece piece = {{{west[0], west[1]}, {east[0], east[1]}}};
    if (!clip(&piece, 0, layer->params->world_width) || !clip(&piece, 1, layer->params->world_height))
        return;
    layer->reaches_world = true;
    double x = piece.ends[1][0] - piece.ends[0][0], y = piece.ends[1][1] - piece.ends[0][1];
    size_t steps = (size_t)ceil(sqrt(x * x + y * y) / layer->longest);
    bool is_driven_west = runs_west != layer->line.is_reversed;
    for (size_t step = 0; step < steps && layer->list.context->status == STATUS_OK; step++) {
        Spot a = spot_along(&piece, step, steps), b = spot_along(&piece, step + 1, steps);
        add_segment(layer, is_driven_west ? b : a, is_driven_west ? a : b);
    }
}

void road_layer_check(const RoadLayer *layer, Bounds lines, Bounds world, const char *unit) {
    Context *context = layer->list.context;
    if (layer->segment_count > 0)
        return;
    if (layer->reaches_world)
        context_fail(context, STATUS_INVALID, "has no line that runs for even a centimetre inside the world");
    else
        context_fail(context, STATUS_INVALID,
                     "lies wholly outside the world: its roads are within [%.9g, %.9g] to [%.9g, %.9g], and "
                     "the world runs from [%.9g, %.9g] to [%.9g, %.9g], in %s",
                     lines.west, lines.south, lines.east, lines.north, world.west, world.south, world.east,
                     world.north, unit);
}
