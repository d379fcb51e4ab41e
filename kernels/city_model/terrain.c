#include "kernels/city_model/terrain.h"

#include "kernels/city_model/extent.h"
#include "kernels/runtime/shared_words.h"

#define SHORE_LEVEL (GROUND_SOLID - 0.4999F) // of the water map
// A shore keeps this share of a side from a corner, so that no triangle rounds to nothing.
#define CORNER_MARGIN 0.02F
#define ROUGH_SAMPLES 5 // along each side of a square
#define ROUGH_WET_SHARE 0.25F
#define CHANNEL_WETNESS 0.1F
#define PROBES_IN_A_STEP 4  // along and across a road, in search of ground that is too high
#define LEAST_PROBE_GAP 0.5 // metres
#define DEEPEST_DENT 1e4    // metres

// A river may be narrower than the squares of a rough grid, and would break into ponds if only their corners
// were looked at. So a corner is wet there if enough of the ground around it is.
KERNEL_FN float rough_wetness(const Terrain *terrain, const Raster *water, Vec place) {
    int wet = 0;
    for (int row = 0; row < ROUGH_SAMPLES; row++)
        for (int column = 0; column < ROUGH_SAMPLES; column++) {
            Vec offset = vec((float)(((column + 0.5) / ROUGH_SAMPLES - 0.5) * terrain->step_x),
                             (float)(((row + 0.5) / ROUGH_SAMPLES - 0.5) * terrain->step_y));
            wet += raster_smooth(water, vec_add(place, offset), false) > SHORE_LEVEL;
        }
    return (float)wet / (ROUGH_SAMPLES * ROUGH_SAMPLES) - ROUGH_WET_SHARE;
}

KERNEL(terrain_sample, TerrainArgs) {
    const Raster *maps = a->city.ground.maps;
    Vec place = terrain_place(&a->terrain, i);
    float wetness = a->terrain.is_rough ? rough_wetness(&a->terrain, &maps[MAP_WATER], place)
                                        : raster_smooth(&maps[MAP_WATER], place, false) - SHORE_LEVEL;
    a->terrain.heights[i] = raster_smooth(&maps[MAP_ELEVATION], place, true);
    a->terrain.wetness[i] = wetness == 0 ? -1 : wetness;
}

// Whether a dry corner is the wetter end of a diagonal that parts two wet corners. `way` is 1 for the square
// to its north-east, and -1 for the one to its south-west.
KERNEL_FN bool dams_river(const Terrain *terrain, int column, int row, int way) {
    if (column + way < 0 || column + way > terrain->columns || row + way < 0 || row + way > terrain->rows)
        return false;
    const float *wetness = terrain->wetness;
    return wetness[terrain_corner(terrain, column + way, row)] > 0 &&
           wetness[terrain_corner(terrain, column, row + way)] > 0 &&
           wetness[terrain_corner(terrain, column + way, row + way)] <=
               wetness[terrain_corner(terrain, column, row)];
}

KERNEL(terrain_open_channels, TerrainChannelArgs) {
    const Terrain *terrain = &a->terrain;
    int column = (int)i % (terrain->columns + 1), row = (int)i / (terrain->columns + 1);
    bool is_dam = terrain->wetness[i] < 0 &&
                  (dams_river(terrain, column, row, 1) || dams_river(terrain, column, row, -1));
    a->opened[i] = is_dam ? CHANNEL_WETNESS : terrain->wetness[i];
}

// In each row that an edge crosses, adds `use` to the first corner to its east if it runs south, and takes it
// away if it runs north. So the sum along a row is `use` inside a ring that is counter-clockwise.
KERNEL_FN void cross_rows(const Terrain *terrain, const double *from, const double *to, uint32_t use) {
    double from_y = (from[1] - terrain->low[1]) / terrain->step_y,
           to_y = (to[1] - terrain->low[1]) / terrain->step_y;
    int first = math_floor(CLAMP(MIN(from_y, to_y), -1.0, (double)terrain->rows)) + 1;
    int last = math_floor(CLAMP(MAX(from_y, to_y), -1.0, (double)terrain->rows));
    for (int row = first; row <= last; row++) {
        double x =
            (math_mix(from[0], to[0], (row - from_y) / (to_y - from_y)) - terrain->low[0]) / terrain->step_x;
        int column = math_floor(CLAMP(x, -1.0, (double)terrain->columns)) + 1;
        if (column <= terrain->columns)
            atomic_add_u32(&terrain->uses[terrain_corner(terrain, column, row)],
                           to_y > from_y ? 0 - use : use);
    }
}

