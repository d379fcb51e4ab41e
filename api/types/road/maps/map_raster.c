#include "api/types/road/maps/map_raster.h"

#include "api/types/road/maps/map_segments.h"

// A smaller raster is judged to be needed whole, which spares a submit the time of placing it.
#define LARGE_RASTER ((size_t)1 << 22)
#define USUAL_ENLARGEMENT 2 // how many pixels a placed map has for each of the raster's
#define WARP_MEMORY ((size_t)32 << 20)

#define TORN_MAP                                                                                             \
    "is cut along a meridian that the world lies across; give it in longitude and latitude, or in a local "  \
    "coordinate system"

static bool describe_file(MapRaster *raster, Faults *faults) {
    Image *header = &raster->header;
    if (!image_read_header(&raster->file, header, faults))
        return false;
    raster->file_bands = header->bands;
    if (header->type < SAMPLE_F32 || header->bands == 1 || raster->keys.reads_alpha)
        return true;
    // The bands of floats are no colours.
    raster->file.band = 1;
    return image_read_header(&raster->file, header, faults);
}

// `faults` may be NULL for a map that has been checked.
static bool describe(MapRaster *raster, const RoadRequest *request, MapKind kind, Faults *faults) {
    const Input *input = &request->maps[kind];
    const char *name = road_map_name(kind);
    *raster = (MapRaster){request, kind, map_keys_of(input), .file_bands = 1, .grid_unit = 1};
    raster->file = (ImageFile){input->bytes, input->size, name, raster->keys.band};
    if (input->kind != INPUT_JOB)
        return describe_file(raster, faults);
    // A job's image is made from its keys.
    raster->keys = (MapKeys){.inverts = raster->keys.inverts};
    return road_segments_describe(input, &raster->header, name, faults);
}

MapHeader road_raster_header(const RoadRequest *request, MapKind kind, Faults *faults) {
    MapRaster raster;
    if (!describe(&raster, request, kind, faults))
        return (MapHeader){0};
    const Image *image = &raster.header;
    const char *name = raster.file.name;
    if (raster.keys.encoding && (image->type != SAMPLE_U8 || image->bands < 3))
        faults_add(faults, name, "has no red, green and blue of 8 bits, which its encoding needs");
    MapHeader header = {image->width, image->height,
                        .is_data = raster.keys.encoding || (image->is_data && !raster.keys.reads_alpha)};
    if (!georeference_is_on_earth(&image->georeference))
        return image_check_size(&raster.file, image, faults) ? header : (MapHeader){0};
    Projection *projection = projection_of_middle(&image->georeference, image->width, image->height);
    if (!projection) {
        faults_add(
            faults, name,
            "has a coordinate system that cannot be placed on Earth; give it the right EPSG code, or save it "
            "as a plain image to stretch it over the world");
        return (MapHeader){0};
    }
    header.is_georeferenced = true;
    header.is_placed = placement_find_bounds(image, projection, &header.bounds);
    projection_close(projection);
    return header;
}

static void place(MapRaster *raster) {
    Projection *projection = projection_of_image(&raster->header.georeference);
    Bounds bounds;
    raster->is_placed = road_bounds(raster->request, &bounds) && projection;
    if (raster->is_placed) {
        raster->grid_unit = projection_unit(projection);
        placement_plan(&raster->placement, &raster->header, projection, &bounds,
                       raster->kind == MAP_ELEVATION);
    }
    projection_close(projection);
}

static size_t window_pixels(const ImageWindow *window) {
    return (size_t)window->width * window->height;
}

// A raster that is too large to be read whole has the greatest value of the window for white.
static bool reads_whole(const MapRaster *raster) {
    return !raster->is_placed || raster->request->maps[raster->kind].kind == INPUT_JOB ||
           (image_pixels(&raster->header) <= IMAGE_MAX_PIXELS &&
            tone_needs_whole(raster->request, raster->kind, &raster->header, &raster->keys));
}

