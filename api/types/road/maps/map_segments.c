#include "api/types/road/maps/map_segments.h"

#include "api/formats/image/stored_place.h"
#include "api/io/json.h"
#include "api/request/faults.h"
#include "api/types/road/maps/map_keys.h"

#include <stdio.h>

// `sprawl run` takes a job from any file, so nothing in its arrays can be trusted.
#define DAMAGED "names a segment job whose stored result is damaged: "

// The pixel that an entry of "at" names; -1 if it names none.
static int64_t picked_pixel(const json_t *entry, const Array *labels) {
    double column = json_number_at(entry, 0), row = json_number_at(entry, 1);
    bool is_inside =
        column >= 0 && column < (double)labels->columns && row >= 0 && row < (double)labels->rows;
    return is_inside && json_array_size(entry) == 2
               ? (int64_t)row * (int64_t)labels->columns + (int64_t)column
               : -1;
}

static void check_picks(const Input *input, const Array *labels, const char *name, Faults *faults) {
    const json_t *picks = road_key_beside(input, "at");
    char path[64];
    snprintf(path, sizeof path, "%s/at", name);
    if (json_array_size(picks) == 0)
        faults_add(faults, path, "must list a [column, row] in each region that is to be white");
    for (size_t i = 0; i < json_array_size(picks); i++) {
        int64_t pixel = picked_pixel(json_array_get(picks, i), labels);
        snprintf(path, sizeof path, "%s/at/%zu", name, i);
        if (pixel < 0)
            faults_add(faults, path, "must be [column, row] inside the image, which is %zu x %zu",
                       labels->columns, labels->rows);
        else if (((const int32_t *)labels->data)[pixel] < 0)
            faults_add(faults, path, "is a pixel of no data, which belongs to no region");
    }
}

static bool is_image_of_labels(const Array *labels) {
    return labels && labels->type == ARRAY_I32 && labels->rows > 0 && labels->columns > 0;
}

// The region of the map's level for each of the finest, of which there are `count`. NULL for the finest level
// itself, and for one that the job lacks.
static const int32_t *find_ancestors(const Input *input, size_t *count) {
    size_t level = map_keys_of(input).level;
    const Array *ancestors = result_find(input->result, "ancestors");
    *count = result_rows(input->result, "areas");
    bool has_level = level > 0 && ancestors && ancestors->type == ARRAY_I32 &&
                     *count <= array_bytes(ancestors) / sizeof(int32_t) / level;
    return has_level ? (const int32_t *)ancestors->data + (level - 1) * *count : NULL;
}

static void check_level(const Input *input, const char *name, Faults *faults) {
    size_t count;
    char path[64];
    snprintf(path, sizeof path, "%s/level", name);
    if (map_keys_of(input).level > 0 && !find_ancestors(input, &count))
        faults_add(faults, path, "is not one of the segment job's levels, which are counted from 0");
}

bool road_segments_describe(const Input *input, Image *image, const char *name, Faults *faults) {
    if (strcmp(input->job_type, "segment") != 0) {
        faults_add(faults, name, "is a %s job, and only a segment job can be a map", input->job_type);
        return false;
    }
    const Array *labels = result_find(input->result, "labels");
    if (!is_image_of_labels(labels)) {
        faults_add(faults, name, DAMAGED "its labels are not an image of I32");
        return false;
    }
    if (labels->rows * labels->columns > IMAGE_MAX_PIXELS) {
        faults_add(faults, name,
                   "is a segment job of %zu x %zu pixels, and the limit for a map is %d megapixels; segment "
                   "a part of the image",
                   labels->columns, labels->rows, IMAGE_MAX_PIXELS / 1000000);
        return false;
    }
    *image = (Image){(uint32_t)labels->columns, (uint32_t)labels->rows, .bands = 1, .nodata = NAN};
    if (!stored_place_read(input->result, &image->georeference)) {
        faults_add(faults, name, DAMAGED "its place on Earth cannot be read");
        return false;
    }
    if (faults)
        check_level(input, name, faults);
    if (faults && !map_keys_of(input).reads_alpha)
        check_picks(input, labels, name, faults);
    return true;
}

// A label indexes a table of the regions, and there cannot be more regions than pixels.
static bool check_labels(Context *context, const int32_t *labels, size_t pixels, const char *name) {
    for (size_t i = 0; i < pixels; i++)
        if (labels[i] >= (int64_t)pixels)
            return context_fail(context, STATUS_INVALID, "params.%s " DAMAGED "pixel %zu has the label %d",
                                name, i, labels[i]);
    return true;
}

// Picks all the finest regions that share a region of the map's level with one that is picked.
static void spread_picks(Context *context, const Input *input, uint8_t *is_picked, size_t pixels,
                         const char *name) {
    size_t count;
    const int32_t *ancestors = find_ancestors(input, &count);
    if (!ancestors)
        return;
    count = MIN(count, pixels);
    uint8_t *holds_pick = CONTEXT_NEW_ZEROED(context, uint8_t, count);
    for (size_t i = 0; i < count && context->status == STATUS_OK; i++) {
        if ((size_t)ancestors[i] < count)
            holds_pick[ancestors[i]] |= is_picked[i];
        else
            context_fail(context, STATUS_INVALID, "params.%s " DAMAGED "region %zu lies in region %d", name,
                         i, ancestors[i]);
    }
    for (size_t i = 0; i < count && context->status == STATUS_OK; i++)
        is_picked[i] = holds_pick[ancestors[i]];
    context_free(context, holds_pick);
}

bool road_segments_load(Context *context, const Input *input, Image *image, const char *name) {
    const Array *labels = result_find(input->result, "labels");
    const int32_t *regions = labels->data;
    road_segments_describe(input, image, name, NULL);
    uint8_t *is_picked = CONTEXT_NEW_ZEROED(context, uint8_t, image_pixels(image));
    uint8_t *pixels = image->samples = CONTEXT_NEW(context, uint8_t, image_pixels(image));
    if (!context_ok(context) || !check_labels(context, regions, image_pixels(image), name))
        return false;
    const json_t *picks = road_key_beside(input, "at");
    for (size_t i = 0; i < json_array_size(picks); i++)
        is_picked[regions[picked_pixel(json_array_get(picks, i), labels)]] = 255;
    spread_picks(context, input, is_picked, image_pixels(image), name);
    if (map_keys_of(input).reads_alpha)
        memset(is_picked, 255, image_pixels(image));
    for (size_t i = 0; i < image_pixels(image); i++)
        pixels[i] = regions[i] < 0 ? 0 : is_picked[regions[i]];
    context_free(context, is_picked);
    return context_ok(context);
}