KERNEL(terrain_cross_blocks, TerrainArgs) {
    const City *city = &a->city;
    uint32_t use = city->block_uses[i];
    if (use == 0 || (!a->marks_all_uses && !terrain_use_color((LandUse)use)))
        return;
    for (uint32_t ring = city->block_starts[i]; ring < city->block_starts[i + 1]; ring++) {
        uint32_t start = city->ring_starts[ring], end = city->ring_starts[ring + 1];
        for (uint32_t at = start, before = end - 1; at < end; before = at++)
            cross_rows(&a->terrain, city->positions + 3 * (size_t)city->ring_nodes[before],
                       city->positions + 3 * (size_t)city->ring_nodes[at],
                       ring == city->block_starts[i] ? use : 0 - use);
    }
}

KERNEL_HEAVY(terrain_fill_blocks, TerrainArgs) {
    uint32_t *row = &a->terrain.uses[terrain_corner(&a->terrain, 0, (int)i)], sum = 0;
    for (int column = 0; column <= a->terrain.columns; column++) {
        sum += row[column];
        row[column] = sum;
    }
}

// All three corners go down by the whole excess, so the triangle clears the road whatever else presses it.
KERNEL_FN void dent_at(const TerrainArgs *a, double x, double y, double road) {
    const Terrain *terrain = &a->terrain;
    if (x < terrain->low[0] || y < terrain->low[1] || x > terrain->high[0] || y > terrain->high[1])
        return;
    double excess = terrain_height(terrain, x, y) - road;
    TerrainSpot spot = terrain_find(terrain, x, y);
    for (int at = 0; at < 3 && excess > 0; at++)
        raise_u32(&a->dents[spot.corners[at]], (uint32_t)(100 * MIN(excess, DEEPEST_DENT)));
}

KERNEL_HEAVY(terrain_find_dents, TerrainArgs) {
    const City *city = &a->city;
    const double *from = city_tail(city, 2 * i), *to = city_tail(city, 2 * i + 1);
    double half_width = city_half_width(city, i), length = city_edge_length(city, i);
    Extent box = extent_widen(extent_with(extent_around(from[0], from[1]), to[0], to[1]), 2 * half_width);
    Extent whole = {{a->terrain.low[0], a->terrain.low[1]}, {a->terrain.high[0], a->terrain.high[1]}};
    if (city->flags[i] & EDGE_TUNNEL || !extent_touches(box, whole))
        return;
    double gap = MAX(a->terrain.step_x / PROBES_IN_A_STEP, LEAST_PROBE_GAP);
    // The probes run on past each end, where the outside of a bend lies.
    int steps = 1 + (int)((length + 2 * half_width) / gap), lanes = 1 + (int)(2 * half_width / gap);
    Vec ahead = city_direction(city, 2 * i);
    for (int step = 0; step <= steps; step++) {
        double along = math_mix(-half_width, length + half_width, (double)step / steps);
        double road = math_mix(from[2], to[2], CLAMP(along / length, 0.0, 1.0));
        for (int lane = 0; lane <= lanes; lane++) {
            double left = half_width * (2.0 * lane / lanes - 1);
            dent_at(a, from[0] + along * ahead.x - left * ahead.y, from[1] + along * ahead.y + left * ahead.x,
                    road);
        }
    }
}

KERNEL(terrain_press, TerrainArgs) {
    a->terrain.heights[i] -= (float)(terrain_clearance(&a->terrain) + a->dents[i] / 100.0);
}

// A corner owns up to four vertices: itself, and where the shore crosses its lines to the east, to the north
// and to the north-east. These are their numbers.
enum {
    OWN_CORNER,
    OWN_EAST,
    OWN_NORTH,
    OWN_DIAGONAL,
    OWN_COUNT,
};

KERNEL_FN uint32_t far_end(const Terrain *terrain, uint32_t corner, int line) {
    return corner + (line & OWN_EAST ? 1 : 0) + (line & OWN_NORTH ? (uint32_t)terrain->columns + 1 : 0);
}

KERNEL_FN bool is_inside(const TerrainArgs *a, uint32_t corner) {
    return (a->terrain.wetness[corner] > 0) == a->is_water;
}

// The lines of OWN_EAST and OWN_NORTH that the corner has, as bits. Those on the grid's edge lack some.
KERNEL_FN int lines_of(const Terrain *terrain, uint32_t corner) {
    uint32_t width = (uint32_t)terrain->columns + 1;
    return (corner % width < width - 1 ? OWN_EAST : 0) |
           (corner / width < (uint32_t)terrain->rows ? OWN_NORTH : 0);
}

// A bit for each vertex that the corner owns.
KERNEL_FN unsigned owned_by(const TerrainArgs *a, uint32_t corner) {
    bool inside = is_inside(a, corner);
    int lines = lines_of(&a->terrain, corner);
    unsigned owned = inside;
    for (int line = OWN_EAST; line < OWN_COUNT; line++)
        if ((lines & line) == line && is_inside(a, far_end(&a->terrain, corner, line)) != inside)
            owned |= 1U << line;
    return owned;
}

