#include "engine/road/sheet/lattice.h"

#include "engine/draw/contour.h"

// Pixels that an outline keeps from the lattice's points. So two that pass the same point stay apart when
// they are rounded to an eighth of a pixel.
#define LEAST_GAP 0.16
#define STEPS_IN_A_MAP_PIXEL 1.6 // at least, or a shore would show the pixels

// A line of the grid that is within half a step of the world's edge gives way to it.
static int lay_lines(double low, double high, double step, double *lines) {
    int count = 0;
    lines[count++] = low;
    for (int line = math_round(low / step) + 1; line < math_round(high / step); line++)
        lines[count++] = line * step;
    lines[count++] = high;
    return count;
}

bool lattice_open(TileLattice *lattice, const TileFrame *frame, int step) {
    lattice->frame = frame;
    lattice->step = step;
    for (int axis = 0; axis < 2; axis++) {
        if (extent_side(frame->covered, axis) < frame->pixel)
            return false;
        lattice->counts[axis] = lay_lines(frame->covered.low[axis], frame->covered.high[axis],
                                          step * frame->pixel, lattice->in_tile[axis]);
        for (int line = 0; line < lattice->counts[axis]; line++)
            lattice->in_world[axis][line] = tile_frame_to_world(frame, axis, lattice->in_tile[axis][line]);
    }
    return true;
}

int lattice_step_for(const TileFrame *frame, const Raster *map, int least) {
    double most =
        1 / (MAX(map->columns_per_metre, map->rows_per_metre) * frame->pixel * STEPS_IN_A_MAP_PIXEL);
    int step = least;
    while (2 * step <= MIN(most, LATTICE_MOST_STEP))
        step *= 2;
    return step;
}

size_t lattice_size(const TileLattice *lattice) {
    return (size_t)lattice->counts[0] * (size_t)lattice->counts[1];
}

// Two pixels along one axis, and how far a point is from the first to the second.
typedef struct {
    int32_t first, second;
    float share;
} PixelPair;

static PixelPair pair_at(double pixels, int32_t size) {
    double at = CLAMP(pixels - 0.5, 0.0, size - 1.0);
    return (PixelPair){(int32_t)at, MIN((int32_t)at + 1, size - 1), (float)(at - (int32_t)at)};
}

static void sample_map_row(const Raster *map, bool is_float, int32_t row, const PixelPair *columns, int count,
                           float *out) {
    int32_t start = row * map->width;
    for (int at = 0; at < count; at++) {
        float first = raster_value(map, start + columns[at].first, is_float);
        out[at] =
            first + (raster_value(map, start + columns[at].second, is_float) - first) * columns[at].share;
    }
}

// Rows of the lattice mostly lie between the same two of the map as the row before, so those are kept.
void lattice_sample(const TileLattice *lattice, const Raster *map, bool is_float, const double offset[2],
                    float *values) {
    int count = lattice->counts[0];
    PixelPair columns[LATTICE_MOST_LINES];
    for (int at = 0; at < count; at++)
        columns[at] = pair_at((lattice->in_world[0][at] + offset[0]) * map->columns_per_metre, map->width);
    float upper[LATTICE_MOST_LINES] = {0}, lower[LATTICE_MOST_LINES] = {0};
    int32_t kept = -1;
    for (int line = 0; line < lattice->counts[1]; line++, values += count) {
        double from_north = lattice->frame->world.height - lattice->in_world[1][line] - offset[1];
        PixelPair rows = pair_at(from_north * map->rows_per_metre, map->height);
        if (rows.first != kept && rows.second == kept)
            memcpy(lower, upper, (size_t)count * sizeof *lower);
        else if (rows.first != kept)
            sample_map_row(map, is_float, rows.second, columns, count, lower);
        if (rows.first != kept)
            sample_map_row(map, is_float, kept = rows.first, columns, count, upper);
#pragma omp simd
        for (int at = 0; at < count; at++)
            values[at] = upper[at] + (lower[at] - upper[at]) * rows.share;
    }
}

// Outlines are traced with the lattice's lines numbered, and then moved to where those are.
static SampleGrid numbered_grid(const TileLattice *lattice, const float *values) {
    return (SampleGrid){values, lattice->counts[0], lattice->counts[1], 0, 0, 1, 1};
}

static void place_point(const TileLattice *lattice, const double *numbered, double *out) {
    for (int axis = 0; axis < 2; axis++) {
        const double *line = &lattice->in_tile[axis][(int)numbered[axis]];
        double share = numbered[axis] - (int)numbered[axis], gap = LEAST_GAP * lattice->frame->pixel;
        double between = share > 0 ? math_mix(line[0], line[1], share) : 0;
        out[axis] = share > 0 ? CLAMP(between, line[0] + gap, line[1] - gap) : line[0];
    }
}

void lattice_add_areas(Context *context, const TileLattice *lattice, const float *values, float level,
                       double least_pixels, uint8_t tag, ShapeList *list) {
    ContourPolygons traced = {0};
    SampleGrid grid = numbered_grid(lattice, values);
    contour_add_polygons(context, &grid, level, least_pixels / (lattice->step * lattice->step), tag, &traced);
    for (uint32_t shape = 0; shape < traced.count; shape++) {
        for (uint32_t ring = traced.shape_starts[shape]; ring < traced.shape_starts[shape + 1]; ring++) {
            size_t first = traced.ring_starts[ring], count = traced.ring_starts[ring + 1] - first;
            double *out = shape_list_begin_ring(context, list, count);
            if (!out)
                return;
            for (size_t at = 0; at < count; at++)
                place_point(lattice, traced.points + 2 * (first + at), out + 2 * at);
            shape_list_end_ring(list, count);
        }
        shape_list_end_shape(context, list, tag, 0);
    }
    const void *const spent[] = {traced.points, traced.ring_starts, traced.shape_starts, traced.tags};
    for (size_t i = 0; i < COUNT_OF(spent); i++)
        context_free(context, spent[i]);
}

static bool follows_border(const TileLattice *lattice, const double *from, const double *to) {
    for (int axis = 0; axis < 2; axis++)
        if (from[axis] == to[axis] && (from[axis] == 0 || from[axis] == lattice->counts[axis] - 1))
            return true;
    return false;
}

static void add_outline(Context *context, const TileLattice *lattice, const double *ring, size_t count,
                        uint32_t id, ShapeList *list) {
    for (size_t first = 0, last = 0; first < count; first = ++last) {
        while (last < count && !follows_border(lattice, ring + 2 * last, ring + 2 * ((last + 1) % count)))
            last++;
        double *out = last > first ? shape_list_begin_ring(context, list, last - first + 1) : NULL;
        if (!out)
            continue;
        for (size_t at = first; at <= last; at++)
            place_point(lattice, ring + 2 * (at % count), out + 2 * (at - first));
        shape_list_end_ring(list, last - first + 1);
        shape_list_end_shape(context, list, 0, id);
    }
}

void lattice_add_outlines(Context *context, const TileLattice *lattice, const float *values, float level,
                          uint32_t id, ShapeList *list) {
    SampleGrid grid = numbered_grid(lattice, values);
    Shapes area = contour_trace(context, &grid, level);
    for (uint32_t ring = 0; area.count > 0 && ring < area.shape_starts[1]; ring++)
        add_outline(context, lattice, area.points + 2 * (size_t)area.ring_starts[ring],
                    area.ring_starts[ring + 1] - area.ring_starts[ring], id, list);
    context_free(context, area.points);
    context_free(context, area.ring_starts);
}
