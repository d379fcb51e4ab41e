#include "api/segment/formats.h"

#include "api/formats/npy.h"
#include "api/formats/png.h"
#include "api/formats/svg.h"
#include "api/formats/tiff.h"
#include "api/picture_options.h"
#include "engine/image.h"
#include "engine/segment/mosaic.h"
#include "engine/segment/outline.h"
#include "kernels/math.h"

#define MAX_OWN_SIDE 32768 // an image with a longer side is shown reduced
#define SPARE_MEMORY ((size_t)1 << 20)

typedef struct {
    int64_t width, height, background;
    bool borders;
    int64_t border_color;
    int64_t bands[3];
    int stretch;
} PictureOptions;

static const char *const stretches[] = {
    [STRETCH_AUTO] = "auto", [STRETCH_NONE] = "none", [STRETCH_PERCENTILE] = "percentile", NULL};

#define OPTION(name) offsetof(PictureOptions, name)

static const Param picture_options[] = {
    PICTURE_SIDE(PictureOptions, width, "By default the image's own, or what follows from the height."),
    PICTURE_SIDE(PictureOptions, height, "By default the image's own, or what follows from the width."),
    PICTURE_BACKGROUND(PictureOptions, "\"transparent\"",
                       "The colour where there is no data, and around the image."),
    {"borders", PARAM_BOOLEAN, OPTION(borders), "false", .description = "Draws a line between regions."},
    {"border_color", PARAM_COLOR, OPTION(border_color), "\"#000000a0\"",
     .description = "The colour of those lines."},
    {"red", PARAM_INTEGER, OPTION(bands[0]), "1", 1, IMAGE_MAX_BANDS,
     .description = "The band shown as red, counted from 1."},
    {"green", PARAM_INTEGER, OPTION(bands[1]), NULL, 1, IMAGE_MAX_BANDS,
     .description = "The band shown as green: 2, or the same as red if there are fewer than three."},
    {"blue", PARAM_INTEGER, OPTION(bands[2]), NULL, 1, IMAGE_MAX_BANDS,
     .description = "The band shown as blue: 3, or the same as red if there are fewer than three."},
    {"stretch", PARAM_CHOICE, OPTION(stretch), "\"auto\"", .choices = stretches,
     .description = "percentile spreads the middle 96% of each band from black to white; auto does so for "
                    "all but ordinary grey and colour pictures."},
    {0},
};

static const Param polygon_options[] = {
    {"pixels", PARAM_BOOLEAN, offsetof(PolygonOptions, pixels), "false",
     .description = "Gives pixel coordinates even if the image has a place on Earth."},
    {0},
};

static Viewport viewport_of(const Regions *regions, const PictureOptions *options) {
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

static bool open_mosaic(const WriteCall *call, const Regions *regions, Mosaic *mosaic) {
    const PictureOptions *options = call->options;
    size_t bands[3];
    for (size_t channel = 0; channel < 3; channel++) {
        int64_t usual = regions->bands < 3 ? options->bands[0] : (int64_t)channel + 1;
        bands[channel] = (size_t)(options->bands[channel] > 0 ? options->bands[channel] : usual) - 1;
        if (bands[channel] >= regions->bands)
            return context_fail(call->context, STATUS_INVALID, "there is no band %zu: the image has %zu",
                                bands[channel] + 1, regions->bands);
    }
    const Color *colors = mosaic_colors(call->context, regions, bands, (Stretch)options->stretch,
                                        result_data(call->result, "value_range"));
    *mosaic = (Mosaic){regions, colors, options->borders ? (Color)options->border_color : 0};
    return context_ok(call->context);
}

static void write_png(const WriteCall *call) {
    Regions regions = regions_of(call->result);
    Viewport viewport = viewport_of(&regions, call->options);
    Mosaic mosaic;
    if (!open_mosaic(call, &regions, &mosaic))
        return;
    Picture picture = mosaic_paint(call->context, &mosaic, &viewport);
    png_write_picture(call->sink, &picture);
}

// The encoder's figure is for rows of a drawn picture, and these may be longer.
static size_t png_memory(const Result *result, const void *options) {
    Regions regions = regions_of(result);
    Viewport viewport = viewport_of(&regions, options);
    return 2 * PNG_WRITE_MEMORY + mosaic_colors_memory(&regions) +
           4 * (size_t)viewport.width * (size_t)viewport.height;
}

static void write_svg(const WriteCall *call) {
    Regions regions = regions_of(call->result);
    Mosaic mosaic;
    if (!segment_fits_text(call->context, &regions) || !open_mosaic(call, &regions, &mosaic))
        return;
    Drawing drawing = mosaic_drawing(&mosaic, viewport_of(&regions, call->options));
    svg_write_drawing(call->sink, &drawing);
}

static size_t polygon_memory(const Result *result, const void *options) {
    Regions regions = regions_of(result);
    return outlines_memory(&regions) + mosaic_colors_memory(&regions) + SPARE_MEMORY;
}

static void write_npy(const WriteCall *call) {
    npy_write_array(call->sink, result_find(call->result, "labels"));
}

static void write_tiff(const WriteCall *call) {
    Georeference georeference;
    georeference_load(&georeference, call->result);
    tiff_write_labels(call->sink, result_find(call->result, "labels"), &georeference);
}

static size_t tiff_memory(const Result *result, const void *options) {
    return tiff_write_memory(result_find(result, "labels"));
}

const Format segment_formats[] = {
    {"json", "application/json", "The regions with their statistics, and which of them touch.", true,
     .write = segment_write_json},
    {"png", "image/png", "Each region in its mean colour.", false, picture_options, sizeof(PictureOptions),
     write_png, png_memory},
    {"svg", "image/svg+xml", "The same picture, with a path for each region.", true, picture_options,
     sizeof(PictureOptions), write_svg, polygon_memory},
    {"geojson", "application/geo+json", "A polygon for each region, with its statistics.", true,
     polygon_options, sizeof(PolygonOptions), segment_write_geojson, polygon_memory},
    {"npy", "application/octet-stream", "Each pixel's region as a NumPy array of int32.", false,
     .write = write_npy},
    {"tiff", "image/tiff", "Each pixel's region as int32, in the image's coordinate system.", false,
     .write = write_tiff, .memory = tiff_memory},
    {0},
};
