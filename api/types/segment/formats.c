#include "api/types/segment/formats.h"

#include "api/types/picture_options.h"
#include "api/types/segment/request.h"
#include "api/types/segment/writers.h"
#include "engine/image/image.h"
#include "engine/segment/mosaic.h"
#include "kernels/math/math.h"

#define MAX_OWN_SIDE 32768 // an image with a longer side is shown reduced
#define DECODING_BYTES_PER_SAMPLE 4
#define MAX_TOLERANCE 100 // pixels

typedef struct {
    LevelOptions chosen;
    int64_t width, height, background;
    bool borders;
    int64_t border_color;
    int64_t bands[3];
    int stretch;
    bool original;
    double simplify;
} MosaicOptions;

static const char *const stretches[] = {
    [STRETCH_AUTO] = "auto", [STRETCH_NONE] = "none", [STRETCH_PERCENTILE] = "percentile", NULL};

#define OPTION(name) offsetof(MosaicOptions, name)

// clang-format off
#define LEVEL_OPTION \
    {"level", PARAM_INTEGER, offsetof(LevelOptions, level), "0", 0, SEGMENT_MAX_LEVELS - 1, \
     .description = "Which of the job's scales, counted from 0."}

#define SIMPLIFY_OPTION(Options) \
    {"simplify", PARAM_NUMBER, offsetof(Options, simplify), "0", 0, MAX_TOLERANCE, "pixels", \
     .description = "How far a border may move to lose its steps; neighbours still share it exactly."}

#define POLYGON_OPTIONS \
    LEVEL_OPTION, \
    SIMPLIFY_OPTION(PolygonOptions), \
    {"pixels", PARAM_BOOLEAN, offsetof(PolygonOptions, pixels), "false", \
     .description = "Gives pixel coordinates even if the image has a place on Earth."}

#define MOSAIC_OPTIONS \
    LEVEL_OPTION, \
    PICTURE_SIDE(MosaicOptions, width, "By default the image's own, or what follows from the height."), \
    PICTURE_SIDE(MosaicOptions, height, "By default the image's own, or what follows from the width."), \
    PICTURE_BACKGROUND(MosaicOptions, "\"transparent\"", \
                       "The colour where there is no data, and around the image."), \
    {"borders", PARAM_BOOLEAN, OPTION(borders), "false", .description = "Draws a line between regions."}, \
    {"border_color", PARAM_COLOR, OPTION(border_color), "\"#000000a0\"", \
     .description = "The colour of those lines."}, \
    {"red", PARAM_INTEGER, OPTION(bands[0]), "1", 1, IMAGE_MAX_BANDS, \
     .description = "The band shown as red, counted from 1."}, \
    {"green", PARAM_INTEGER, OPTION(bands[1]), NULL, 1, IMAGE_MAX_BANDS, \
     .description = "The band shown as green: 2, or the same as red if there are fewer than three."}, \
    {"blue", PARAM_INTEGER, OPTION(bands[2]), NULL, 1, IMAGE_MAX_BANDS, \
     .description = "The band shown as blue: 3, or the same as red if there are fewer than three."}, \
    {"stretch", PARAM_CHOICE, OPTION(stretch), "\"auto\"", .choices = stretches, \
     .description = "percentile spreads the middle 96% of each band from black to white; auto does so for " \
                    "all but ordinary grey and colour pictures."}
// clang-format on

static const Param drawing_options[] = {MOSAIC_OPTIONS, SIMPLIFY_OPTION(MosaicOptions), {0}};

static const Param picture_options[] = {
    MOSAIC_OPTIONS,
    {"original", PARAM_BOOLEAN, OPTION(original), "false",
     .description = "Shows the image itself in place of the regions' means, under any borders."},
    {0},
};

static const Param level_options[] = {LEVEL_OPTION, {0}};
static const Param polygon_options[] = {POLYGON_OPTIONS, {0}};

static const Param csv_options[] = {
    POLYGON_OPTIONS,
    {"polygons", PARAM_BOOLEAN, offsetof(PolygonOptions, polygons), "true",
     .description = "Ends each row with its region's polygon, in the column WKT."},
    {0},
};

static Viewport viewport_of(const Regions *regions, const MosaicOptions *options) {
    int width = picture_side_or(options->width, 0), height = picture_side_or(options->height, 0);
    Viewport viewport = {(int)regions->width, (int)regions->height, .pixel = 1};
    if (width || height || MAX(regions->width, regions->height) > MAX_OWN_SIDE) {
        double size[] = {(double)regions->width, (double)regions->height};
        viewport = viewport_fit((double[]){0, 0}, size, width, height, PICTURE_MAX_SIDE);
        viewport.top = (size[1] - viewport.height * viewport.pixel) / 2;
    }
    viewport.y_down = true;
    viewport.background = (Color)options->background;
    return viewport;
}

