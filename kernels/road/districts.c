#include "kernels/road/districts.h"

#include "kernels/road/lattice.h"
#include "kernels/road/pattern.h"

typedef struct {
    const Node *nodes;
    const uint32_t *ids;
    uint32_t size;
} CellOutline;

KERNEL_FN CellOutline cell_outline(const DistrictArgs *a, uint32_t cell) {
    const uint32_t *start = &a->faces.ring_starts[a->faces.starts[cell]];
    CellOutline outline = {a->graph.nodes, a->faces.ring_nodes + start[0], start[1] - start[0]};
    return outline;
}

KERNEL_FN Spot outline_at(CellOutline outline, uint32_t index) {
    return outline.nodes[outline.ids[index]].at;
}

// The corners of a convex hull, counter-clockwise, with the first again at the end.
typedef struct {
    Spot *first, *last;
} CellHull;

// The convex hull of a simple ring, by Melkman's method. It walks once round the ring, and adds each corner
// that lies outside the hull so far to both ends of a list. `room` has space for twice the ring's corners.
KERNEL_FN CellHull hull_of(CellOutline outline, Spot *room) {
    Spot start = outline_at(outline, 0);
    uint32_t next = 2;
    while (spot_turn(start, outline_at(outline, next - 1), outline_at(outline, next)) == 0)
        next++;
    Spot second = outline_at(outline, next - 1), third = outline_at(outline, next);
    bool turns_left = spot_turn(start, second, third) > 0;
    CellHull hull = {room + outline.size - 2, room + outline.size + 1};
    hull.first[0] = hull.first[3] = third;
    hull.first[1] = turns_left ? start : second;
    hull.first[2] = turns_left ? second : start;
    for (next++; next < outline.size; next++) {
        Spot corner = outline_at(outline, next);
        if (spot_turn(hull.first[0], hull.first[1], corner) > 0 &&
            spot_turn(hull.last[-1], hull.last[0], corner) > 0)
            continue;
        while (hull.last - hull.first > 1 && spot_turn(hull.first[0], hull.first[1], corner) <= 0)
            hull.first++;
        while (hull.last - hull.first > 1 && spot_turn(hull.last[-1], hull.last[0], corner) <= 0)
            hull.last--;
        *--hull.first = corner;
        *++hull.last = corner;
    }
    return hull;
}

// The sides of the smallest rectangle that holds the hull and lies along `axis`.
KERNEL_FN Vec enclosing_size(CellHull hull, Vec axis) {
    Vec low = vec(0, 0), high = low;
    for (const Spot *corner = hull.first; corner < hull.last; corner++) {
        Vec local = vec_in_frame(spot_to(*hull.first, *corner), axis);
        low = vec(MIN(low.x, local.x), MIN(low.y, local.y));
        high = vec(MAX(high.x, local.x), MAX(high.y, local.y));
    }
    return vec_sub(high, low);
}

// The direction of the longer side of the smallest rectangle that holds the hull, in degrees. That rectangle
// always lies along one of the hull's sides.
KERNEL_FN double cell_axis(CellHull hull) {
    Vec best = vec(1, 0);
    float least = INFINITY;
    for (const Spot *corner = hull.first; corner < hull.last; corner++) {
        Vec side = vec_unit(spot_to(corner[0], corner[1]), best), size = enclosing_size(hull, side);
        if (size.x * size.y < least) {
            least = size.x * size.y;
            best = size.x >= size.y ? side : vec_left(side);
        }
    }
    double degrees = math_atan2(best.y, best.x) / MATH_DEGREE;
    degrees += degrees < 0 ? 180 : 0;
    return degrees < 180 ? degrees : 0;
}

KERNEL_HEAVY(road_measure_cells, DistrictArgs) {
    CellOutline outline = cell_outline(a, i);
    Spot origin = outline_at(outline, 0);
    double area = 0, x = 0, y = 0;
    for (uint32_t corner = 2; corner < outline.size; corner++) {
        Spot from = outline_at(outline, corner - 1), to = outline_at(outline, corner);
        double triangle = (double)spot_turn(origin, from, to);
        area += triangle;
        x += triangle * (origin.x + from.x + to.x);
        y += triangle * (origin.y + from.y + to.y);
    }
    CellHull hull = hull_of(outline, a->hull_room + 2 * (outline.ids - a->faces.ring_nodes));
    Cell cell = {area * FACE_AREA_UNIT, x / area / 300, y / area / 300, cell_axis(hull)};
    a->cells[i] = cell;
    a->outline_starts[i] = outline.size;
}

KERNEL_HEAVY(road_outline_cells, DistrictArgs) {
    CellOutline outline = cell_outline(a, i);
    double *out = a->outlines + 2 * (size_t)a->outline_starts[i];
    for (uint32_t corner = 0; corner < outline.size; corner++) {
        *out++ = outline_at(outline, corner).x / 100.0;
        *out++ = outline_at(outline, corner).y / 100.0;
    }
}

KERNEL(road_find_cell_towns, DistrictArgs) {
    if (a->faces.face_of[i] != ROAD_NONE)
        atomic_min_u32(&a->cell_towns[a->faces.face_of[i]], a->graph.edges[i / 2].town);
}

