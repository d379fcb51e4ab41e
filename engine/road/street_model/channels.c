#include "engine/road/street_model/channels.h"

#include "engine/road/model/parts.h"
#include "engine/road/street_model/town.h"
#include "engine/road/street_model/world.h"

#define MS_FOR_A_SAMPLE 1e-4
#define MS_FOR_AN_EDGE 2e-3

static size_t sample_count(const ChannelView *view) {
    return (size_t)view->width * (size_t)view->height;
}

static PixelKind pixel_kind(const ChannelView *view) {
    return view->channel != CHANNEL_HEIGHT ? PIXELS_GREY8 : view->is_float ? PIXELS_FLOAT : PIXELS_GREY16;
}

Picture street_channel(Context *context, const City *city, const ChannelView *view) {
    if (view->channel == CHANNEL_TREES && extent_area(city_extent(city)) > STREET_MAX_AREA) {
        context_fail(context, STATUS_TOO_LARGE,
                     "channel=trees needs a world of at most %.0f square kilometres", STREET_MAX_AREA / 1e6);
        return (Picture){0};
    }
    SampleSheet sheet = {view->width,
                         view->height,
                         {city->width, city->height},
                         CONTEXT_NEW_ZEROED(context, uint32_t, sample_count(view))};
    ChannelArgs args = {.sheet = sheet, .channel = view->channel, .is_float = view->is_float};
    if (view->channel == CHANNEL_BUILDINGS) {
        args.world.city = city_import(context, city, CITY_BUILDINGS);
        street_sample_buildings(context, city->buildings.count, &args);
    } else if (view->channel == CHANNEL_TREES) {
        args.world = street_world(context, city, city_extent(city));
        town_sample_trees(context, &args.world, &sheet);
    } else {
        city_height_range(city, args.range);
        args.world = street_world_roads(context, city, city_extent(city));
        street_sample_ground(context, sample_count(view), &args);
    }
    return (Picture){view->width, view->height, (uint8_t *)sheet.values, pixel_kind(view)};
}

size_t street_channel_memory(const City *city, const ChannelView *view) {
    Extent whole = city_extent(city);
    return sizeof(uint32_t) * sample_count(view) +
           (view->channel == CHANNEL_TREES
                ? street_world_memory(city, whole) + town_memory(city, whole, 1U << MODEL_TREES)
                : street_world_roads_memory(city, whole));
}

double street_channel_cpu_ms(const City *city, const ChannelView *view) {
    return MS_FOR_A_SAMPLE * (double)sample_count(view) + MS_FOR_AN_EDGE * (double)city->edge_count +
           (view->channel == CHANNEL_TREES ? town_cpu_ms(city, city_extent(city), 1U << MODEL_TREES) : 0);
}
