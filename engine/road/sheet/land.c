#include "engine/road/sheet/land.h"

#include "engine/road/map/areas.h"
#include "engine/road/sheet/lattice.h"
#include "kernels/road_map/country.h"

// The least pixels between samples. The last vector tiles have half of these.
#define SHORE_STEP 2 // of the water and the woods
#define SLOPE_STEP 4 // of the people and the heights

#define LEAST_AREA 0.5        // square pixels; a speck that is smaller is noise on the map
#define MOST_CONTOUR_LINES 24 // over the whole world's heights
// Just off the middle between two shades, which the sample between their pixels would have exactly.
#define SOLID_LEVEL (GROUND_SOLID - 0.49F)
#define FAR_WATER_LEVEL 45.1F // of a mean of many pixels, so that a river that is narrower than those is kept

typedef struct {
    Context *context;
    CitySheet *sheet;
    const TileFrame *frame;
    TileLattice lattice;
    float *values;   // for each point of the lattice
    float low, high; // the least and the greatest of those
} LandTracer;

static const double no_offset[2];

static bool is_last(const LandTracer *tracer) {
    return tracer->sheet->purpose == SHEET_FOR_LAST_VECTORS;
}

static bool begin_map(LandTracer *tracer, const Raster *map, int least_step) {
    if (!map->pixels)
        return false;
    int step = lattice_step_for(tracer->frame, map, is_last(tracer) ? least_step / 2 : least_step);
    if (!lattice_open(&tracer->lattice, tracer->frame, step))
        return false;
    context_free(tracer->context, tracer->values);
    tracer->values = CONTEXT_NEW(tracer->context, float, lattice_size(&tracer->lattice));
    return tracer->values != NULL;
}

static void find_range(LandTracer *tracer) {
    float low = INFINITY, high = -INFINITY;
    const float *values = tracer->values;
    size_t count = lattice_size(&tracer->lattice);
#pragma omp simd reduction(min : low) reduction(max : high)
    for (size_t at = 0; at < count; at++) {
        low = MIN(values[at], low);
        high = MAX(values[at], high);
    }
    tracer->low = low;
    tracer->high = high;
}

static void add_rectangle(LandTracer *tracer, SheetLayer layer, uint8_t tag) {
    const Extent *box = &tracer->frame->covered;
    const double corners[] = {box->low[0],  box->low[1],  box->high[0], box->low[1],
                              box->high[0], box->high[1], box->low[0],  box->high[1]};
    ShapeList *list = &tracer->sheet->layers[layer];
    double *out = shape_list_begin_ring(tracer->context, list, COUNT_OF(corners) / 2);
    if (!out)
        return;
    memcpy(out, corners, sizeof corners);
    shape_list_end_ring(list, COUNT_OF(corners) / 2);
    shape_list_end_shape(tracer->context, list, tag, 0);
}

static void add_areas(LandTracer *tracer, SheetLayer layer, float level, uint8_t tag) {
    if (tracer->low >= level)
        add_rectangle(tracer, layer, tag);
    else if (tracer->high >= level)
        lattice_add_areas(tracer->context, &tracer->lattice, tracer->values, level,
                          is_last(tracer) ? 0 : LEAST_AREA, tag, &tracer->sheet->layers[layer]);
}

// Returns the level of the pyramid that it has sampled, or -1.
static int sample_pyramid(LandTracer *tracer, const Pyramid *pyramid, int least_step) {
    if (!begin_map(tracer, &pyramid->levels[0], least_step))
        return -1;
    int level = pyramid_level(pyramid, tracer->lattice.step * tracer->frame->pixel);
    lattice_sample(&tracer->lattice, &pyramid->levels[level], false, no_offset, tracer->values);
    find_range(tracer);
    return level;
}

