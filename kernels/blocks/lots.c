#include "kernels/blocks/lots.h"

#include "kernels/blocks/building_form.h"
#include "kernels/blocks/polygon.h"

enum {
    MAX_ROADS = 48,
    SEED_LOTS = 11,
};

// Lengths are for streets of 60 m or more, and shrink with shorter ones.
#define BANK 2.0F              // that lots keep from water and blockades
#define WIDTH_SPREAD 0.5F      // a building that stands free is up to so much wider than the least
#define SLIMMEST_BUILDING 3.0F // its depth over its width
#define LEAST_FRONTAGE 6.0F
#define LEAST_AREA 45.0F
#define FULL_DENSITY 0.11F // where people are fewer, some lots are left out
#define FARM_DENSITY 0.06F // which builds on about half of the lots
#define GAP 0.05F          // between things that must not overlap even after rounding

// A road in the frame of the frontage, which starts at the origin and has its lots toward +y.
typedef struct {
    Vec from, along;
    float length, setback;
    uint32_t id;
} Road;

typedef struct {
    Spot origin;
    Vec axis;
    float length, setback, scale;
    uint32_t block;
    Neighbourhood around;
    LotForm form; // scaled
    Road roads[MAX_ROADS];
    int road_count;
} Frontage;

// Whether a polygon reaches into the rectangle from `low` to `high` in a road's own frame.
KERNEL_FN bool polygon_meets(const Polygon *polygon, const Road *road, Vec low, Vec high) {
    Polygon part;
    Vec least = vec(INFINITY, INFINITY), most = vec(-INFINITY, -INFINITY);
    part.count = polygon->count;
    for (int i = 0; i < polygon->count; i++) {
        Vec local = vec_in_frame(vec_sub(polygon->corners[i], road->from), road->along);
        part.corners[i] = local;
        least = vec(MIN(least.x, local.x), MIN(least.y, local.y));
        most = vec(MAX(most.x, local.x), MAX(most.y, local.y));
    }
    if (most.x <= low.x || most.y <= low.y || least.x >= high.x || least.y >= high.y)
        return false;
    for (int i = 0; i < part.count; i++) {
        Vec inward = vec_left(vec_sub(polygon_after(&part, i), part.corners[i]));
        Vec deepest = vec(inward.x > 0 ? high.x : low.x, inward.y > 0 ? high.y : low.y);
        // Clipping can leave a side so short that its direction is only rounding. Such a side is ignored.
        if (vec_dot(inward, inward) > GAP * GAP && vec_dot(inward, vec_sub(deepest, part.corners[i])) < 0)
            return false;
    }
    return true;
}

KERNEL_FN float road_setback(const LotArgs *a, uint32_t flags, float scale) {
    return edge_half_width(flags, a->street_length) + PAVEMENT_WIDTH * scale;
}

// A road that does not border the block matters only if its surface can reach the lots.
KERNEL_FN bool road_matters(const LotArgs *a, const Frontage *frontage, uint32_t edge, Vec from, Vec to,
                            float reach) {
    if (a->face_of[2 * (size_t)edge] == frontage->block ||
        a->face_of[2 * (size_t)edge + 1] == frontage->block)
        return MAX(from.y, to.y) >= -reach / 2 && MIN(from.y, to.y) <= reach;
    float margin = 1.5F * road_setback(a, a->graph.edges[edge].flags, frontage->scale); // to its corners
    return MAX(from.x, to.x) > -margin && MIN(from.x, to.x) < frontage->length + margin &&
           MAX(from.y, to.y) > frontage->setback - margin &&
           MIN(from.y, to.y) < frontage->setback + frontage->form.lot_depth + margin;
}

// Lists the other roads nearby. They are put in order of id, which is the same in every run now that the
// graph is sorted. Returns false if there are too many.
KERNEL_FN bool frontage_find_roads(const LotArgs *a, uint32_t half, Frontage *frontage) {
    float reach =
        2 * (frontage->form.lot_depth + road_setback(a, CLASS_TRUNK << EDGE_CLASS_SHIFT, frontage->scale));
    GridSearch search;
    grid_search_begin(&search, &a->grid, box_around(frontage->origin, half_end(a->graph.edges, half), reach));
    frontage->road_count = 0;
    while (grid_search_next(&search, &a->grid, a->graph.edges)) {
        Vec from = vec_in_frame(spot_to(frontage->origin, search.edge.a), frontage->axis);
        Vec to = vec_in_frame(spot_to(frontage->origin, search.edge.b), frontage->axis);
        if (search.id == half / 2 || !road_matters(a, frontage, search.id, from, to, reach))
            continue;
        if (frontage->road_count == MAX_ROADS)
            return false;
        Road road = {from, vec_unit(vec_sub(to, from), vec(1, 0)), vec_length(vec_sub(to, from)),
                     road_setback(a, search.edge.flags, frontage->scale), search.id};
        int place = frontage->road_count++;
        for (; place > 0 && frontage->roads[place - 1].id > road.id; place--)
            frontage->roads[place] = frontage->roads[place - 1];
        frontage->roads[place] = road;
    }
    return true;
}

