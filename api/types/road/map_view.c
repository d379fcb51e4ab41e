#include "api/types/road/map_view.h"

#include "api/types/road/picture_options.h"
#include "engine/draw/paint.h"
#include "engine/road/map/map.h"

static CityMap map_shown(const City *city, const CityPictureOptions *options) {
    double low[2], high[2];
    city_part_shown(city, options, low, high);
    Viewport viewport = viewport_fit(low, high, picture_side_or(options->width, 0),
                                     picture_side_or(options->height, 0), CITY_USUAL_SIDE);
    viewport.background = (Color)options->background;
    return (CityMap){city, (unsigned)options->layers, viewport};
}

static Drawing draw_map(const WriteCall *call) {
    City city = city_of(call->result);
    CityMap map = map_shown(&city, call->options);
    return city_map_draw(call->context, &map);
}

Picture map_view_picture(const WriteCall *call) {
    Drawing drawing = draw_map(call);
    return paint_drawing(call->context, &drawing);
}

size_t map_view_picture_memory(const Result *result, const void *options) {
    City city = city_of(result);
    CityMap map = map_shown(&city, options);
    return paint_memory(map.viewport.width, map.viewport.height) + city_map_memory(&map);
}

double map_view_cpu_ms(const Result *result, const void *options) {
    City city = city_of(result);
    CityMap map = map_shown(&city, options);
    return city_map_cpu_ms(&map);
}

void map_view_write_drawing(const WriteCall *call) {
    Drawing drawing = draw_map(call);
    format_write_drawing(call, &drawing);
}

size_t map_view_drawing_memory(const Result *result, const void *options) {
    City city = city_of(result);
    CityMap map = map_shown(&city, options);
    return city_map_memory(&map) + city_map_tracing_memory(&map);
}