// A picture has no need of the country, which is the colour of the whole world there.
static void trace_people(LandTracer *tracer) {
    const float level = UINT8_MAX * BUILT_UP_DENSITY + 0.01F;
    if (sample_pyramid(tracer, &tracer->sheet->atlas->people, SLOPE_STEP) < 0)
        return;
    add_areas(tracer, SHEET_BUILT_UP, level, 0);
    if (tracer->sheet->purpose == SHEET_FOR_PAINTING)
        return;
    for (size_t at = 0; at < lattice_size(&tracer->lattice); at++)
        tracer->values[at] = -tracer->values[at];
    find_range(tracer);
    add_areas(tracer, SHEET_COUNTRY, -level, 0);
}

static void trace_water_and_woods(LandTracer *tracer) {
    if (sample_pyramid(tracer, &tracer->sheet->atlas->woods, SHORE_STEP) >= 0)
        add_areas(tracer, SHEET_WOODS, SOLID_LEVEL, 0);
    // A vector tile is enlarged up to twice, and its streams must not break up then.
    int step = tracer->sheet->purpose == SHEET_FOR_VECTORS ? SHORE_STEP / 2 : SHORE_STEP;
    int level = sample_pyramid(tracer, &tracer->sheet->atlas->water, step);
    if (level >= 0)
        add_areas(tracer, SHEET_WATER, level > 0 ? FAR_WATER_LEVEL : SOLID_LEVEL, 0);
}

static void trace_relief(LandTracer *tracer, const Raster *heights) {
    double reach = MAX(tracer->lattice.step * tracer->frame->pixel, 1 / heights->columns_per_metre);
    const double offsets[][2] = {{-reach, 0}, {reach, 0}, {0, -reach}, {0, reach}};
    size_t count = lattice_size(&tracer->lattice);
    float *around = CONTEXT_NEW(tracer->context, float, COUNT_OF(offsets) * count);
    if (!around)
        return;
    for (size_t side = 0; side < COUNT_OF(offsets); side++)
        lattice_sample(&tracer->lattice, heights, true, offsets[side], around + side * count);
    const float *west = around, *east = west + count, *south = east + count, *north = south + count;
    float per_metre = (float)(1 / (2 * reach)), step = map_relief_step(2 * reach);
#pragma omp simd
    for (size_t at = 0; at < count; at++)
        tracer->values[at] =
            country_shade((east[at] - west[at]) * per_metre, (north[at] - south[at]) * per_metre);
    context_free(tracer->context, around);
    find_range(tracer);
    for (int shade = 1; shade <= MAP_RELIEF_SHADES; shade++)
        add_areas(tracer, SHEET_RELIEF, (float)shade * step, (uint8_t)shade);
}

static void trace_contours(LandTracer *tracer, const Raster *heights) {
    const double *range = tracer->sheet->atlas->height_range;
    double interval = map_contour_interval(range[1] - range[0], MOST_CONTOUR_LINES);
    lattice_sample(&tracer->lattice, heights, true, no_offset, tracer->values);
    find_range(tracer);
    for (int line = math_floor(tracer->low / interval) + 1; line * interval <= tracer->high; line++)
        lattice_add_outlines(tracer->context, &tracer->lattice, tracer->values, (float)(line * interval),
                             (uint32_t)math_round(line * interval), &tracer->sheet->layers[SHEET_CONTOURS]);
}

void sheet_trace_land(Context *context, CitySheet *sheet, const TileFrame *frame) {
    LandTracer tracer = {context, sheet, frame};
    add_rectangle(&tracer, SHEET_WORLD, 0);
    trace_people(&tracer);
    trace_water_and_woods(&tracer);
    const Raster *heights = &sheet->atlas->city.ground.maps[MAP_ELEVATION];
    if (begin_map(&tracer, heights, SLOPE_STEP)) {
        if (color_channel(map_relief_color(frame->pixel), 3) > 0)
            trace_relief(&tracer, heights);
        if (frame->pixel <= MAP_LAST_CONTOUR_PIXEL)
            trace_contours(&tracer, heights);
    }
    context_free(context, tracer.values);
}
