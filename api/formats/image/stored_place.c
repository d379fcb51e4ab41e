#include "api/formats/image/stored_place.h"

#include "api/formats/gdal/geokeys.h"
#include "kernels/math/math.h"

// The most that release 0.1.0 stored.
#define MAX_KEYS ((size_t)4 * 65)
#define MAX_NUMBERS 64
#define MAX_TEXT 4096

// Finds a list of up to `most` values, or NULL if it is absent or empty. Returns false if the array is
// anything else.
static bool find_list(const Result *result, const char *name, ArrayType type, size_t most,
                      const Array **list) {
    const Array *array = result_find(result, name);
    *list = array && array->rows > 0 ? array : NULL;
    return !*list || (array->type == type && array->columns == 0 && array->rows <= most);
}

static bool read_system(const Result *result, Georeference *place) {
    const Array *wkt;
    GeoKeys old;
    if (!find_list(result, "geo_system", ARRAY_U8, sizeof place->system - 1, &wkt) ||
        !find_list(result, "geo_keys", ARRAY_U16, MAX_KEYS, &old.keys) ||
        !find_list(result, "geo_numbers", ARRAY_F64, MAX_NUMBERS, &old.numbers) ||
        !find_list(result, "geo_text", ARRAY_U8, MAX_TEXT, &old.text))
        return false;
    if (wkt)
        memcpy(place->system, wkt->data, wkt->rows);
    else if (old.keys)
        geokeys_read(&old, place->system);
    return true;
}

static bool read_place(const Result *result, Georeference *place) {
    const Array *transform;
    if (!find_list(result, "geo_transform", ARRAY_F64, COUNT_OF(place->transform), &transform))
        return false;
    if (!transform)
        return true;
    memcpy(place->transform, transform->data, array_bytes(transform));
    place->has_transform = true;
    return transform->rows == COUNT_OF(place->transform) && georeference_can_be_undone(place) &&
           read_system(result, place);
}

bool stored_place_read(const Result *result, Georeference *place) {
    *place = (Georeference){0};
    if (read_place(result, place))
        return true;
    *place = (Georeference){0};
    return false;
}
