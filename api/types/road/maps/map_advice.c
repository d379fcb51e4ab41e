#include "api/types/road/maps/map_advice.h"

#include "api/formats/image/image_advice.h"
#include "api/io/json.h"

#define HALF_WHITE 128
#define SCAN_RUN 4096     // bytes that are compared at once
#define GREY_SPREAD 0.004 // of white: by how much the bands of a grey pixel may differ
#define COLORED_SHARE 0.01
#define USUAL_SHARE 0.98
#define SQUEEZED_SHARE 0.1 // of white
#define SMALL_COVERAGE 0.4 // under that of a square raster that lies turned by 45 degrees
#define LOWEST_GROUND (-11500.0)
#define HIGHEST_GROUND 9000.0
#define SIZE_TOLERANCE 0.02

static bool is_mask(MapKind kind) {
    return kind == MAP_WATER || kind == MAP_BLOCKADES;
}

static bool spawn_points_lie_in(const RoadRequest *request, const Bounds *bounds) {
    size_t index;
    const json_t *point;
    json_array_foreach (request->spawn_points, index, point) {
        double x = json_number_at(point, 0), y = json_number_at(point, 1);
        if (x < bounds->west || x > bounds->east || y < bounds->south || y > bounds->north)
            return false;
    }
    return json_array_size(request->spawn_points) > 0;
}

void road_advise_on_request(Context *context, const RoadRequest *request) {
    if (request->elevation_range && request->maps[MAP_ELEVATION].kind == INPUT_NONE)
        context_warn(context, "elevation_range_unused",
                     "elevation_range has no effect without an elevation_map");
    if (!isnan(request->road.urban_share) && request->maps[MAP_POPULATION].kind != INPUT_NONE)
        context_warn(context, "urban_share_unused",
                     "urban_share has no effect beside a population_density_map");
    Bounds bounds;
    if (road_bounds(request, &bounds) && spawn_points_lie_in(request, &bounds))
        context_warn_each(
            context, "degrees_as_metres",
            "spawn_points look like longitudes and latitudes, but were taken as metres from the "
            "world's south-west corner");
    for (int kind = 0; kind < MAP_COUNT; kind++)
        if (request->has_bounds_of[kind] && is_mask(kind) && !map_keys_of(&request->maps[kind]).inverts)
            context_warn(context, "bounds_from_shapes",
                         "the world is only the box around the shapes of %s; give bounds to take in the land "
                         "around them",
                         road_map_name(kind));
}

static bool is_colored(const Tone *tone, size_t pixel) {
    const Image *image = tone->image;
    double red = image_sample(image, pixel, 0), tolerance = GREY_SPREAD * fabs(tone->white / tone->scale);
    return fabs(image_sample(image, pixel, 1) - red) > tolerance ||
           fabs(image_sample(image, pixel, 2) - red) > tolerance;
}

MapGlance road_glance_at(const Tone *tone) {
    const Image *image = tone->image;
    double values[IMAGE_GLANCE];
    size_t count = 0, colored = 0;
    for (size_t i = 0; i < image_glance_count(image); i++) {
        size_t pixel = image_glance_pixel(image, i);
        double value = tone_value(tone, pixel);
        colored += !isnan(value) && image->bands >= 3 && is_colored(tone, pixel);
        // Where white is the greatest value, it may be a mark for gaps that the file does not declare.
        if (value > tone->black && (image->type == SAMPLE_U8 || !image->is_data || value < tone->white))
            values[count++] = value;
    }
    return (MapGlance){.has_colors = (double)colored > COLORED_SHARE * (double)image_glance_count(image),
                       .has_graded_alpha = image_has_graded_alpha(image),
                       .usual_top = count > 0 ? image_quantile(values, count, USUAL_SHARE) : NAN};
}

typedef enum {
    MARKS_SOME,
    MARKS_NOTHING,
    MARKS_EVERYTHING,
} Marks;