// Spacings come in a few sizes, so that neighbouring cells often share a lattice and streets line up.
KERNEL_FN Vec district_block(const Rules *rules, uint64_t zone, Pattern pattern, float density) {
    float scale = density > 0.55F ? 0.8F : density > 0.16F ? 1.0F : 1.2F;
    float stretch = 1.2F;
    if (pattern == PATTERN_RADIAL)
        scale = 0.95F;
    else if (rules->pattern == PATTERN_MIXED)
        stretch = 1.05F + 0.15F * (float)(random_hash(zone, 8) % 3);
    float shortest = 1.6F * rules->min_length;
    return vec(MAX(rules->street_length * scale * stretch, shortest),
               MAX(rules->street_length * scale / stretch, shortest));
}

// The district beside a half-edge. Within a cell of ordinary size all districts are alike. Open land and very
// large cells are cut into squares, which each have their own.
KERNEL_FN District district_beside(const DistrictArgs *a, uint32_t half, Vec point) {
    const Rules *rules = &a->rules;
    uint32_t face = a->faces.face_of[half];
    float side = rules->branching_distance;
    bool in_cell = face != ROAD_NONE && a->cells[face].area < 4.0 * side * side;
    if (in_cell)
        point = vec((float)a->cells[face].centroid_x, (float)a->cells[face].centroid_y);
    else
        point = vec_scale(
            vec((float)math_floor(point.x / side) + 0.5F, (float)math_floor(point.y / side) + 0.5F), side);
    uint64_t zone = zone_at(rules, point);
    District district;
    district.centre = a->places[in_cell ? a->cell_towns[face] : a->graph.edges[half / 2].town].at;
    district.pattern = zone_pattern(rules, &a->ground, zone, point, district.centre);
    district.axis = zone_axis(rules, &a->ground, zone);
    district.block =
        district_block(rules, zone, district.pattern, ground_density_around(&a->ground, point, side / 4));
    if (pattern_mix(&a->ground, point, district.pattern).radial > 0.5F) {
        district.axis = zone_axis(rules, &a->ground, zone_at(rules, spot_metres(district.centre)));
    } else if (in_cell && rules->pattern != PATTERN_RASTER) {
        // Streets follow their cell's own axis. But if that is nearly the zone's axis they take the zone's,
        // and so line up with those of the cells around.
        Vec own = vec_of_angle(a->cells[face].axis * MATH_DEGREE);
        if (vec_dot(vec_nearest_arm(district.axis, own), own) < 0.985F)
            district.axis = own;
    }
    return district;
}

// Puts a seed a block away from the highway, on the lattice if there is one, and aims it back.
KERNEL_FN void seed_place(const DistrictArgs *a, const District *district, Spot middle, Vec inward,
                          Tip *seed) {
    PatternMix mix = pattern_mix(&a->ground, spot_metres(middle), district->pattern);
    seed->heading = vec_scale(inward, -1);
    if (mix.natural > 0.5F || ground_is_steep(&a->ground, spot_metres(middle), a->rules.max_grade)) {
        Vec away = ground_climbing_heading(&a->ground, spot_metres(middle), inward, a->rules.max_grade);
        seed->at = spot_move(
            middle, vec_scale(away, MAX(0.55F * a->rules.street_length, 1.5F * a->rules.min_length)));
        seed->heading = vec_scale(away, -1);
        seed->wait = (uint16_t)(tip_chance(seed, CHANCE_DELAY) < 0.25F ? 0 : 2 + 3 * a->rules.street_delay);
        return;
    }
    Spot near = spot_move(middle, vec_scale(inward, district->block.x));
    bool is_radial = mix.radial > mix.raster;
    seed->at = is_radial ? radial_nearest_crossing(district, near) : raster_nearest_crossing(district, near);
    Vec axis = is_radial ? vec_unit(spot_to(district->centre, seed->at), inward) : district->axis;
    seed->heading = vec_nearest_arm(axis, seed->heading);
    if (is_radial)
        seed->heading = vec_unit(radial_step(district, seed->at, seed->heading).offset, seed->heading);
}

KERNEL_HEAVY(road_sow_streets, DistrictArgs) {
    const Edge *edges = a->graph.edges;
    Spot start = half_start(edges, i), end = half_end(edges, i), middle = spot_between(start, end);
    Vec inward = vec_left(vec_unit(spot_to(start, end), vec(1, 0)));
    a->districts[i] = district_beside(a, i, vec_step(spot_metres(middle), inward, a->rules.street_length));
    uint32_t face = a->faces.face_of[i];
    if (edges[i / 2].flags & EDGE_BRIDGE ||
        (face != ROAD_NONE && a->cells[face].area < a->rules.min_cell_area))
        return;
    Tip seed;
    memset(&seed, 0, sizeof seed);
    seed.key = random_hash(a->rules.seed + 9, i);
    seed.node = ROAD_NONE;
    seed.district = i;
    seed_place(a, &a->districts[i], middle, inward, &seed);
    seed.to_highway = vec_dot(spot_to(middle, seed.at), inward) / -vec_dot(seed.heading, inward);
    float needs = STREET_LEAST_DENSITY * (1 + 3 * tip_chance(&seed, CHANCE_FADE));
    Vec meets = vec_step(spot_to(start, seed.at), seed.heading, seed.to_highway);
    Vec span = spot_to(start, end);
    bool meets_edge = vec_dot(meets, span) >= 0 && vec_dot(meets, span) <= vec_dot(span, span);
    bool is_in_reach = seed.to_highway > a->rules.min_length && seed.to_highway < 4 * a->districts[i].block.x;
    if (meets_edge && is_in_reach && ground_contains(&a->ground, seed.at) &&
        ground_density(&a->ground, spot_metres(seed.at)) > needs)
        a->seeds[atomic_take_u32(a->seed_count, 1)] = seed;
}
