#include "api/types/road/channels.h"

#include "api/formats/gdal/tiff_write.h"
#include "api/types/road/picture_options.h"
#include "api/types/road/request.h"
#include "engine/draw/drawing.h"
#include "engine/road/street_model/channels.h"

#include <stdio.h>

#define USUAL_SAMPLES 1025 // along the longer side: a power of two and one, as Unity wants
#define DEGREES_WKT                                                                                          \
    "GEOGCS[\"WGS 84\",DATUM[\"WGS_1984\",SPHEROID[\"WGS 84\",6378137,298.257223563]],"                      \
    "PRIMEM[\"Greenwich\",0],UNIT[\"degree\",0.0174532925199433],AUTHORITY[\"EPSG\",\"4326\"]]"

const Param city_height_options[] = {
    PICTURE_SIDE(
        CityPictureOptions, width,
        "Samples from the west edge to the east. By default it follows from the height and the world's "
        "shape; the longer side is 1025."),
    PICTURE_SIDE(CityPictureOptions, height, "Samples from the north edge to the south."),
    {0},
};

// A format without the option `channel` has the first, which is the height.
static ChannelView view_of(const City *city, const CityPictureOptions *options, bool is_float) {
    Viewport size =
        viewport_fit((double[]){0, 0}, (double[]){city->width, city->height},
                     picture_side_or(options->width, 0), picture_side_or(options->height, 0), USUAL_SAMPLES);
    return (ChannelView){(Channel)options->channel, size.width, size.height, is_float};
}

static Picture sample(const WriteCall *call, bool is_float) {
    City city = city_of(call->result);
    ChannelView view = view_of(&city, call->options, is_float);
    return street_channel(call->context, &city, &view);
}

Picture city_channel_picture(const WriteCall *call) {
    return sample(call, false);
}

Picture city_channel_metres(const WriteCall *call) {
    return sample(call, true);
}

void city_channel_write_raw(const WriteCall *call) {
    const Picture *picture = call->picture;
    for (size_t at = 0; at < (size_t)picture->width * (size_t)picture->height; at++)
        sink_write(call->sink, picture->pixels + 4 * at, 2);
}

// The outer samples lie on the world's edges, so their pixels reach half a step beyond.
static void place_along(double from, double to, int count, double *start, double *step) {
    *step = (to - from) / MAX(count - 1, 1);
    *start = count > 1 ? from - *step / 2 : from;
}

void city_channel_write_tiff(const WriteCall *call) {
    const Picture *picture = call->picture;
    City city = city_of(call->result);
    Georeference place = {.has_transform = true};
    Bounds bounds;
    if (road_bounds(call->params, &bounds))
        snprintf(place.system, sizeof place.system, DEGREES_WKT);
    else
        bounds = (Bounds){.east = city.width, .north = city.height};
    place_along(bounds.west, bounds.east, picture->width, &place.transform[0], &place.transform[1]);
    place_along(bounds.north, bounds.south, picture->height, &place.transform[3], &place.transform[5]);
    Array heights = {.type = ARRAY_F32,
                     .rows = (size_t)picture->height,
                     .columns = (size_t)picture->width,
                     .data = picture->pixels};
    tiff_write_band(call->sink, &heights, &place);
}

// It serves every format, so it allows for a TIFF.
size_t city_channel_memory(const Result *result, const void *options) {
    City city = city_of(result);
    ChannelView view = view_of(&city, options, false);
    Array samples = {.type = ARRAY_F32, .rows = (size_t)view.height, .columns = (size_t)view.width};
    return street_channel_memory(&city, &view) + RASTER_WRITE_MEMORY + tiff_write_memory(&samples);
}

double city_channel_cpu_ms(const Result *result, const void *options) {
    City city = city_of(result);
    ChannelView view = view_of(&city, options, false);
    return street_channel_cpu_ms(&city, &view);
}
