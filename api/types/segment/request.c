#include "api/types/segment/request.h"

#include "api/io/json.h"
#include "api/types/segment/advice.h"
#include "api/types/segment/indices.h"
#include "engine/image/stack.h"
#include "engine/segment/memory.h"
#include "engine/segment/tiles.h"
#include "kernels/math/math.h"

#define FIELD(name) offsetof(SegmentParams, name)
#define MAX_WEIGHT 1e9
#define MIN_SCALE 0.001
#define MAX_SCALE 1e6
#define USUAL_SCALE 30 // the default in the table
#define USUAL_TILE_SIZE 4096
#define MAX_TILES 65536
#define SPARE_MEMORY ((size_t)1 << 20)

static const char *const heuristics[] = {
    [SEGMENT_MUTUAL_BEST] = "mutual_best", [SEGMENT_BEST] = "best", NULL};
static const char *const measures[] = {[SEGMENT_PERIMETER] = "perimeter", [SEGMENT_EXTENT] = "extent", NULL};

const Param segment_params[] = {
    {"image", PARAM_INPUT, FIELD(image), .required = true, .max_files = IMAGE_MAX_BANDS,
     .description =
         "An image or raster of up to 500 megapixels and 16 bands, or a list of files on one grid, "
         "which become its bands.",
     .beside = "{\"band\": {\"type\": \"integer\", \"minimum\": 1,"
               " \"description\": \"The only band to read of this file, counted from 1.\"}}"},
    {"scale", PARAM_NUMBER, FIELD(scale), "30", MIN_SCALE, MAX_SCALE,
     .description = "Regions merge while that costs less than its square; larger gives larger regions."},
    {"scales", PARAM_JSON, FIELD(scales),
     .description =
         "In place of scale, up to 8 in ascending order: each level merges the regions of the one before.",
     .schema = "{\"type\": \"array\", \"minItems\": 1, \"maxItems\": 8,"
               " \"items\": {\"type\": \"number\", \"minimum\": 0.001, \"maximum\": 1e6}}"},
    {"shape", PARAM_NUMBER, FIELD(shape), "0.1", 0, 1,
     .description = "How much of the cost is the regions' shape; the rest is their colour."},
    {"compactness", PARAM_NUMBER, FIELD(compactness), "0.5", 0, 1,
     .description = "How much of the shape's cost asks for round regions; the rest asks for smooth borders."},
    {"min_size", PARAM_INTEGER, FIELD(min_size), "1", 1, IMAGE_MAX_PIXELS, "pixels",
     .description = "Smaller regions join their cheapest neighbour at the end, whatever it costs."},
    {"indices", PARAM_JSON, FIELD(indices), .group = "Samples",
     .description = "Names for the normalised difference of two bands' means in each region, such as "
                    "{\"ndvi\": [4, 3]}; bands count from 1.",
     .schema = "{\"type\": \"object\", \"maxProperties\": 16, \"additionalProperties\":"
               " {\"type\": \"array\", \"minItems\": 2, \"maxItems\": 2,"
               " \"items\": {\"type\": \"integer\", \"minimum\": 1, \"maximum\": 16}}}"},
    {"band_weights", PARAM_JSON, FIELD(band_weights), .group = "Samples",
     .description = "A weight for each band, alpha apart; only their ratios count. Equal by default.",
     .schema = "{\"type\": \"array\", \"minItems\": 1, \"maxItems\": 16,"
               " \"items\": {\"type\": \"number\", \"minimum\": 0, \"maximum\": 1e9}}"},
    {"nodata", PARAM_NUMBER, FIELD(nodata), .group = "Samples",
     .description = "A pixel with this value in every band belongs to no region; by default the file's own."},
    {"value_range", PARAM_JSON, FIELD(value_range), .group = "Samples",
     .description = "The samples that count as 0 and 255 in costs: by default the type's whole range, but "
                    "the data's own for a TIFF, a JPEG 2000 or an ASCII grid of more than 8 bits.",
     .schema = "{\"type\": \"array\", \"minItems\": 2, \"maxItems\": 2, \"items\": {\"type\": \"number\"}}"},
    {"heuristic", PARAM_CHOICE, FIELD(heuristic), "\"mutual_best\"", .choices = heuristics, .group = "Method",
     .description = "Whether two regions must each be the other's cheapest neighbour, or one may choose."},
    {"shape_measure", PARAM_CHOICE, FIELD(shape_measure), "\"perimeter\"", .choices = measures,
     .group = "Method", .description = "Whether shape is judged by a region's border or its bounding box."},
    {"tile_size", PARAM_INTEGER, FIELD(tile_size), NULL, 16, 8192, "pixels", .group = "Method",
     .description = "Merging begins in tiles of this side, so that memory follows the tile. None by default, "
                    "but 4096 above 100 megapixels."},
    {0},
};

// `bands` is 0 if the image could not be read.
static void check_weights(const json_t *weights, int bands, Faults *faults) {
    size_t count = json_array_size(weights);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        double weight = json_number_at(weights, i);
        sum += weight >= 0 && weight <= MAX_WEIGHT ? weight : NAN;
    }
    if (!(sum > 0))
        faults_add(faults, "band_weights", "must be a list of numbers from 0 to 1e9, not all of them 0");
    else if (bands > 0 && count != (size_t)bands)
        faults_add(faults, "band_weights", "has %zu weight%s, but the image has %d band%s", count,
                   count == 1 ? "" : "s", bands, bands == 1 ? "" : "s");
}

