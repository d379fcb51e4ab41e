#include "api/types/road/maps/maps.h"

#include "api/formats/foreign.h"
#include "api/types/road/maps/map_advice.h"
#include "api/types/road/maps/map_polygons.h"
#include "api/types/road/maps/map_site.h"
#include "engine/road/grow/heights.h"

static MapForm form_of(const Input *input) {
    return input->kind == INPUT_JOB      ? MAP_FORM_SEGMENTS
           : road_polygons_are_in(input) ? MAP_FORM_SHAPES
                                         : MAP_FORM_RASTER;
}

static void refuse_format(const Input *input, const char *name, Faults *faults) {
    const char *foreign = input->size ? foreign_format(input->bytes, input->size) : "is an empty file";
    faults_add(faults, name, "%s",
               foreign ? foreign
                       : "is not " IMAGE_FORMAT_NAMES
                         ", nor a shape file, GeoJSON or {\"polygons\": ...} in UTF-8");
}

MapHeader road_map_header(const RoadRequest *request, MapKind kind, Faults *faults) {
    const Input *input = &request->maps[kind];
    if (input->kind == INPUT_NONE)
        return (MapHeader){0};
    MapForm form = form_of(input);
    if (form == MAP_FORM_RASTER && !image_has_signature(input->bytes, input->size))
        refuse_format(input, road_map_name(kind), faults);
    else if (map_keys_check(request, kind, form, faults))
        return form == MAP_FORM_SHAPES ? road_polygons_header(input, kind, faults)
                                       : road_raster_header(request, kind, faults);
    return (MapHeader){0};
}

MapMemory road_map_memory(const RoadRequest *request, MapKind kind, Faults *faults) {
    const Input *input = &request->maps[kind];
    if (input->kind == INPUT_NONE)
        return (MapMemory){0};
    if (form_of(input) != MAP_FORM_SHAPES)
        return road_raster_memory(request, kind, faults);
    PolygonMapSize size = road_polygons_size(&request->road);
    size_t pixels = (size_t)size.width * (size_t)size.height;
    size_t loaded = pixels * (kind == MAP_ELEVATION ? sizeof(float) : 1);
    return (MapMemory){road_polygons_reading_memory(input) + (kind == MAP_SITE ? 2 : 1) * pixels + loaded,
                       loaded};
}

// Frees the image, unless it is the map itself.
static Raster make_map(Context *context, const Tone *tone) {
    const Image *image = tone->image;
    void *pixels = tone_apply(context, tone);
    if (pixels != image->samples)
        context_free(context, image->samples);
    context_free(context, image->alpha);
    return (Raster){.pixels = pixels, .width = (int32_t)image->width, .height = (int32_t)image->height};
}

static Raster load_shapes(Context *context, const RoadRequest *request, MapKind kind) {
    MapKeys keys = {.inverts = map_keys_of(&request->maps[kind]).inverts};
    bool is_solid = (kind == MAP_WATER || kind == MAP_BLOCKADES) && !keys.inverts;
    ShapeMap shapes = road_polygons_load(context, request, kind, is_solid);
    Raster filled = shapes.filled;
    if (!context_ok(context))
        return (Raster){0};
    Image image = {(uint32_t)filled.width, (uint32_t)filled.height, .bands = 1, .nodata = NAN,
                   .samples = (void *)filled.pixels};
    Tone tone = tone_of(context, request, kind, &image, &keys);
    Raster map = make_map(context, &tone);
    if (kind == MAP_SITE && context_ok(context))
        site_trim(&map, &shapes.outlines, shapes.shape_count > 1 && !keys.inverts);
    road_advise_on_shapes(context, request, kind, &map);
    return map;
}

// A window's corners may reach well beyond the world, and gaps there are nobody's concern.
static bool has_gap_in_world(const MapRaster *raster, const Raster *window) {
    for (uint32_t row = 0; row < (uint32_t)window->height; row++) {
        const float *heights = (const float *)window->pixels + (size_t)row * (size_t)window->width;
        uint32_t first = 0, end = (uint32_t)window->width;
        if (!heights_have_gap(heights, end))
            continue;
        if (raster->is_placed)
            placement_row_span(&raster->placement, row, &first, &end);
        if (heights_have_gap(heights + first, end - first))
            return true;
    }
    return false;
}

static void fill_gaps(Context *context, const MapRaster *raster, const Raster *window) {
    if (!context_ok(context))
        return;
    if (has_gap_in_world(raster, window))
        context_warn(context, "elevation_filled",
                     "elevation_map has no data in places, which were given the heights around them");
    heights_fill_gaps((float *)window->pixels, window->width, window->height);
}

// Beyond its raster a map is black, but the ground is as high as the raster's edge.
static Raster lay_on_world(Context *context, const MapRaster *raster, Raster window) {
    const MapPlacement *placement = &raster->placement;
    bool is_heights = raster->kind == MAP_ELEVATION;
    SampleType type = is_heights ? SAMPLE_F32 : SAMPLE_U8;
    void *pixels =
        context_alloc_filled(context, (size_t)placement->width * (size_t)placement->height, sample_size(type),
                             raster->keys.inverts && !is_heights ? UINT8_MAX : 0);
    if (context_ok(context))
        warp_resample(context, &(Warp){.source = {(void *)window.pixels, window.width, window.height},
                                       .target = {pixels, placement->width, placement->height},
                                       .type = type,
                                       .grid = &placement->grid,
                                       .pixel_size = placement->pixel_size,
                                       .method = placement->method,
                                       .extends = is_heights});
    context_free(context, window.pixels);
    return (Raster){.pixels = pixels, .width = placement->width, .height = placement->height};
}

static Raster load_raster(Context *context, const RoadRequest *request, MapKind kind) {
    MapRaster raster;
    Image image;
    if (!road_raster_open(context, &raster, request, kind))
        return (Raster){0};
    Tone tone = road_raster_read(context, &raster, &image);
    if (!context_ok(context))
        return (Raster){0};
    MapGlance glance = road_glance_at(&tone);
    Raster map = make_map(context, &tone);
    if (kind == MAP_ELEVATION)
        fill_gaps(context, &raster, &map);
    if (raster.is_placed && !raster.placement.is_window)
        map = lay_on_world(context, &raster, map);
    if (context_ok(context))
        road_advise_on_raster(context, &raster, &tone, &glance, &map);
    return map;
}

Raster road_map_load(Context *context, const RoadRequest *request, MapKind kind) {
    const Input *input = &request->maps[kind];
    if (input->kind == INPUT_NONE)
        return (Raster){0};
    Raster map = form_of(input) == MAP_FORM_SHAPES ? load_shapes(context, request, kind)
                                                   : load_raster(context, request, kind);
    if (kind == MAP_SITE)
        site_check(context, &map);
    return map;
}
