#include "api/types/road/maps/map_keys.h"

#include "api/formats/image/image_read.h"
#include "api/io/json.h"
#include "engine/segment/regions.h"

#include <stdio.h>

#define ANY_FORM (MAP_FORM_RASTER | MAP_FORM_SHAPES | MAP_FORM_SEGMENTS)

static bool is_word(const json_t *value, const char *word) {
    return json_is_string(value) && strcmp(json_string_value(value), word) == 0;
}

static bool is_boolean(const json_t *value) {
    return json_is_boolean(value);
}

static bool is_list(const json_t *value) {
    return json_is_array(value);
}

static bool is_name(const json_t *value) {
    return json_string_length(value) > 0;
}

static bool is_band(const json_t *value) {
    return is_word(value, "alpha") || json_is_whole(value, 1, IMAGE_MAX_BAND_NUMBER);
}

static bool is_level(const json_t *value) {
    return json_is_whole(value, 0, SEGMENT_MAX_LEVELS - 1);
}

static bool is_range(const json_t *value) {
    return json_array_size(value) == 2 && isnormal(json_number_at(value, 1) - json_number_at(value, 0));
}

static HeightEncoding encoding_named(const json_t *value) {
    return is_word(value, "terrain_rgb") ? ENCODING_TERRAIN_RGB
           : is_word(value, "terrarium") ? ENCODING_TERRARIUM
                                         : ENCODING_NONE;
}

static bool is_encoding(const json_t *value) {
    return encoding_named(value) != ENCODING_NONE;
}

static bool is_width(const json_t *value) {
    return json_number_value(value) > 0 && json_number_value(value) <= ROAD_MAX_WORLD;
}

MapKeys map_keys_of(const Input *input) {
    const json_t *band = road_key_beside(input, "band"), *range = road_key_beside(input, "range");
    const json_t *level = road_key_beside(input, "level");
    MapKeys keys = {.inverts = json_is_true(road_key_beside(input, "invert")),
                    .band = is_band(band) ? (int)json_number_value(band) : 0,
                    .reads_alpha = is_word(band, "alpha"),
                    .level = is_level(level) ? (size_t)json_number_value(level) : 0,
                    .has_range = is_range(range),
                    .encoding = encoding_named(road_key_beside(input, "encoding"))};
    if (keys.has_range) {
        keys.black = json_number_at(range, 0);
        keys.white = json_number_at(range, 1);
    }
    return keys;
}

void map_keys_refuse(Faults *faults, MapKind kind, const char *key, const char *why) {
    char path[64];
    snprintf(path, sizeof path, "%s/%s", road_map_name(kind), key);
    faults_add(faults, path, "%s", why);
}

static void check_each(const Input *input, MapKind kind, MapForm form, Faults *faults) {
    static const struct {
        const char *name;
        bool (*is_sound)(const json_t *value);
        const char *unsound;
        unsigned forms;
        const char *misplaced;
    } keys[] = {
        {"invert", is_boolean, "must be true or false", ANY_FORM},
        {"at", is_list, "must list a [column, row] in each region that is to be white", MAP_FORM_SEGMENTS,
         "picks regions, and so goes only with a segment job"},
        {"level", is_level, "must be one of the segment job's levels, counted from 0", MAP_FORM_SEGMENTS,
         "goes only with a segment job"},
        {"band", is_band, "must be a band's number, counted from 1, or \"alpha\"",
         MAP_FORM_RASTER | MAP_FORM_SEGMENTS,
         "goes only with a raster; for shapes, \"field\" names the values"},
        {"range", is_range, "must be [black, white], two different numbers",
         MAP_FORM_RASTER | MAP_FORM_SHAPES,
         "does not go with a segment job, whose regions are black or white"},
        {"encoding", is_encoding, "must be terrain_rgb or terrarium", MAP_FORM_RASTER,
         "goes only with a raster"},
        {"layer", is_name, "must be a layer's name", MAP_FORM_SHAPES, "goes only with a shape file"},
        {"field", is_name, "must be a property's name", MAP_FORM_SHAPES,
         "goes only with shapes; for a raster, \"band\" picks the values"},
        {"width", is_width, "must be a number of metres, over 0 and up to 500000", MAP_FORM_SHAPES,
         "is that of lines, and so goes only with shapes"},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const json_t *value = road_key_beside(input, keys[i].name);
        if (value && !(keys[i].forms & form))
            map_keys_refuse(faults, kind, keys[i].name, keys[i].misplaced);
        else if (value && !keys[i].is_sound(value))
            map_keys_refuse(faults, kind, keys[i].name, keys[i].unsound);
    }
}

static void check_together(const RoadRequest *request, MapKind kind, MapForm form, Faults *faults) {
    const Input *input = &request->maps[kind];
    MapKeys keys = map_keys_of(input);
    if (form == MAP_FORM_SEGMENTS && (keys.band || (keys.reads_alpha && road_key_beside(input, "at"))))
        map_keys_refuse(faults, kind, "band", "of a segment job can only be \"alpha\", in place of \"at\"");
    if (keys.encoding && kind != MAP_ELEVATION)
        map_keys_refuse(faults, kind, "encoding", "is for heights, and so goes only with elevation_map");
    else if (keys.encoding &&
             (keys.band || keys.reads_alpha || keys.has_range || keys.inverts || request->elevation_range))
        map_keys_refuse(
            faults, kind, "encoding",
            "gives the heights in metres, and so does not go with band, range, invert or elevation_range");
}

bool map_keys_check(const RoadRequest *request, MapKind kind, MapForm form, Faults *faults) {
    size_t before = faults->count;
    check_each(&request->maps[kind], kind, form, faults);
    if (faults->count == before)
        check_together(request, kind, form, faults);
    return faults->count == before;
}
