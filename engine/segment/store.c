#include "engine/segment/store.h"

#include "engine/segment/samples.h"
#include "kernels/runtime/primitives.h"
#include "kernels/segment/describe.h"

#include <stdio.h>

#define EACH_BAND SIZE_MAX

static const struct {
    const char *name;
    ArrayType type;
    size_t width; // 0 for a plain list
    bool is_of_edges;
} columns[] = {
    [COLUMN_AREAS] = {"areas", ARRAY_U32},
    [COLUMN_PERIMETERS] = {"perimeters", ARRAY_U32},
    [COLUMN_MEANS] = {"means", ARRAY_F64, EACH_BAND},
    [COLUMN_DEVIATIONS] = {"stddevs", ARRAY_F64, EACH_BAND},
    [COLUMN_BOXES] = {"bboxes", ARRAY_U32, 4},
    [COLUMN_CENTROIDS] = {"centroids", ARRAY_F64, 2},
    [COLUMN_EDGES] = {"edges", ARRAY_U32, 2, true},
    [COLUMN_BORDERS] = {"borders", ARRAY_U32, 0, true},
    [COLUMN_MINIMA] = {"minima", ARRAY_F64, EACH_BAND},
    [COLUMN_MAXIMA] = {"maxima", ARRAY_F64, EACH_BAND},
    [COLUMN_ELONGATIONS] = {"elongations", ARRAY_F64},
    [COLUMN_NEIGHBORS] = {"neighbors", ARRAY_U32},
    [COLUMN_PARENTS] = {"parents", ARRAY_U32},
};

static Array shape_of(LevelColumn column, size_t regions, size_t edges, size_t bands) {
    return (Array){.type = columns[column].type,
                   .rows = columns[column].is_of_edges ? edges : regions,
                   .columns = columns[column].width == EACH_BAND ? bands : columns[column].width};
}

size_t segment_table_memory(size_t regions, size_t edges, size_t bands) {
    size_t bytes = 0;
    for (LevelColumn column = 0; column < LEVEL_COLUMNS; column++) {
        Array shape = shape_of(column, regions, edges, bands);
        bytes += array_bytes(&shape);
    }
    return bytes;
}

LevelTable segment_describe_level(Context *context, const RegionGraph *graph, const Tones *tones) {
    LevelTable table = {graph->count, graph->pair_count};
    size_t bands = (size_t)tones->image.bands;
    for (LevelColumn column = 0; column < COLUMN_PARENTS; column++) {
        Array shape = shape_of(column, table.count, table.edge_count, bands);
        table.columns[column] = context_alloc(context, array_bytes(&shape), 1);
    }
    DescribeArgs args = {.criterion.bands = (uint32_t)bands,
                         .graph = *graph,
                         .offset = tones->offset,
                         .step = tones->step,
                         .areas = table.columns[COLUMN_AREAS],
                         .perimeters = table.columns[COLUMN_PERIMETERS],
                         .boxes = table.columns[COLUMN_BOXES],
                         .neighbors = table.columns[COLUMN_NEIGHBORS],
                         .means = table.columns[COLUMN_MEANS],
                         .deviations = table.columns[COLUMN_DEVIATIONS],
                         .minima = table.columns[COLUMN_MINIMA],
                         .maxima = table.columns[COLUMN_MAXIMA],
                         .centroids = table.columns[COLUMN_CENTROIDS],
                         .elongations = table.columns[COLUMN_ELONGATIONS],
                         .label_bits = bits_needed(table.count),
                         .edge_keys = CONTEXT_NEW(context, uint64_t, table.edge_count),
                         .edges = table.columns[COLUMN_EDGES],
                         .borders = table.columns[COLUMN_BORDERS]};
    segment_describe(context, table.count, &args);
    segment_key_edges(context, table.edge_count, &args);
    primitive_sort(context, args.edge_keys, args.borders, table.edge_count, 2 * args.label_bits);
    segment_list_edges(context, table.edge_count, &args);
    context_free(context, args.edge_keys);
    return table;
}