// Cuts a road's surface out of a lot, along a line that has the whole road on its far side. `heart` is a
// point on the side to keep.
KERNEL_FN void lot_clear_road(Polygon *lot, const Road *road, Vec heart) {
    const float overrun = 0.7F; // of its setback, by which the surface is taken to pass each end
    float edge = road->setback - 2 * GAP, end = overrun * road->setback;
    if (!polygon_meets(lot, road, vec(-end, -edge), vec(road->length + end, edge)))
        return;
    Vec nearest = segment_nearest(road->from, vec_step(road->from, road->along, road->length), heart);
    Vec away = vec_unit(vec_sub(heart, nearest), vec_left(road->along));
    polygon_clip(lot, away, vec_dot(away, nearest) + edge);
}

// Gives up the land that lies behind another road and is nearer to it. All the lots of a block are equally
// deep.
KERNEL_FN void lot_share_land(Polygon *lot, const Frontage *frontage, const Road *road, float side) {
    const float least_angle = 0.02F; // radians between the two roads
    float near = side * (road->setback - GAP), far = side * (road->setback + frontage->form.lot_depth + GAP);
    if (!polygon_meets(lot, road, vec(0, MIN(near, far)), vec(road->length, MAX(near, far))))
        return;
    Vec behind = vec_scale(vec_left(road->along), side), normal = vec_sub(behind, vec(0, 1));
    float size = vec_length(normal);
    if (size < least_angle)
        lot->count = 0; // the two face the same way, and there is no sound line between them
    polygon_clip(lot, normal, vec_dot(behind, road->from) + GAP * size);
}

KERNEL_FN float lot_frontage(const Polygon *lot, float setback) {
    float first = INFINITY, last = -INFINITY;
    for (int i = 0; i < lot->count; i++) {
        first = lot->corners[i].y <= setback ? MIN(first, lot->corners[i].x) : first;
        last = lot->corners[i].y <= setback ? MAX(last, lot->corners[i].x) : last;
    }
    return last - first;
}

KERNEL_FN Spot frontage_spot(const Frontage *frontage, Vec local) {
    return spot_move(frontage->origin, vec_rotate(local, frontage->axis));
}

// Tests the ground under a lot as three bands from front to back, which together cover it.
KERNEL_FN bool lot_ground_is_clear(const LotArgs *a, const Frontage *frontage, Vec low, Vec high) {
    const int bands = 3;
    float width = (high.x - low.x) / (float)bands;
    for (int band = 0; band < bands; band++) {
        float middle = low.x + width * ((float)band + 0.5F);
        Spot front = frontage_spot(frontage, vec(middle, low.y)),
             back = frontage_spot(frontage, vec(middle, high.y));
        if (!ground_is_clear(&a->ground, front, back, width / 2 + BANK * frontage->scale))
            return false;
    }
    return true;
}

KERNEL_FN bool lot_cut(const LotArgs *a, const Frontage *frontage, Vec low, Vec high, Polygon *lot) {
    if (!lot_ground_is_clear(a, frontage, low, high)) {
        high.y = (low.y + high.y) / 2;
        if (!lot_ground_is_clear(a, frontage, low, high))
            return false;
    }
    *lot = polygon_rectangle(low, high);
    Vec heart = vec((low.x + high.x) / 2, low.y + LEAST_FRONTAGE * frontage->scale);
    for (int i = 0; i < frontage->road_count; i++)
        lot_clear_road(lot, &frontage->roads[i], heart);
    for (int i = 0; i < 2 * frontage->road_count; i++)
        lot_share_land(lot, frontage, &frontage->roads[i / 2], i % 2 ? -1.0F : 1.0F);
    polygon_tidy(lot);
    return lot_frontage(lot, low.y) >= LEAST_FRONTAGE * frontage->scale &&
           polygon_area(lot) >= LEAST_AREA * frontage->scale * frontage->scale;
}