// A mask of water or blockades marks what is half white, and any other map what is not black. The latter may
// well mark everything.
static Marks marks_of(const Raster *map, MapKind kind) {
    const uint8_t *pixels = map->pixels;
    size_t count = (size_t)map->width * (size_t)map->height;
    uint8_t threshold = is_mask(kind) ? HALF_WHITE : 1, least = is_mask(kind) ? UINT8_MAX : 0, most = 0;
    for (size_t start = 0; start < count && (least >= threshold || most < threshold); start += SCAN_RUN) {
        size_t end = MIN(start + SCAN_RUN, count);
#pragma omp simd reduction(min : least) reduction(max : most)
        for (size_t i = start; i < end; i++) {
            least = MIN(least, pixels[i]);
            most = MAX(most, pixels[i]);
        }
    }
    return most < threshold ? MARKS_NOTHING : least >= threshold ? MARKS_EVERYTHING : MARKS_SOME;
}

static void warn_of_marks(Context *context, MapKind kind, Marks marks, const char *remedy) {
    if (marks != MARKS_SOME)
        context_warn_each(context, marks == MARKS_NOTHING ? "map_marks_nothing" : "map_marks_everything",
                          "%s marks %s of the world; %s", road_map_name(kind),
                          marks == MARKS_NOTHING ? "none" : "all", remedy);
}

static bool has_warned_of_place(const Context *context, MapKind kind) {
    const Warnings *list = context->warnings;
    for (size_t i = 0; list && i < list->count; i++)
        if (strcmp(list->items[i].code, "map_outside_bounds") == 0 &&
            strstr(list->items[i].detail, road_map_name(kind)))
            return true;
    return false;
}

// An empty list of polygons is the way to ask for a blank map.
void road_advise_on_shapes(Context *context, const RoadRequest *request, MapKind kind, const Raster *map) {
    const json_t *polygons = road_key_beside(&request->maps[kind], "polygons");
    bool is_blank = polygons && json_array_size(polygons) == 0;
    if (context_ok(context) && kind != MAP_ELEVATION && !is_blank && !has_warned_of_place(context, kind))
        warn_of_marks(context, kind, marks_of(map, kind), "see to its shapes, to bounds and to invert");
}

static bool is_about(double value, double other, double scale) {
    return fabs(value - other) <= SIZE_TOLERANCE * scale;
}

// A grid with no coordinate system is fine if the world has been given its size or its place.
static void advise_on_grid(Context *context, const MapRaster *raster) {
    const Georeference *place = &raster->header.georeference;
    double first[2] = {0}, last[] = {raster->header.width, raster->header.height};
    georeference_from_pixel(place, first);
    georeference_from_pixel(place, last);
    double width = fabs(last[0] - first[0]);
    Bounds bounds;
    bool has_its_place = road_bounds(raster->request, &bounds) && is_about(bounds.west, first[0], width) &&
                         is_about(bounds.east, last[0], width);
    if (!has_its_place && !is_about(raster->request->road.world_width, width, width))
        context_warn_each(
            context, "not_on_earth",
            "%s has a grid but no coordinate system, and was stretched over the world. If its "
            "units are metres give world_width %.7g, or if degrees bounds [%.9g, %.9g, %.9g, %.9g]",
            raster->file.name, width, first[0], last[1], last[0], first[1]);
}

static void advise_on_place(Context *context, const MapRaster *raster) {
    const char *name = raster->file.name;
    bool is_everywhere = raster->kind == MAP_ELEVATION || raster->kind == MAP_POPULATION;
    if (raster->is_placed && is_everywhere && raster->placement.coverage < SMALL_COVERAGE)
        context_warn_each(context, "map_covers_part",
                          "%s lies under only %.0f%% of the world; give bounds that suit it", name,
                          100 * raster->placement.coverage);
    else if (!raster->is_placed && raster->header.georeference.has_transform)
        advise_on_grid(context, raster);
    else if (raster->header.notes.has_control_points)
        context_warn_each(context, "not_on_earth",
                          "%s is placed by control points, which are not read, and was stretched over the "
                          "world; warp it to a grid first",
                          name);
}