// The shape of a level's column, which has no rows if the level lacks it.
static Array shape_in(const LevelTable *table, LevelColumn column, size_t bands) {
    return shape_of(column, table->columns[column] ? table->count : 0, table->edge_count, bands);
}

// Stores one column of several levels end to end, and frees it.
static void store_column(Context *context, const char *prefix, const LevelTable *tables, size_t count,
                         LevelColumn column, size_t bands, Result *result) {
    Array whole = shape_of(column, 0, 0, bands);
    for (size_t level = 0; level < count; level++)
        whole.rows += shape_in(&tables[level], column, bands).rows;
    char *block = tables[0].columns[column];
    if (count > 1 || !block) {
        block = context_alloc(context, array_bytes(&whole), 1);
        for (size_t level = 0, at = 0; level < count && block; level++) {
            Array part = shape_in(&tables[level], column, bands);
            context_copy(context, block + at, tables[level].columns[column], array_bytes(&part));
            context_free(context, tables[level].columns[column]);
            at += array_bytes(&part);
        }
    }
    snprintf(whole.name, sizeof whole.name, "%s%s", prefix, columns[column].name);
    result_take(result, context, whole.name, whole.type, whole.rows, whole.columns, block);
}

static void store_levels(Context *context, const SegmentPlan *plan, const Segmentation *made, size_t bands,
                         Result *result) {
    size_t coarse = plan->coarse_count;
    for (LevelColumn column = 0; column < LEVEL_COLUMNS; column++)
        store_column(context, "", made->levels, 1, column, bands, result);
    for (LevelColumn column = 0; column < LEVEL_COLUMNS && coarse > 0; column++)
        store_column(context, "coarse_", made->levels + 1, coarse, column, bands, result);
    result_take(result, context, "ancestors", ARRAY_I32, coarse * made->levels[0].count, 0, made->ancestors);
    uint32_t sizes[SEGMENT_MAX_LEVELS][2];
    double scales[SEGMENT_MAX_LEVELS];
    for (size_t level = 0; level <= coarse; level++) {
        sizes[level][0] = made->levels[level].count;
        sizes[level][1] = made->levels[level].edge_count;
        scales[level] = plan_scale(plan, level);
    }
    result_copy(result, context, "level_sizes", ARRAY_U32, coarse + 1, 2, sizes);
    result_copy(result, context, "scales", ARRAY_F64, coarse + 1, 0, scales);
}

// A picture has a sample that means white. An image of measurements has none, which is stored as 0.
static uint32_t white_of(const Image *image) {
    bool is_picture = image->type == SAMPLE_U8 || (image->type == SAMPLE_U16 && !image->is_data);
    return !is_picture ? 0 : image->type == SAMPLE_U8 ? UINT8_MAX : UINT16_MAX;
}

void segment_store(Context *context, const SegmentPlan *plan, const Tones *tones, const Segmentation *made,
                   Result *result) {
    const Image *image = &tones->image;
    uint32_t white = white_of(image);
    context_progress(context, "result", 0.98);
    result_take(result, context, "labels", ARRAY_I32, image->height, image->width, made->labels);
    store_levels(context, plan, made, (size_t)image->bands, result);
    if (plan->index_count > 0)
        result_copy(result, context, "indices", ARRAY_U8, plan->index_count, sizeof(BandIndex),
                    plan->indices);
    result_copy(result, context, "value_range", ARRAY_F64, 2, 0, tones->range);
    result_copy(result, context, "rounds", ARRAY_U32, 1, 0, &made->rounds);
    result_copy(result, context, "white", ARRAY_U32, 1, 0, &white);
    georeference_store(&image->georeference, result, context);
    if (tones->is_rounded && context_ok(context))
        segment_measure_samples(context, tones, result);
    if (made->levels[0].count == 0)
        context_warn(context, "no_data",
                     "every pixel is transparent or has no data, so there are no regions");
}