// A building that stands free is the largest rectangle that faces the road within `room`, of those that have
// a few depths up to `size.y`. It is no wider than `size.x`.
KERNEL_FN Polygon rectangle_within(const Polygon *room, float front, Vec size) {
    const int depths = 4;
    Polygon best = {{{0, 0}}, 0};
    Vec at_front = polygon_span(room, front);
    float best_area = 0;
    for (int shorter = 0; shorter < depths; shorter++) {
        float depth = size.y * (1 - (float)shorter / (float)(depths + 1));
        Vec at_back = polygon_span(room, front + depth);
        float left = MAX(at_front.x, at_back.x), right = MIN(at_front.y, at_back.y),
              width = MIN(right - left, size.x);
        if (width * depth <= best_area || width * SLIMMEST_BUILDING < depth)
            continue;
        best_area = width * depth;
        best = polygon_rectangle(vec((left + right - width) / 2, front),
                                 vec((left + right + width) / 2, front + depth));
    }
    return best;
}

KERNEL_FN bool building_place(const Frontage *frontage, const Polygon *lot, uint64_t key,
                              Polygon *footprint) {
    const LotForm *form = &frontage->form;
    *footprint = *lot;
    for (int i = 0; i < lot->count; i++) {
        Vec inward = vec_unit(vec_left(vec_sub(polygon_after(lot, i), lot->corners[i])), vec(0, 1));
        polygon_clip(footprint, inward, vec_dot(inward, lot->corners[i]) + form->margin);
    }
    float front = frontage->setback + form->margin + GAP +
                  (form->margin + form->most_recess) * (float)random_unit(key, DRAW_FRONT);
    float depth = (float)math_mix(form->least_depth, form->most_depth, random_unit(key, DRAW_DEPTH));
    if (form->least_width > 0) {
        float width = form->least_width * (1 + WIDTH_SPREAD * (float)random_unit(key, DRAW_WIDTH));
        *footprint = rectangle_within(footprint, front, vec(width, depth));
    } else {
        polygon_clip(footprint, vec(0, 1), front);
        polygon_clip(footprint, vec(0, -1), -front - depth);
        polygon_tidy(footprint);
    }
    return polygon_area(footprint) >= form->least_area;
}

// How many polygons and corners come before the next one.
typedef struct {
    uint32_t polygon, corner;
} Cursor;

KERNEL_FN Cursor list_begin(const LotArgs *a, const PolygonList *list, uint32_t half) {
    Cursor cursor = {a->writes ? list->firsts[half] : 0, a->writes ? list->corner_firsts[half] : 0};
    return cursor;
}

KERNEL_FN void list_add(const LotArgs *a, const PolygonList *list, const Frontage *frontage,
                        const Polygon *polygon, uint32_t owner, Cursor *cursor) {
    if (a->writes) {
        list->owners[cursor->polygon] = owner;
        list->starts[cursor->polygon + 1] = cursor->corner + (uint32_t)polygon->count;
        double *out = list->corners + 2 * (size_t)cursor->corner;
        for (int i = 0; i < polygon->count; i++) {
            Spot corner = frontage_spot(frontage, polygon->corners[i]);
            *out++ = corner.x / 100.0;
            *out++ = corner.y / 100.0;
        }
    }
    cursor->polygon++;
    cursor->corner += (uint32_t)polygon->count;
}

KERNEL_FN bool polygon_is_in_world(const LotArgs *a, const Frontage *frontage, const Polygon *polygon) {
    for (int i = 0; i < polygon->count; i++)
        if (!ground_contains(&a->ground, frontage_spot(frontage, polygon->corners[i])))
            return false;
    return true;
}

KERNEL_FN void building_add(const LotArgs *a, const Frontage *frontage, const Polygon *footprint,
                            uint32_t lot, uint64_t key, Cursor *buildings) {
    if (a->writes) {
        float area = polygon_area(footprint) / (frontage->scale * frontage->scale);
        Building building = building_design(&frontage->around, area, a->max_height, key);
        a->heights[buildings->polygon] = building.height;
        a->uses[buildings->polygon] = building.use;
        a->levels[buildings->polygon] = building.levels;
    }
    list_add(a, &a->buildings, frontage, footprint, lot, buildings);
}

