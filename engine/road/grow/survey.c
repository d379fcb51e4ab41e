// Stores the finished graph, its blocks and its figures.
#include "engine/road/city.h"
#include "engine/road/steer/steering.h"

#include "kernels/blocks/survey.h"
#include "kernels/runtime/primitives.h"

#define AREA_BITS 56 // hold twice the area of the largest world, in square centimetres

static StreetTally tally_streets(Context *context, SurveyArgs *args) {
    StreetTally sum = {0}, *copies = CONTEXT_NEW_HOST(context, StreetTally, TALLY_COPIES);
    args->tallies = CONTEXT_NEW_ZEROED(context, StreetTally, TALLY_COPIES);
    road_tally_streets(context, 2 * (size_t)args->graph.edge_count, args);
    context_download(context, copies, args->tallies, TALLY_COPIES * sizeof(StreetTally));
    for (const StreetTally *copy = copies; copies && copy < copies + TALLY_COPIES; copy++) {
        sum.length += copy->length;
        sum.chord_length += copy->chord_length;
        sum.junctions += copy->junctions;
        sum.dead_ends += copy->dead_ends;
        sum.four_ways += copy->four_ways;
        sum.segment_ends += copy->segment_ends;
        sum.sharpest = MAX(sum.sharpest, copy->sharpest);
        for (int bin = 0; bin < BEARING_BINS; bin++)
            sum.bearings[bin] += copy->bearings[bin];
    }
    return sum;
}

// Boeing's orientation order: 1 for a single grid, and 0 when all bearings are equally common.
static double orientation_order(const StreetTally *tally) {
    double total = 0, entropy = 0;
    for (int bin = 0; bin < BEARING_BINS; bin++)
        total += (double)tally->bearings[bin];
    for (int bin = 0; bin < BEARING_BINS; bin++)
        if (tally->bearings[bin] > 0)
            entropy -= (double)tally->bearings[bin] / total * math_log((double)tally->bearings[bin] / total);
    double disorder = MAX(entropy - math_log(2), 0) / (math_log(BEARING_BINS) - math_log(2));
    return total > 0 ? 1 - disorder * disorder : NAN;
}

// Leaves the faces' areas sorted, so call it after everything else that reads them.
static double median_area(Context *context, Faces *faces) {
    if (faces->count == 0 || !context_ok(context))
        return NAN;
    primitive_sort(context, faces->areas, NULL, faces->count, AREA_BITS);
    uint64_t middle[2];
    size_t count = 2 - faces->count % 2;
    context_download(context, middle, faces->areas + (faces->count - 1) / 2, count * sizeof *middle);
    return (double)(middle[0] + middle[count - 1]) / 2 * FACE_AREA_UNIT;
}

static double ratio(uint64_t part, uint64_t whole) {
    return whole > 0 ? (double)part / (double)whole : NAN;
}

static void store_figures(RoadWork *work, SurveyArgs *args) {
    StreetTally tally = tally_streets(work->context, args);
    double cosine = (double)tally.sharpest * 1e-9 - 1;
    double figures[FIGURE_COUNT] = {
        [FIGURE_WIDTH] = work->params->world_width,
        [FIGURE_HEIGHT] = work->params->world_height,
        [FIGURE_STREET_LENGTH] = work->gauge,
        [FIGURE_COMPONENTS] = args->faces.component_count,
        [FIGURE_TOTAL_LENGTH] = (double)tally.length / (2 * 100), // it counts centimetres twice
        [FIGURE_MEAN_DEGREE] = ratio(tally.segment_ends, tally.junctions),
        [FIGURE_DEAD_ENDS] = ratio(tally.dead_ends, tally.junctions),
        [FIGURE_FOUR_WAYS] = ratio(tally.four_ways, tally.junctions),
        [FIGURE_MEAN_SEGMENT] = ratio(tally.length, 100 * tally.segment_ends),
        [FIGURE_CIRCUITY] = ratio(tally.length, tally.chord_length),
        [FIGURE_ORDER] = orientation_order(&tally),
        [FIGURE_MEDIAN_BLOCK] = median_area(work->context, &args->faces),
        [FIGURE_SHARPEST] =
            tally.sharpest ? math_atan2(sqrt(1 - cosine * cosine), cosine) / MATH_DEGREE : NAN,
    };
    result_copy(work->result, work->context, "figures", ARRAY_F64, FIGURE_COUNT, 0, figures);
}

static void store_height_range(RoadWork *work, SurveyArgs *args) {
    Context *context = work->context;
    const Raster *map = &work->ground.maps[MAP_ELEVATION];
    size_t most = MAX(raster_pixel_count(map), work->graph.node_count);
    int32_t range[] = {INT32_MAX, INT32_MIN};
    args->height_range = CONTEXT_NEW(context, int32_t, COUNT_OF(range));
    context_upload(context, args->height_range, range, sizeof range);
    road_find_height_range(context, most / HEIGHT_RUN + 1, args);
    context_download(context, range, args->height_range, sizeof range);
    result_copy(work->result, context, "height_range", ARRAY_F64, 2, 0,
                (double[]){range[0] / 100.0, range[1] / 100.0});
}

void road_store_city(RoadWork *work, Faces faces) {
    Context *context = work->context;
    Result *result = work->result;
    size_t nodes = work->graph.node_count, edges = work->graph.edge_count;
    SurveyArgs args = {work->graph, faces, work->ground,
                       .positions = CONTEXT_NEW(context, double, 3 * nodes)};
    args.ends = CONTEXT_NEW(context, uint32_t, 2 * edges);
    args.flags = CONTEXT_NEW(context, uint8_t, edges);
    args.classes = CONTEXT_NEW(context, uint8_t, edges);
    args.block_areas = CONTEXT_NEW(context, double, faces.count);
    uint8_t *block_uses = road_zone_blocks(work, &faces);
    road_keep_earlier_uses(work, &faces, block_uses);
    road_export_nodes(context, nodes, &args);
    road_export_edges(context, edges, &args);
    road_export_blocks(context, faces.count, &args);
    store_figures(work, &args);
    store_height_range(work, &args);
    const City *earlier = &work->inputs->existing.city;
    if ((work->params->buildings || earlier->lots.count > 0) && context_progress(context, "buildings", 0.9))
        road_store_lots(work, &faces, block_uses, args.block_areas);

    context_progress(context, "result", 0.97);
    road_store_existing(work, &faces);
    result_copy(result, context, "seed", ARRAY_U64, 1, 0, &work->land_seed);
    result_take(result, context, "positions", ARRAY_F64, nodes, 3, args.positions);
    result_take(result, context, "edges", ARRAY_U32, edges, 2, args.ends);
    result_take(result, context, "edge_flags", ARRAY_U8, edges, 0, args.flags);
    result_take(result, context, "edge_classes", ARRAY_U8, edges, 0, args.classes);
    result_take(result, context, "next_half_edges", ARRAY_U32, edges, 2, faces.next);
    result_take(result, context, "block_starts", ARRAY_U32, faces.count + 1, 0, faces.starts);
    result_take(result, context, "ring_starts", ARRAY_U32, faces.ring_count + 1, 0, faces.ring_starts);
    result_take(result, context, "ring_nodes", ARRAY_U32, faces.ring_node_count, 0, faces.ring_nodes);
    result_take(result, context, "block_areas", ARRAY_F64, faces.count, 0, args.block_areas);
    result_take(result, context, "block_uses", ARRAY_U8, faces.count, 0, block_uses);
}
