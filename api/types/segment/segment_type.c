#include "api/types/segment/farmland.h"
#include "api/types/segment/formats.h"
#include "api/types/segment/request.h"
#include "api/types/segment/trials.h"
#include "engine/segment/memory.h"
#include "engine/segment/tiles.h"

// Below this many pixels, a GPU's launches take longer than a CPU's work.
#define GPU_PIXELS 2000

// Fitted to `make bench-computing`.
#define CPU_MS_PER_PIXEL 1e-3
#define GPU_MS_PER_PIXEL 3e-6
#define GPU_START_MS 1.5

static Estimate estimate(const void *fields) {
    const SegmentParams *params = fields;
    const Image *image = &params->header.image;
    SegmentPlan plan = segment_plan_of(params);
    size_t pixels = image_pixels(image), starts = tiling_of(image, plan.tile_size).count + plan.coarse_count;
    size_t loading = segment_load_memory(params, false);
    return (Estimate){
        .host_bytes = loading,
        .work_bytes = segment_work_memory(&plan, image),
        .result_bytes = segment_result_memory(&plan, image) + segment_load_memory(params, true) - loading,
        .prefers_gpu = pixels / starts >= GPU_PIXELS,
        .cpu_ms = CPU_MS_PER_PIXEL * (double)pixels,
        .gpu_ms = GPU_START_MS * (double)starts + GPU_MS_PER_PIXEL * (double)pixels,
    };
}

static void run(Context *context, const void *params, const void *loaded, Result *result) {
    SegmentPlan plan = segment_plan_of(params);
    segment_image(context, &plan, loaded, result);
}

// NULL for a result that was stored before there were levels.
static json_t *summarise_levels(const Result *result) {
    const double *scales = result_data(result, "scales");
    json_t *levels = scales ? json_array() : NULL;
    for (size_t level = 0; scales && level < regions_level_count(result); level++) {
        Regions regions = regions_of_level(result, level);
        json_array_append_new(levels,
                              json_pack("{sf sI sI}", "scale", scales[level], "regions",
                                        (json_int_t)regions.count, "edges", (json_int_t)regions.edge_count));
    }
    return levels;
}

static json_t *summary(const Result *result) {
    Regions regions = regions_of(result);
    const double *range = result_data(result, "value_range");
    const uint32_t *rounds = result_data(result, "rounds");
    return json_pack("{sI sI sI sI sI sI s[ff] so*}", "width", (json_int_t)regions.width, "height",
                     (json_int_t)regions.height, "bands", (json_int_t)regions.bands, "regions",
                     (json_int_t)regions.count, "edges", (json_int_t)regions.edge_count, "rounds",
                     (json_int_t)*rounds, "value_range", range[0], range[1], "levels",
                     summarise_levels(result));
}

static const PublicArray arrays[] = {
    {"labels", ARRAY_I32, "[height, width]", "Each pixel's region, or -1 where there is no data."},
    {"areas", ARRAY_U32, "[regions]", "In pixels."},
    {"perimeters", ARRAY_U32, "[regions]", "In pixel sides, those of holes included."},
    {"means", ARRAY_F64, "[regions, bands]", "In the image's own units."},
    {"stddevs", ARRAY_F64, "[regions, bands]", "Standard deviations, of the whole population."},
    {"bboxes", ARRAY_U32, "[regions, 4]", "x0, y0, x1 and y1, the ends excluded."},
    {"centroids", ARRAY_F64, "[regions, 2]", "x and y; the first pixel's centre is at 0.5, 0.5."},
    {"minima", ARRAY_F64, "[regions, bands]", "The least sample of each band."},
    {"maxima", ARRAY_F64, "[regions, bands]", "The greatest."},
    {"elongations", ARRAY_F64, "[regions]", "The long axis over the short one, by second moments."},
    {"neighbors", ARRAY_U32, "[regions]", "How many regions each one touches."},
    {"parents", ARRAY_U32, "[regions]", "Each region's id in the next level; empty at the last."},
    {"edges", ARRAY_U32, "[edges, 2]", "The pairs of adjacent regions, the lower first, in order."},
    {"borders", ARRAY_U32, "[edges]", "The pixel sides that each pair shares."},
    {0},
};

FARMLAND_PARAMS(segment_fields, "\"scale\": 30}");
FARMLAND_PARAMS(segment_landscape, "\"scale\": 70, \"min_size\": 100}");
FARMLAND_PARAMS(segment_superpixels, "\"scale\": 14, \"shape\": 0.7, \"compactness\": 0.9}");

static const Example examples[] = {
    {"Fields from the air", segment_fields},
    {"The same land in large parts", segment_landscape},
    {"Compact superpixels", segment_superpixels},
    {0},
};

const JobType segment_type = {
    .name = "segment",
    .description = "Cuts an image into regions of like colour, by merging neighbours from the pixels up.",
    .params = segment_params,
    .params_size = sizeof(SegmentParams),
    .formats = segment_formats,
    .arrays = arrays,
    .examples = examples,
    .trials = segment_trials,
    .settle = segment_settle,
    .estimate = estimate,
    .load = segment_load,
    .run = run,
    .summary = summary,
};
