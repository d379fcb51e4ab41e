// Writes names along the straight stretches of ways, the greatest class first. Each label depends on those
// before it, so the host places them, but it looks only at the ways that a kernel finds in view.
#include "engine/road/map/road_names.h"

#include "engine/road/gazetteer/names.h"
#include "engine/road/gazetteer/ways.h"
#include "engine/road/map/city_shapes.h"
#include "kernels/road_map/map.h"
#include "kernels/runtime/primitives.h"

#define MAX_WAY 4096 // edges

// Pixels.
#define MOST_BEND 3.0 // by which a road may stray from its name
#define TRIAL_STEP 16.0
#define REPEAT_DISTANCE 650.0
#define CLEARANCE 8.0

typedef struct {
    RoadClass road_class;
    bool is_highway;
    double last_named; // the largest pixel, in metres; for streets in hundredths of `street_length`
    double size;       // pixels
    Color color;
} NameStyle;

static const NameStyle styles[] = {
    {CLASS_MOTORWAY, true, 4, 12, 0x5c1f30ff},         {CLASS_TRUNK, true, 4, 12, 0x5e2a17ff},
    {CLASS_PRIMARY, true, 4, 12, 0x573a10ff},          {CLASS_SECONDARY, true, 2.8, 11.5, 0x4a4417ff},
    {CLASS_TERTIARY, true, 2.4, 11, 0x45413bff},       {CLASS_UNCLASSIFIED, true, 2.4, 10.5, 0x55504aff},
    {CLASS_TERTIARY, false, 2, 11, 0x45413bff},        {CLASS_UNCLASSIFIED, false, 1.3, 10.5, 0x55504aff},
    {CLASS_RESIDENTIAL, false, 1.3, 10.5, 0x55504aff},
};

typedef struct {
    const City *city;
    Labeller *labeller;
} RoadLabeller;

// A point on a way, which only moves forward.
typedef struct {
    size_t edge;  // counted along the way
    double begun; // the distance along the way at which that edge begins
    double at[2];
} WayCursor;

// Returns false if the way ends before that distance.
static bool move_to(const City *city, const WayPiece *way, double distance, WayCursor *cursor) {
    for (; cursor->edge < way->count; cursor->edge++) {
        uint32_t half = way->halves[cursor->edge];
        double length = city_edge_length(city, half / 2), share = (distance - cursor->begun) / length;
        if (share <= 1) {
            for (int axis = 0; axis < 2; axis++)
                cursor->at[axis] =
                    math_mix(city_tail(city, half)[axis], city_tail(city, half ^ 1)[axis], share);
            return true;
        }
        cursor->begun += length;
    }
    return false;
}

static Vec between(const double *from, const double *to) {
    return vec((float)(to[0] - from[0]), (float)(to[1] - from[1]));
}

static bool label_stretch(const RoadLabeller *roads, const WayPiece *way, const char *name,
                          const WayCursor *from, const WayCursor *to) {
    Vec direction = vec_unit(between(from->at, to->at), vec(1, 0));
    double left = 0, right = 0;
    for (size_t edge = from->edge + 1; edge <= to->edge; edge++) {
        double aside = vec_cross(direction, between(from->at, city_tail(roads->city, way->halves[edge])));
        left = MAX(left, aside);
        right = MIN(right, aside);
    }
    if (left - right > 2 * MOST_BEND * roads->labeller->drawing->viewport.pixel)
        return false;
    double shift = (left + right) / 2;
    double centre[] = {(from->at[0] + to->at[0]) / 2 - shift * direction.y,
                       (from->at[1] + to->at[1]) / 2 + shift * direction.x};
    return labeller_place(roads->labeller, name, centre, direction, CLEARANCE);
}

// How far a point on the way can move on before it could be in the picture.
static double distance_from_view(const Viewport *view, const double *point) {
    double across = MAX(view->left - point[0], point[0] - view->left - view->width * view->pixel);
    double up = MAX(point[1] - view->top, view->top - view->height * view->pixel - point[1]);
    return MAX(across, up);
}

static void label_way(void *state, WayPiece way) {
    const RoadLabeller *roads = state;
    const Viewport *view = &roads->labeller->drawing->viewport;
    Name invented;
    const char *name = city_way_name(roads->city, way.anchor, &invented);
    if (!name || !lettering_can_set(name))
        return;
    double width = labeller_width(roads->labeller, name), length = 0;
    for (size_t edge = 0; edge < way.count; edge++)
        length += city_edge_length(roads->city, way.halves[edge] / 2);
    WayCursor from = {0}, to = {0};
    double distance = CLAMP((length - width) / 2, 0.0, REPEAT_DISTANCE / 4 * view->pixel);
    while (move_to(roads->city, &way, distance, &from) && move_to(roads->city, &way, distance + width, &to)) {
        double outside = distance_from_view(view, from.at);
        bool is_placed = outside <= 0 && label_stretch(roads, &way, name, &from, &to);
        distance += MAX((is_placed ? REPEAT_DISTANCE : TRIAL_STEP) * view->pixel, outside);
    }
}

static void label_class(Context *context, RoadLabeller *labeller, Shapes roads) {
    uint64_t mark = context_mark(context);
    ShownRoadArgs args = {roads, CONTEXT_NEW(context, uint8_t, roads.count)};
    uint32_t *edges = CONTEXT_NEW(context, uint32_t, roads.count);
    map_find_shown_roads(context, roads.count, &args);
    uint32_t count = primitive_compact(context, args.is_shown, roads.count, edges);
    edges = context_fetch(context, edges, count * sizeof *edges);
    if (count > 0 && context_ok(context))
        city_visit_ways_of(context, labeller->city, edges, count, MAX_WAY, label_way, labeller);
    context_release(context, mark);
}

void city_label_roads(Context *context, const City *city, Shapes roads, Labeller *labeller) {
    double pixel = labeller->drawing->viewport.pixel;
    for (const NameStyle *style = styles; style < styles + COUNT_OF(styles); style++) {
        if (!city_may_have_class(city, style->road_class, style->is_highway) ||
            (style->is_highway ? pixel : 100 * pixel / city->street_length) > style->last_named)
            continue;
        labeller_begin_layer(labeller, style->is_highway ? "highway-names" : "street-names", style->color,
                             style->size);
        label_class(context, &(RoadLabeller){city, labeller},
                    city_shapes_of_class(roads, style->road_class, style->is_highway));
    }
}

size_t city_road_labels_memory(const City *city) {
    return city->edge_count * (2 + sizeof(uint32_t)) + MAX_WAY * sizeof(uint32_t);
}