static bool check_placement(const MapRaster *raster, Faults *faults) {
    const ImageWindow *window = &raster->placement.window;
    if (raster->placement.is_torn)
        faults_add(faults, raster->file.name, TORN_MAP);
    else if (window_pixels(window) > IMAGE_MAX_PIXELS)
        faults_add(faults, raster->file.name,
                   "has %u x %u pixels under the world, and the limit is %d megapixels; give smaller bounds",
                   window->width, window->height, IMAGE_MAX_PIXELS / 1000000);
    return !faults_mention(faults, raster->file.name);
}

MapMemory road_raster_memory(const RoadRequest *request, MapKind kind, Faults *faults) {
    MapRaster raster;
    if (!describe(&raster, request, kind, NULL))
        return (MapMemory){0};
    size_t whole = image_pixels(&raster.header), needed = whole, made = whole, warping = 0;
    if (georeference_is_on_earth(&raster.header.georeference)) {
        made = USUAL_ENLARGEMENT * whole;
        warping = MIN(made * sizeof(float), WARP_MEMORY);
        if (whole >= LARGE_RASTER)
            place(&raster);
    }
    if (raster.is_placed) {
        if (!check_placement(&raster, faults))
            return (MapMemory){0};
        needed = window_pixels(&raster.placement.window);
        made = (size_t)raster.placement.width * (size_t)raster.placement.height;
    }
    size_t pixel_bytes = kind == MAP_ELEVATION ? sizeof(float) : 1;
    size_t reading = image_read_memory(&raster.header, reads_whole(&raster) ? whole : needed);
    return (MapMemory){reading + warping + made * pixel_bytes, made * pixel_bytes};
}

bool road_raster_open(Context *context, MapRaster *raster, const RoadRequest *request, MapKind kind) {
    if (!describe(raster, request, kind, NULL))
        return context_fail(context, STATUS_INVALID, "params.%s cannot be read", road_map_name(kind));
    place(raster);
    if (raster->is_placed && raster->placement.is_torn)
        return context_fail(context, STATUS_INVALID, "params.%s " TORN_MAP, raster->file.name);
    return true;
}

// Copies a window of a plane of pixels, each of `size` bytes, and frees the plane.
static void *cut_plane(Context *context, const Image *image, void *plane, size_t size,
                       const ImageWindow *window) {
    char *cut = plane ? context_alloc_host(context, window_pixels(window), size) : NULL;
    size_t before_edge = MIN(window->width, image->width - window->x) * size, row_size = window->width * size;
    for (size_t row = 0; cut && row < window->height; row++) {
        const char *from = (const char *)plane + (window->y + row) * image->width * size;
        memcpy(cut + row * row_size, from + window->x * size, before_edge);
        memcpy(cut + row * row_size + before_edge, from, row_size - before_edge);
    }
    context_free(context, plane);
    return cut;
}

static void cut_to_window(Context *context, Image *image, const ImageWindow *window) {
    if (window->x == 0 && window_pixels(window) == image_pixels(image))
        return;
    size_t pixel_size = sample_size(image->type) * (size_t)image->bands;
    image->samples = cut_plane(context, image, image->samples, pixel_size, window);
    image->alpha = cut_plane(context, image, image->alpha, 1, window);
    image->width = window->width;
    image->height = window->height;
}

Tone road_raster_read(Context *context, const MapRaster *raster, Image *image) {
    const Input *input = &raster->request->maps[raster->kind];
    ImageFile file = raster->file;
    if (!reads_whole(raster))
        file.window = raster->placement.window;
    if (input->kind == INPUT_JOB ? !road_segments_load(context, input, image, file.name)
                                 : !image_read(context, &file, image))
        return (Tone){0};
    Tone tone = tone_of(context, raster->request, raster->kind, image, &raster->keys);
    if (raster->is_placed && reads_whole(raster))
        cut_to_window(context, image, &raster->placement.window);
    return tone;
}