// Gives a Mosaic.
static const void *load_mosaic(const WriteCall *call) {
    const MosaicOptions *options = call->options;
    Mosaic *mosaic = CONTEXT_NEW_HOST(call->context, Mosaic, 1);
    Regions regions;
    if (!mosaic || !segment_open_level(call, &regions))
        return NULL;
    *mosaic = (Mosaic){regions, .border = options->borders ? (Color)options->border_color : 0};
    size_t band_count = mosaic->regions.bands;
    for (size_t channel = 0; channel < 3; channel++) {
        int64_t usual = band_count < 3 ? options->bands[0] : (int64_t)channel + 1;
        size_t band = (size_t)(options->bands[channel] > 0 ? options->bands[channel] : usual);
        if (band > band_count)
            context_fail(call->context, STATUS_INVALID, "there is no band %zu: the image has %zu", band,
                         band_count);
        mosaic->bands[channel] = band - 1;
    }
    mosaic_find_ranges(call->context, mosaic, (ContrastStretch)options->stretch,
                       result_data(call->result, "value_range"));
    const SegmentParams *params = call->params;
    Image image;
    if (options->original && context_ok(call->context) &&
        segment_image_read(call->context, &params->image, &params->header, &image))
        mosaic_show_original(call->context, mosaic, &image);
    return mosaic;
}

static Picture make_picture(const WriteCall *call) {
    const Mosaic *mosaic = call->loaded;
    Viewport viewport = viewport_of(&mosaic->regions, call->options);
    return mosaic_paint(call->context, mosaic, &viewport);
}

static bool shows_original(const void *options) {
    return ((const MosaicOptions *)options)->original;
}

// A result does not say what its image's samples were. If they are larger than this allows, the write asks
// for more.
static size_t original_memory(const Regions *regions) {
    return regions->width * regions->height * (regions->bands * DECODING_BYTES_PER_SAMPLE + sizeof(Color));
}

// The writer's share is doubled, because an image may have longer rows than any picture that we draw.
static size_t picture_memory(const Result *result, const void *options) {
    Regions regions = segment_level(result, options);
    Viewport viewport = viewport_of(&regions, options);
    return 2 * RASTER_WRITE_MEMORY + mosaic_paint_memory(&regions, &viewport) +
           (shows_original(options) ? original_memory(&regions) : 0);
}

static double picture_cpu_ms(const Result *result, const void *options) {
    Regions regions = segment_level(result, options);
    Viewport viewport = viewport_of(&regions, options);
    return mosaic_paint_cpu_ms(&viewport);
}

static void write_drawing(const WriteCall *call) {
    const Mosaic *mosaic = call->loaded;
    if (!segment_fits_list(call->context, &mosaic->regions))
        return;
    const MosaicOptions *options = call->options;
    Viewport viewport = viewport_of(&mosaic->regions, options);
    Drawing drawing = mosaic_draw(call->context, mosaic, &viewport, options->simplify);
    format_write_drawing(call, &drawing);
}

// With too many regions nothing is drawn, and the refusal must not have to wait for memory.
static size_t drawing_memory(const Result *result, const void *options) {
    Regions regions = segment_level(result, options);
    return (regions.count <= SEGMENT_MAX_LISTED_REGIONS
                ? mosaic_draw_memory(&regions, ((const MosaicOptions *)options)->simplify)
                : 0) +
           SEGMENT_SPARE_MEMORY;
}

// clang-format off
const Format segment_formats[] = {
    {"json", "application/json", "The regions with their statistics, and which of them touch.", true,
     FORMAT_OPTIONS(level_options, LevelOptions), .write = segment_write_json},
    RASTER_FORMATS("Each region in its mean colour.", FORMAT_OPTIONS(picture_options, MosaicOptions),
                   .load = load_mosaic, .picture = make_picture, .memory = picture_memory,
                   .cpu_ms = picture_cpu_ms, .reads_inputs = shows_original)
    VECTOR_FORMATS("The same picture, with a path for each region.",
                   FORMAT_OPTIONS(drawing_options, MosaicOptions), .load = load_mosaic, .write = write_drawing,
                   .memory = drawing_memory)
    {"geojson", "application/geo+json", "A polygon for each region, with its statistics.", true,
     FORMAT_OPTIONS(polygon_options, PolygonOptions), .write = segment_write_geojson,
     .memory = segment_polygon_memory},
    {"gpkg", "application/geopackage+sqlite3",
     "A GeoPackage of those polygons in the image's coordinate system, with a column for each number.", false,
     FORMAT_OPTIONS(polygon_options, PolygonOptions), .write = segment_write_gpkg,
     .memory = segment_gpkg_memory},
    {"fgb", "application/vnd.flatgeobuf", "The same table as FlatGeobuf.", false,
     FORMAT_OPTIONS(polygon_options, PolygonOptions), .write = segment_write_fgb, .memory = segment_fgb_memory},
    {"csv", "text/csv", "The same table as text.", true, FORMAT_OPTIONS(csv_options, PolygonOptions),
     .write = segment_write_csv, .memory = segment_csv_memory},
    {"npy", "application/octet-stream", "Each pixel's region as a NumPy array of int32.", false,
     FORMAT_OPTIONS(level_options, LevelOptions), .write = segment_write_npy, .memory = segment_labels_memory},
    {"tiff", "image/tiff", "Each pixel's region as int32, in the image's coordinate system.", false,
     FORMAT_OPTIONS(level_options, LevelOptions), .write = segment_write_tiff, .memory = segment_tiff_memory},
    {"safetensors", "application/octet-stream", "The stored arrays: the quickest way to read a large result.",
     false, FORMAT_OPTIONS(level_options, LevelOptions), .write = segment_write_safetensors,
     .memory = segment_labels_memory, .is_as_stored = segment_is_finest},
    {0},
};
// clang-format on
