#include "api/types/segment/request.h"

#include "api/types/segment/advice.h"
#include "kernels/math/math.h"

#define FIELD(name) offsetof(SegmentParams, name)
#define MAX_WEIGHT 1e9

static const char *const heuristics[] = {
    [SEGMENT_MUTUAL_BEST] = "mutual_best", [SEGMENT_BEST] = "best", NULL};
static const char *const measures[] = {[SEGMENT_PERIMETER] = "perimeter", [SEGMENT_EXTENT] = "extent", NULL};

const Param segment_params[] = {
    {"image", PARAM_INPUT, FIELD(image), .required = true, .max_files = IMAGE_MAX_BANDS,
     .description =
         "An image or raster of up to 100 megapixels and 16 bands, or a list of files on one grid, "
         "which become its bands.",
     .beside = "{\"band\": {\"type\": \"integer\", \"minimum\": 1,"
               " \"description\": \"The only band to read of this file, counted from 1.\"}}"},
    {"scale", PARAM_NUMBER, FIELD(scale), "30", 0.001, 1e6,
     .description = "Regions merge while that costs less than its square; larger gives larger regions."},
    {"shape", PARAM_NUMBER, FIELD(shape), "0.1", 0, 1,
     .description = "How much of the cost is the regions' shape; the rest is their colour."},
    {"compactness", PARAM_NUMBER, FIELD(compactness), "0.5", 0, 1,
     .description = "How much of the shape's cost asks for round regions; the rest asks for smooth borders."},
    {"min_size", PARAM_INTEGER, FIELD(min_size), "1", 1, IMAGE_MAX_PIXELS, "pixels",
     .description = "Smaller regions join their cheapest neighbour at the end, whatever it costs."},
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
    {0},
};

// NAN for anything but a number.
static double number_at(const json_t *array, size_t index) {
    const json_t *value = json_array_get(array, index);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

// `bands` is 0 if the image could not be read.
static void check_weights(const json_t *weights, int bands, Faults *faults) {
    size_t count = json_array_size(weights);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        double weight = number_at(weights, i);
        sum += weight >= 0 && weight <= MAX_WEIGHT ? weight : NAN;
    }
    if (!(sum > 0))
        faults_add(faults, "band_weights", "must be a list of numbers from 0 to 1e9, not all of them 0");
    else if (bands > 0 && count != (size_t)bands)
        faults_add(faults, "band_weights", "has %zu weight%s, but the image has %d band%s", count,
                   count == 1 ? "" : "s", bands, bands == 1 ? "" : "s");
}

void segment_settle(void *fields, Faults *faults) {
    SegmentParams *params = fields;
    int bands =
        segment_image_describe(&params->image, &params->header, faults) ? params->header.image.bands : 0;
    if (params->band_weights)
        check_weights(params->band_weights, bands, faults);
    const json_t *range = params->value_range;
    if (range && !(json_array_size(range) == 2 && number_at(range, 0) < number_at(range, 1)))
        faults_add(faults, "value_range", "must be [low, high], two numbers with low under high");
}

const void *segment_load(Context *context, const void *fields) {
    const SegmentParams *params = fields;
    Levels *levels = CONTEXT_NEW_ZEROED(context, Levels, 1);
    if (!levels || !segment_image_read(context, &params->image, &params->header, &levels->image))
        return NULL;
    double range[] = {number_at(params->value_range, 0), number_at(params->value_range, 1)};
    levels_prepare(context, levels, isnan(params->nodata) ? levels->image.nodata : params->nodata, range);
    if (context_ok(context) && !params->value_range)
        segment_advise_on_range(context, levels);
    segment_advise_on_place(context, &levels->image);
    return levels;
}

SegmentPlan segment_plan_of(const SegmentParams *params, int bands) {
    SegmentPlan plan = {.scale = params->scale,
                        .shape = params->shape,
                        .compactness = params->compactness,
                        .min_size = (uint32_t)params->min_size,
                        .heuristic = (SegmentHeuristic)params->heuristic,
                        .shape_measure = (SegmentShapeMeasure)params->shape_measure};
    double sum = 0;
    for (int band = 0; band < bands; band++) {
        plan.band_weights[band] = params->band_weights ? number_at(params->band_weights, (size_t)band) : 1;
        sum += plan.band_weights[band];
    }
    for (int band = 0; band < bands; band++)
        plan.band_weights[band] /= sum;
    return plan;
}
