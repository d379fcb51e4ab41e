// The relief's triangles, cut along the borders between turfs, and the water over them.
#include "kernels/street_model/turf.h"

#define BORDER_HALVINGS 6 // of a triangle's side, in search of a border

typedef struct {
    Vec3 position, normal;
    Turf turf;
} GroundPoint;

KERNEL_FN Vec3 corner_position(const Relief *relief, LatticeCorner corner, float height) {
    return model_point(relief->lattice.low[0] + (double)corner.column * GROUND_STEP,
                       relief->lattice.low[1] + (double)corner.row * GROUND_STEP, height);
}

// The corner is in or next to the window, so it has neighbours all round.
KERNEL_FN GroundPoint ground_point(const SheetArgs *a, LatticeCorner corner) {
    const Relief *relief = &a->world.relief;
    const float *height = &relief->lattice.heights[relief_index(relief, corner)];
    ptrdiff_t row = relief->lattice.columns + 1;
    GroundPoint point = {
        corner_position(relief, corner, *height),
        vec3_unit(vec3(height[-1] - height[1], 2 * GROUND_STEP, height[row] - height[-row]), vec3(0, 1, 0)),
        {SHEET_GRASS, 0}};
    if (!a->soup.is_plain)
        point.turf = turf_at(&a->world, point.position.x, -point.position.z);
    return point;
}

KERNEL_FN GroundPoint ground_between(const GroundPoint *from, const GroundPoint *to, float share) {
    GroundPoint point = {vec3_step(from->position, vec3_sub(to->position, from->position), share),
                         vec3_step(from->normal, vec3_sub(to->normal, from->normal), share), from->turf};
    return point;
}

// The search starts from the same end for the triangles on both sides, so they find the same point.
KERNEL_FN GroundPoint find_border(const StreetWorld *world, const GroundPoint *one,
                                  const GroundPoint *other) {
    bool is_first =
        vec_precedes(vec(one->position.x, one->position.z), vec(other->position.x, other->position.z));
    const GroundPoint *from = is_first ? one : other, *to = is_first ? other : one;
    float share = 0.5F, step = 0.25F;
    for (int halving = 0; halving < BORDER_HALVINGS; halving++, step /= 2) {
        Vec3 probe = ground_between(from, to, share).position;
        share += turf_equal(turf_at(world, probe.x, -probe.z), from->turf) ? step : -step;
    }
    return ground_between(from, to, share);
}

KERNEL_RARE_FN void add_turf(const SheetArgs *a, SoupCursor *cursor, Turf turf, const GroundPoint *first,
                             const GroundPoint *second, const GroundPoint *third) {
    const GroundPoint *points[3] = {first, second, third};
    SoupVertex corners[3];
    for (int at = 0; at < 3; at++) {
        // Counting needs no colours.
        corners[at] = a->soup.corners ? turf_vertex(&a->world, turf, points[at]->position, points[at]->normal)
                                      : soup_vertex(points[at]->position, points[at]->normal, 0, 0, 0);
    }
    soup_triangle(cursor, turf.sheet, &corners[0], &corners[1], &corners[2]);
}

// `odd` has a turf that the other two lack. If theirs differ too, the piece between the borders is the
// second's.
KERNEL_FN void add_bordered(const SheetArgs *a, SoupCursor *cursor, const GroundPoint *odd,
                            const GroundPoint *second, const GroundPoint *third) {
    GroundPoint after = find_border(&a->world, odd, second), before = find_border(&a->world, third, odd);
    GroundPoint far = *third;
    add_turf(a, cursor, odd->turf, odd, &after, &before);
    if (!turf_equal(second->turf, third->turf)) {
        far = find_border(&a->world, second, third);
        add_turf(a, cursor, third->turf, &far, third, &before);
    }
    add_turf(a, cursor, second->turf, &after, second, &far);
    add_turf(a, cursor, second->turf, &after, &far, &before);
}

KERNEL_FN void add_land(const SheetArgs *a, SoupCursor *cursor, const LatticeCorner corners[3]) {
    GroundPoint points[3];
    for (int at = 0; at < 3; at++)
        points[at] = ground_point(a, corners[at]);
    for (int at = 0; at < 3; at++) {
        const GroundPoint *second = &points[(at + 1) % 3], *third = &points[(at + 2) % 3];
        if (!turf_equal(points[at].turf, second->turf) && !turf_equal(points[at].turf, third->turf)) {
            add_bordered(a, cursor, &points[at], second, third);
            return;
        }
    }
    add_turf(a, cursor, points[0].turf, &points[0], &points[1], &points[2]);
}

// On the shore the water runs on under the bank, so the shoreline is where the two surfaces cross.
KERNEL_FN void add_water(const Relief *relief, SoupCursor *cursor, const LatticeCorner corners[3]) {
    float highest = NO_WATER;
    for (int at = 0; at < 3; at++) {
        float level = relief->waters[relief_index(relief, corners[at])];
        highest = level > relief_corner_height(relief, corners[at]) ? MAX(highest, level) : highest;
    }
    if (highest == NO_WATER)
        return;
    SoupVertex surface[3];
    for (int at = 0; at < 3; at++) {
        float level = relief->waters[relief_index(relief, corners[at])];
        Vec3 position = corner_position(relief, corners[at], level == NO_WATER ? highest : level);
        surface[at] = soup_vertex(position, vec3(0, 1, 0), position.x, position.z, NO_TINT);
    }
    soup_triangle(cursor, SHEET_WATER, &surface[0], &surface[1], &surface[2]);
}

// The bits of `path`, from the highest, say which half is taken at each halving. A hand draws the facets
// whose first path is among its own.
KERNEL_FN void add_facets(const SheetArgs *a, SoupCursor *cursor, Facet whole, unsigned hand) {
    const Relief *relief = &a->world.relief;
    unsigned paths = (1U << TILE_HALVINGS) / a->hands;
    for (unsigned path = hand * paths; path < (hand + 1) * paths;) {
        Facet facet = whole;
        int halvings = 0;
        for (; relief_splits(relief, facet, halvings); halvings++) {
            // Taking the halves in turn from either end keeps each triangle next to the last.
            bool is_second = path >> (TILE_HALVINGS - 1 - halvings) & 1;
            facet = facet_half(facet, is_second != (halvings % 2 == 1));
        }
        unsigned span = 1U << (TILE_HALVINGS - halvings);
        if (path % span != 0)
            return;
        const LatticeCorner corners[3] = {facet.from, facet.to, facet.apex};
        add_land(a, cursor, corners);
        add_water(relief, cursor, corners);
        path += span;
    }
}

KERNEL_HEAVY(street_mesh_ground, SheetArgs) {
    const Terrain *lattice = &a->world.relief.lattice;
    uint32_t across = (uint32_t)lattice->columns / TILE_SQUARES, half = i / a->hands;
    int column = (int)(half / 2 % across) * TILE_SQUARES, row = (int)(half / 2 / across) * TILE_SQUARES;
    double west = lattice->low[0] + (double)column * GROUND_STEP,
           south = lattice->low[1] + (double)row * GROUND_STEP;
    Extent tile = {{west, south}, {west + TILE_SIDE, south + TILE_SIDE}};
    SoupCursor cursor = soup_begin(&a->soup, i);
    if (extent_touches(tile, a->soup.window))
        add_facets(a, &cursor, facet_of_tile(column, row, half % 2 == 0), i % a->hands);
    soup_end(&cursor, i);
}