static void advise_on_bands(Context *context, const MapRaster *raster, const Image *image,
                            const MapGlance *glance) {
    const char *name = raster->file.name;
    if (raster->keys.band || raster->keys.reads_alpha || raster->keys.encoding)
        return;
    int used = image->bands >= 3 ? 3 : 1;
    if (raster->file_bands > used)
        context_warn_each(context, "bands_left_out",
                          "%s has %d bands, and was read by %s; \"band\" picks one", name, raster->file_bands,
                          used == 1 ? "the first" : "the brightness of the first three");
    else if (glance->has_colors)
        context_warn_each(
            context, "colors_as_brightness", "%s has colours, and was read by their brightness; %s", name,
            image->notes.has_palette ? "\"band\": 1 reads the numbers of its classes instead"
            : raster->kind == MAP_ELEVATION
                ? "if they hold heights, give \"encoding\": terrain_rgb or terrarium"
                : "\"band\" picks one of red, green and blue, and \"range\" says what is white");
    if (glance->has_graded_alpha && image->is_data)
        image_warn_of_alpha(context, name, "\"band\" picks one band, and lets alpha mark only the gaps");
}

static void advise_on_heights(Context *context, const MapRaster *raster, const Tone *tone) {
    double ends[] = {tone->least * tone->scale + tone->offset, tone->greatest * tone->scale + tone->offset};
    double low = MIN(ends[0], ends[1]), high = MAX(ends[0], ends[1]);
    if (tone->least <= tone->greatest && (low < LOWEST_GROUND || high > HIGHEST_GROUND))
        context_warn(context, "heights_unlikely", "elevation_map runs from %.6g to %.6g m; %s", low, high,
                     tone->keys.encoding ? "it may have the other encoding"
                                         : "if its samples are not metres, give elevation_range");
    else if (!tone->keys.encoding && tone->image->notes.height_unit == 0 && raster->grid_unit != 1)
        context_warn(context, "heights_as_metres",
                     "elevation_map names no unit of height, and was read as metres, though its grid is in "
                     "units of %.4g m. If its heights are too, give \"range\": [0, 1000] and elevation_range "
                     "[0, %.7g]",
                     raster->grid_unit, 1000 * raster->grid_unit);
    if (tone->keys.has_range && !tone->keys.inverts)
        context_warn(context, "range_unused",
                     "the range of elevation_map has no effect without elevation_range, as its samples are "
                     "heights");
}

static void advise_on_shades(Context *context, const MapRaster *raster, const Tone *tone,
                             const MapGlance *glance, const Raster *map) {
    const Input *input = &raster->request->maps[raster->kind];
    Marks marks = tone->gives_heights ? MARKS_SOME : marks_of(map, raster->kind);
    bool is_squeezed = !tone->keys.has_range && glance->usual_top < SQUEEZED_SHARE * tone->white;
    if (is_squeezed)
        context_warn_each(context, marks == MARKS_NOTHING ? "map_marks_nothing" : "range_squeezed",
                          "%s is mostly near black: white is %.6g, but its usual values end at %.6g; give "
                          "\"range\": [0, %.6g]",
                          raster->file.name, tone->white, glance->usual_top, glance->usual_top);
    else if (map_keys_of(input).reads_alpha) // a raster with no gaps is no mistake
        return;
    else if (input->kind == INPUT_JOB)
        warn_of_marks(context, raster->kind, marks, "see to \"at\" and to invert");
    else
        warn_of_marks(context, raster->kind, marks,
                      tone->image->has_alpha ? "if what is not transparent is meant, give \"band\": \"alpha\""
                                             : "\"range\" says which values are black and white");
}

void road_advise_on_raster(Context *context, const MapRaster *raster, const Tone *tone,
                           const MapGlance *glance, const Raster *map) {
    if (raster->is_placed && !raster->placement.overlaps) {
        context_warn_each(context, "map_outside_bounds", "%s lies wholly outside the world's bounds",
                          raster->file.name);
        return;
    }
    advise_on_place(context, raster);
    advise_on_bands(context, raster, tone->image, glance);
    image_warn_of_pages(context, tone->image, raster->file.name, "save the one that is meant by itself");
    if (tone->holds_heights)
        advise_on_heights(context, raster, tone);
    else
        advise_on_shades(context, raster, tone, glance, map);
}
