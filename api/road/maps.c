#include "api/road/maps.h"

#include "api/formats/image.h"
#include "api/projection.h"
#include "api/road/map_warp.h"
#include "engine/road/heights.h"

#include <stdio.h>

#define MAX_HEIGHT 100000.0 // metres

static const json_t *key_beside(const Input *input, const char *key) {
    const json_t *value = json_object_get(input->value, key);
    return json_is_null(value) ? NULL : value;
}

// The pixel that an entry of "at" names; -1 if it names none.
static int64_t picked_pixel(const json_t *entry, const Array *labels) {
    double column = road_number_at(entry, 0), row = road_number_at(entry, 1);
    bool is_inside =
        column >= 0 && column < (double)labels->columns && row >= 0 && row < (double)labels->rows;
    return is_inside && json_array_size(entry) == 2
               ? (int64_t)row * (int64_t)labels->columns + (int64_t)column
               : -1;
}

static void check_picks(const Input *input, const Array *labels, const char *name, Faults *faults) {
    const json_t *picks = key_beside(input, "at");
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

static bool describe_segments(const Input *input, Image *image, const char *name, Faults *faults) {
    const Array *labels =
        strcmp(input->job_type, "segment") == 0 ? result_find(input->result, "labels") : NULL;
    if (!labels) {
        faults_add(faults, name, "is a %s job, and only a segment job can be a map", input->job_type);
        return false;
    }
    *image = (Image){(uint32_t)labels->columns, (uint32_t)labels->rows, .bands = 1, .nodata = NAN};
    georeference_load(&image->georeference, input->result);
    if (faults)
        check_picks(input, labels, name, faults);
    return true;
}

static bool load_segments(Context *context, const Input *input, Image *image) {
    const Array *labels = result_find(input->result, "labels");
    const int32_t *regions = labels->data;
    describe_segments(input, image, NULL, NULL);
    uint8_t *is_picked = CONTEXT_NEW_ZEROED(context, uint8_t, image_pixels(image));
    uint8_t *pixels = image->samples = CONTEXT_NEW(context, uint8_t, image_pixels(image));
    if (!context_ok(context))
        return false;
    const json_t *picks = key_beside(input, "at");
    for (size_t i = 0; i < json_array_size(picks); i++)
        is_picked[regions[picked_pixel(json_array_get(picks, i), labels)]] = 255;
    for (size_t i = 0; i < image_pixels(image); i++)
        pixels[i] = regions[i] < 0 ? 0 : is_picked[regions[i]];
    context_free(context, is_picked);
    return true;
}

static void check_keys_beside(const Input *input, const char *name, Faults *faults) {
    char path[64];
    snprintf(path, sizeof path, "%s/invert", name);
    if (key_beside(input, "invert") && !json_is_boolean(key_beside(input, "invert")))
        faults_add(faults, path, "must be true or false");
    snprintf(path, sizeof path, "%s/at", name);
    if (key_beside(input, "at") && input->kind != INPUT_JOB)
        faults_add(faults, path, "picks regions, and so goes only with a segment job");
}

MapHeader road_map_header(const Input *input, const char *name, Faults *faults) {
    MapHeader header = {0};
    if (input->kind == INPUT_NONE)
        return header;
    if (faults)
        check_keys_beside(input, name, faults);
    if (road_polygons_are_in(input))
        return road_polygons_header(input, name, faults);
    if (faults && input->kind == INPUT_BYTES && !image_has_signature(input->bytes, input->size)) {
        faults_add(faults, name,
                   "is not a PNG, JPEG or TIFF image, nor GeoJSON or {\"polygons\": ...} in UTF-8");
        return header;
    }
    Image image;
    if (input->kind == INPUT_JOB ? !describe_segments(input, &image, name, faults)
                                 : !image_read_header(input->bytes, input->size, &image, name, faults))
        return header;
    header = (MapHeader){image.width, image.height, image.is_tiff,
                         .memory = image_read_memory(&image) + 4 * image_pixels(&image)};
    if (georeference_is_on_earth(&image.georeference)) {
        header.memory += WARP_MEMORY;
        header.is_placed = faults && warp_find_bounds(&image, &header.bounds);
        if (faults && !header.is_placed)
            faults_add(faults, name,
                       "has a coordinate system that cannot be placed on Earth; give it an EPSG code, or "
                       "save it as a plain image to stretch it over the world");
    }
    return header;
}

// The brightness of a pixel in the image's own units. Grey is exact, whether stored as one band or three.
static double brightness(const Image *image, size_t pixel) {
    double first = image_sample(image, pixel, 0);
    if (image->bands < 3)
        return first;
    return first + 0.587 * (image_sample(image, pixel, 1) - first) +
           0.114 * (image_sample(image, pixel, 2) - first);
}

// Pictures run to their type's greatest value. Measurements have no such value, and run to their own.
static double white_of(const Image *image) {
    bool is_measured = image->is_tiff && georeference_is_on_earth(&image->georeference);
    if (!is_measured && (image->type == SAMPLE_U8 || image->type == SAMPLE_U16))
        return image->type == SAMPLE_U8 ? 255 : 65535;
    double greatest = 0;
    for (size_t pixel = 0; pixel < image_pixels(image); pixel++)
        if (!image_is_void(image, pixel, image->nodata))
            greatest = MAX(greatest, brightness(image, pixel));
    if (greatest == 0 || (!is_measured && greatest < 1))
        return 1;
    return image->type == SAMPLE_U8 && greatest > 1 ? 255 : greatest; // a mask of 0 and 1 is a common thing
}

typedef struct {
    const Image *image;
    double white;
    bool inverts;
    bool gives_heights;
    double black_height, white_height;
    void *out; // floats if it gives heights, else bytes
} Tone;

static void store_tone(const Tone *tone, size_t index, double share) {
    share = tone->inverts ? 1 - share : share;
    double height = math_mix(tone->black_height, tone->white_height, share);
    if (tone->gives_heights)
        ((float *)tone->out)[index] = isnan(share) ? NAN : (float)CLAMP(height, -MAX_HEIGHT, MAX_HEIGHT);
    else
        ((uint8_t *)tone->out)[index] = (uint8_t)(255 * CLAMP(share, 0.0, 1.0) + 0.5);
}

// What is transparent or has no data is black, and so is what lies beyond a placed map. But a gap in
// a TIFF of heights is no pit, and is left to be filled.
static void put_pixel(void *state, size_t index, int64_t pixel) {
    const Tone *tone = state;
    const Image *image = tone->image;
    double share = 0;
    if (pixel >= 0 && !image_is_void(image, (size_t)pixel, image->nodata))
        share =
            brightness(image, (size_t)pixel) / tone->white * (image->alpha ? image->alpha[pixel] / 255.0 : 1);
    else if (tone->gives_heights && image->is_tiff)
        share = NAN;
    store_tone(tone, index, share);
}

static void put_row(void *state, size_t row, int thread) {
    size_t width = ((const Tone *)state)->image->width;
    for (size_t pixel = row * width; pixel < (row + 1) * width; pixel++)
        put_pixel(state, pixel, (int64_t)pixel);
}

static Tone tone_of(const RoadRequest *request, MapKind kind, const Image *image) {
    const json_t *range = request->elevation_range;
    Tone tone = {image, .inverts = json_is_true(key_beside(&request->maps[kind], "invert")),
                 .gives_heights = kind == MAP_ELEVATION};
    tone.white = white_of(image);
    tone.black_height = range ? road_number_at(range, 0) : 0;
    tone.white_height = range ? road_number_at(range, 1) : tone.white;
    return tone;
}

static bool load_image(Context *context, const RoadRequest *request, MapKind kind, Image *image) {
    const Input *input = &request->maps[kind];
    if (input->kind == INPUT_JOB)
        return load_segments(context, input, image);
    if (!road_polygons_are_in(input))
        return image_read(context, input->bytes, input->size, image, road_map_name(kind));
    bool is_solid =
        (kind == MAP_WATER || kind == MAP_BLOCKADES) && !json_is_true(key_beside(input, "invert"));
    Raster filled = road_polygons_load(context, request, kind, is_solid);
    *image = (Image){(uint32_t)filled.width, (uint32_t)filled.height, .bands = 1, .nodata = NAN,
                     .samples = (void *)filled.pixels};
    return context_ok(context);
}

Raster road_map_load(Context *context, const RoadRequest *request, MapKind kind) {
    Image image = {0};
    if (request->maps[kind].kind == INPUT_NONE || !load_image(context, request, kind, &image))
        return (Raster){0};
    Tone tone = tone_of(request, kind, &image);
    Raster map = {.pixels = image.samples, .width = (int32_t)image.width, .height = (int32_t)image.height};
    bool is_placed = georeference_is_on_earth(&image.georeference);
    if (image.type == SAMPLE_U8 && image.bands == 1 && !image.is_tiff && !image.alpha && !is_placed &&
        !tone.inverts && !tone.gives_heights)
        return map;
    Bounds bounds;
    road_bounds(request, &bounds);
    Warp *warp = is_placed ? warp_plan(context, &image, &bounds, &map.width, &map.height) : NULL;
    map.pixels = tone.out =
        context_alloc(context, (size_t)map.width * map.height, tone.gives_heights ? sizeof(float) : 1);
    if (!is_placed)
        context_parallel(context, image.height, put_row, &tone);
    else if (context_ok(context) && !warp_run(context, warp, tone.gives_heights, put_pixel, &tone))
        context_warn(context, "map_outside_bounds", "%s lies wholly outside the world's bounds",
                     road_map_name(kind));
    if (tone.gives_heights && context_ok(context) && heights_fill_gaps(tone.out, map.width, map.height))
        context_warn(context, "elevation_filled",
                     "elevation_map has no data in places, which were given the heights around them");
    context_free(context, image.samples);
    context_free(context, image.alpha);
    return map;
}