KERNEL_FN void frontage_cut(const LotArgs *a, const Frontage *frontage, Cursor *lots, Cursor *buildings) {
    const float most_shift = 0.2F; // of a lot's side, in widths
    int32_t count = MAX(math_round(frontage->length / frontage->form.lot_width), 1);
    float width = frontage->length / (float)count, start = 0;
    float taken = has_homes(&frontage->around) ? frontage->around.density / FULL_DENSITY : 1;
    for (int32_t index = 0; index < count; index++) {
        Spot front = frontage_spot(frontage, vec(width * ((float)index + 0.5F), frontage->setback));
        uint64_t key = random_hash(a->seed + SEED_LOTS, spot_key(front));
        float shift = index + 1 < count ? most_shift * (float)random_signed(key, DRAW_SIDE) : 0;
        float end = width * ((float)index + 1 + shift);
        Vec low = vec(start + (index == 0 ? 4 * GAP : GAP / 2), frontage->setback);
        Vec high = vec(end - (index + 1 == count ? 4 * GAP : GAP / 2), low.y + frontage->form.lot_depth);
        start = end;
        Polygon lot, footprint;
        if (random_unit(key, DRAW_VACANCY) >= taken || !lot_cut(a, frontage, low, high, &lot) ||
            !polygon_is_in_world(a, frontage, &lot))
            continue;
        if (building_place(frontage, &lot, key, &footprint))
            building_add(a, frontage, &footprint, lots->polygon, key, buildings);
        list_add(a, &a->lots, frontage, &lot, frontage->block, lots);
    }
}

KERNEL_FN LotForm form_scaled(LotForm form, float scale) {
    LotForm scaled = {scale * form.lot_width,          scale * form.lot_depth,  scale * form.margin,
                      scale * form.least_depth,        scale * form.most_depth, scale * form.least_width,
                      scale * scale * form.least_area, scale * form.most_recess};
    return scaled;
}

KERNEL_FN float frontage_density(const LotArgs *a, uint32_t half, Spot middle) {
    float density = ground_density(&a->ground, spot_metres(middle));
    bool is_dead_end = a->next[half] == (half ^ 1) || a->next[half ^ 1] == half;
    bool is_farm =
        a->has_farms && is_dead_end && edge_class(a->graph.edges[half / 2].flags) <= CLASS_UNCLASSIFIED;
    return is_farm ? MAX(density, FARM_DENSITY) : density;
}

// Fills in all but the roads nearby. Returns whether the frontage can have lots.
KERNEL_FN bool frontage_open(const LotArgs *a, uint32_t half, Frontage *frontage) {
    const float house_line = 10; // metres behind the pavement, where the people are counted
    const Edge *edges = a->graph.edges;
    uint32_t block = a->face_of[half], flags = edges[half / 2].flags;
    if (block == ROAD_NONE || a->block_uses[block] == USE_PARK || flags & EDGE_BRIDGE ||
        edge_is_closed(flags))
        return false;
    frontage->block = block;
    frontage->origin = half_start(edges, half);
    Vec span = spot_to(frontage->origin, half_end(edges, half));
    frontage->axis = vec_unit(span, span);
    frontage->length = vec_length(span);
    frontage->scale = edge_width_scale(a->street_length);
    frontage->setback = road_setback(a, flags, frontage->scale);
    const Raster *site = &a->ground.maps[MAP_SITE];
    if (site->pixels && !raster_touches(site, frontage_spot(frontage, vec(0, frontage->setback)),
                                        frontage_spot(frontage, vec(frontage->length, frontage->setback)), 0))
        return false;
    Spot middle = frontage_spot(frontage, vec(frontage->length / 2, frontage->setback + house_line));
    frontage->around = neighbourhood_of((LandUse)a->block_uses[block], edge_class(flags),
                                        setting_at(&a->settings, middle), frontage_density(a, half, middle));
    float area = (float)a->block_areas[block] / (frontage->scale * frontage->scale);
    frontage->form = form_scaled(lot_form(&frontage->around, area), frontage->scale);
    return frontage->around.density > 0 || !has_homes(&frontage->around);
}

KERNEL_HEAVY(road_cut_lots, LotArgs) {
    Cursor lots = list_begin(a, &a->lots, i), buildings = list_begin(a, &a->buildings, i);
    Frontage frontage;
    if (frontage_open(a, i, &frontage) && frontage_find_roads(a, i, &frontage))
        frontage_cut(a, &frontage, &lots, &buildings);
    if (!a->writes) {
        a->lots.firsts[i] = lots.polygon;
        a->lots.corner_firsts[i] = lots.corner;
        a->buildings.firsts[i] = buildings.polygon;
        a->buildings.corner_firsts[i] = buildings.corner;
    }
}