// `scale` cannot be told from its default, so only another value is known to have been given.
static void settle_scales(SegmentParams *params, Faults *faults) {
    size_t count = json_array_size(params->scales);
    bool is_sound = count >= 1 && count <= SEGMENT_MAX_LEVELS, ascends = true;
    for (size_t i = 0; i < count && is_sound; i++) {
        double scale = json_number_at(params->scales, i);
        is_sound = scale >= MIN_SCALE && scale <= MAX_SCALE;
        ascends &= i == 0 || scale > json_number_at(params->scales, i - 1);
    }
    if (!is_sound)
        faults_add(faults, "scales", "must be a list of 1 to %d numbers from 0.001 to 1000000",
                   SEGMENT_MAX_LEVELS);
    else if (!ascends)
        faults_add(faults, "scales", "must ascend, each larger than the one before");
    else if (!isnan(params->scale) && params->scale != USUAL_SCALE)
        faults_add(faults, "scales", "takes the place of scale; give only one of them");
    params->scale = NAN;
}

static void settle_tiles(SegmentParams *params, Faults *faults) {
    const Image *image = &params->header.image;
    if (params->tile_size == PARAM_UNSET && image_pixels(image) > IMAGE_MAX_PIXELS)
        params->tile_size = USUAL_TILE_SIZE;
    if (params->tile_size == PARAM_UNSET)
        return;
    size_t count = tiling_of(image, (uint32_t)params->tile_size).count;
    if (count > MAX_TILES)
        faults_add(faults, "tile_size", "cuts the image into %zu tiles, and the limit is %d; raise it", count,
                   MAX_TILES);
}

void segment_settle(void *fields, Faults *faults) {
    SegmentParams *params = fields;
    int bands =
        segment_image_describe(&params->image, &params->header, faults) ? params->header.image.bands : 0;
    if (bands > 0)
        settle_tiles(params, faults);
    if (params->scales)
        settle_scales(params, faults);
    if (params->indices)
        segment_indices_check(params->indices, bands, faults);
    if (params->band_weights)
        check_weights(params->band_weights, bands, faults);
    const json_t *range = params->value_range;
    if (range && !(json_array_size(range) == 2 && json_number_at(range, 0) < json_number_at(range, 1)))
        faults_add(faults, "value_range", "must be [low, high], two numbers with low under high");
}

// How many rows are in memory at once: those of a row of tiles, if the files can be read so. But a GPU should
// not wait for a decoder, so for one an image is decoded beforehand if it is small beside the work on a tile.
static uint32_t rows_held(const SegmentParams *params, const SegmentPlan *plan, bool is_for_gpu) {
    const Image *image = &params->header.image;
    if (is_for_gpu && stack_memory(image) <= segment_window_memory(plan, image) / 2)
        return image->height;
    return MAX(tiling_of(image, plan->tile_size).window_height, params->header.least_rows);
}

const void *segment_load(Context *context, const void *fields) {
    const SegmentParams *params = fields;
    SegmentPlan plan = segment_plan_of(params);
    Tones *tones = CONTEXT_NEW_ZEROED(context, Tones, 1);
    if (!tones)
        return NULL;
    Image *image = &tones->image;
    *image = params->header.image;
    if (rows_held(params, &plan, context->loads_for_gpu) < image->height)
        tones->reader = segment_image_open(context, &params->image, &params->header);
    else if (!segment_image_read(context, &params->image, &params->header, image))
        return NULL;
    double range[] = {json_number_at(params->value_range, 0), json_number_at(params->value_range, 1)};
    tones_survey(context, tones, isnan(params->nodata) ? image->nodata : params->nodata, range);
    if (tiling_of(image, plan.tile_size).count == 1)
        tones_cut_whole(context, tones);
    if (context_ok(context) && !params->value_range)
        segment_advise_on_range(context, tones);
    segment_advise_on_place(context, image);
    return tones;
}

size_t segment_load_memory(const SegmentParams *params, bool is_for_gpu) {
    const Image *image = &params->header.image;
    SegmentPlan plan = segment_plan_of(params);
    bool is_whole = tiling_of(image, plan.tile_size).count == 1;
    return segment_image_memory(&params->header, rows_held(params, &plan, is_for_gpu)) +
           (is_whole ? tones_window_memory(image, image_pixels(image)) : 0) + SPARE_MEMORY;
}

SegmentPlan segment_plan_of(const SegmentParams *params) {
    SegmentPlan plan = {.scale = params->scales ? json_number_at(params->scales, 0) : params->scale,
                        .shape = params->shape,
                        .compactness = params->compactness,
                        .min_size = (uint32_t)params->min_size,
                        .heuristic = (SegmentHeuristic)params->heuristic,
                        .shape_measure = (SegmentShapeMeasure)params->shape_measure,
                        .tile_size = params->tile_size == PARAM_UNSET ? 0 : (uint32_t)params->tile_size};
    for (size_t i = 1; i < json_array_size(params->scales); i++)
        plan.coarse_scales[plan.coarse_count++] = json_number_at(params->scales, i);
    plan.index_count = segment_indices_read(params->indices, plan.indices);
    int bands = params->header.image.bands;
    double sum = 0;
    for (int band = 0; band < bands; band++) {
        plan.band_weights[band] =
            params->band_weights ? json_number_at(params->band_weights, (size_t)band) : 1;
        sum += plan.band_weights[band];
    }
    for (int band = 0; band < bands; band++)
        plan.band_weights[band] /= sum;
    return plan;
}