KERNEL_FN uint32_t count_owned(unsigned owned) {
    return (owned & 1) + (owned >> 1 & 1) + (owned >> 2 & 1) + (owned >> 3);
}

// What is inside of a triangle is nothing, a triangle, a quadrilateral or the whole.
KERNEL_FN uint32_t count_pieces(const TerrainArgs *a, uint32_t corner, int line) {
    int inside = is_inside(a, corner) + is_inside(a, far_end(&a->terrain, corner, line)) +
                 is_inside(a, far_end(&a->terrain, corner, OWN_DIAGONAL));
    return inside == 3 ? 1 : (uint32_t)inside;
}

KERNEL(terrain_count, TerrainArgs) {
    MeshSize size = {count_owned(owned_by(a, i)), 0};
    if (lines_of(&a->terrain, i) == OWN_DIAGONAL)
        size.triangles = count_pieces(a, i, OWN_EAST) + count_pieces(a, i, OWN_NORTH);
    runs_set_size(&a->runs, i, size);
}

KERNEL_FN void add_vertex(const TerrainArgs *a, MeshCursor *cursor, uint32_t corner, int line) {
    const Terrain *terrain = &a->terrain;
    Vec3 point = terrain_point(terrain, corner);
    if (line != OWN_CORNER) {
        uint32_t end = far_end(terrain, corner, line);
        float share = terrain->wetness[corner] / (terrain->wetness[corner] - terrain->wetness[end]);
        share = CLAMP(share, CORNER_MARGIN, 1 - CORNER_MARGIN);
        point = vec3_step(point, vec3_sub(terrain_point(terrain, end), point), share);
        corner = share > 0.5F ? end : corner;
    }
    // Where two blocks meet, rounding can leave a corner in both or in neither.
    uint32_t use = terrain->uses[corner] < USE_COUNT ? terrain->uses[corner] : 0;
    Color color = terrain_use_color((LandUse)use);
    if (!a->is_water && !color)
        color = terrain_land_color(&a->city, vec(point.x, -point.z), terrain->step_x);
    cursor_vertex(cursor, point, color);
}

// The vertex on the shore between two corners of a square, which are numbered as its south-west corner's
// lines.
KERNEL_FN uint32_t find_crossing(const TerrainArgs *a, uint32_t square, int from, int to) {
    uint32_t owner = far_end(&a->terrain, square, from & to);
    return a->runs.vertices[owner] + count_owned(owned_by(a, owner) & ((1U << (from ^ to)) - 1));
}

KERNEL_FN void add_pieces(const TerrainArgs *a, MeshCursor *cursor, uint32_t square, int second, int third) {
    const int ring[4] = {OWN_CORNER, second, third, OWN_CORNER};
    uint32_t kept[4], count = 0;
    for (int side = 0; side < 3; side++) {
        uint32_t corner = far_end(&a->terrain, square, ring[side]);
        if (is_inside(a, corner))
            kept[count++] = a->runs.vertices[corner];
        if (is_inside(a, corner) != is_inside(a, far_end(&a->terrain, square, ring[side + 1])))
            kept[count++] = find_crossing(a, square, ring[side], ring[side + 1]);
    }
    for (uint32_t last = 2; last < count; last++)
        cursor_triangle(cursor, kept[0], kept[last - 1], kept[last]);
}

KERNEL(terrain_build, TerrainArgs) {
    MeshCursor cursor = cursor_at_run(&a->mesh, &a->runs, i);
    unsigned owned = owned_by(a, i);
    for (int line = OWN_CORNER; line < OWN_COUNT; line++)
        if (owned >> line & 1)
            add_vertex(a, &cursor, i, line);
    if (lines_of(&a->terrain, i) != OWN_DIAGONAL)
        return;
    add_pieces(a, &cursor, i, OWN_EAST, OWN_DIAGONAL);
    add_pieces(a, &cursor, i, OWN_DIAGONAL, OWN_NORTH);
}

// The corners of the edge go counter-clockwise from the south-west.
KERNEL(terrain_build_sides, TerrainArgs) {
    int width = a->terrain.columns, height = a->terrain.rows, step = (int)i;
    int column = CLAMP(MIN(step, 2 * width + height - step), 0, width);
    int row = CLAMP(MIN(step - width, 2 * (width + height) - step), 0, height);
    Vec3 top = terrain_point(&a->terrain, terrain_corner(&a->terrain, column, row));
    MeshCursor cursor = {&a->mesh, 2 * i, 2 * i};
    uint32_t own = cursor_vertex(&cursor, top, 0), next = (own + 2) % a->mesh.vertex_count;
    cursor_vertex(&cursor, vec3(top.x, a->floor, top.z), 0);
    cursor_quad(&cursor, own, own + 1, next + 1, next);
}
