// What the writers of an image's regions share.
#include "api/types/segment/writers.h"

#include "engine/segment/outline.h"
#include "kernels/math/math.h"

static size_t chosen_level(const void *options) {
    return (size_t)((const LevelOptions *)options)->level;
}

bool segment_is_finest(const void *options) {
    return chosen_level(options) == 0;
}

Regions segment_level(const Result *result, const void *options) {
    return regions_of_level(result, MIN(chosen_level(options), regions_level_count(result) - 1));
}

bool segment_open_level(const WriteCall *call, Regions *regions) {
    size_t level = chosen_level(call->options), count = regions_level_count(call->result);
    *regions = segment_level(call->result, call->options);
    return level < count || context_fail(call->context, STATUS_INVALID,
                                         "there is no level %zu: the job has %zu scale%s, counted from 0",
                                         level, count, count == 1 ? "" : "s");
}

bool segment_fits_list(Context *context, const Regions *regions) {
    return regions->count <= SEGMENT_MAX_LISTED_REGIONS ||
           context_fail(context, STATUS_TOO_LARGE,
                        "there are %zu regions, and the limit for this format is %d; ask for safetensors, "
                        "npy or tiff, or raise scale or level",
                        regions->count, SEGMENT_MAX_LISTED_REGIONS);
}

// With too many regions nothing is traced, and the refusal must not have to wait for memory.
size_t segment_polygon_memory(const Result *result, const void *options) {
    Regions regions = segment_level(result, options);
    if (regions.count > SEGMENT_MAX_LISTED_REGIONS)
        return SEGMENT_SPARE_MEMORY;
    return outlines_memory(&regions, ((const PolygonOptions *)options)->simplify) + SEGMENT_SPARE_MEMORY;
}
