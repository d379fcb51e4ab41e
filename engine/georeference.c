#include "engine/georeference.h"

#include "kernels/math.h"

bool georeference_is_on_earth(const Georeference *georeference) {
    return georeference->has_transform && georeference->key_count > 0;
}

void georeference_from_pixel(const Georeference *georeference, double point[2]) {
    const double *t = georeference->transform, column = point[0], row = point[1];
    point[0] = t[0] + column * t[1] + row * t[2];
    point[1] = t[3] + column * t[4] + row * t[5];
}

void georeference_to_pixel(const Georeference *georeference, double point[2]) {
    const double *t = georeference->transform, x = point[0] - t[0], y = point[1] - t[3];
    double determinant = t[1] * t[5] - t[2] * t[4];
    point[0] = (x * t[5] - y * t[2]) / determinant;
    point[1] = (y * t[1] - x * t[4]) / determinant;
}

void georeference_store(const Georeference *georeference, Result *result, Context *context) {
    if (!georeference->has_transform)
        return;
    result_copy(result, context, "geo_transform", ARRAY_F64, 6, 0, georeference->transform);
    result_copy(result, context, "geo_keys", ARRAY_U16, georeference->key_count, 0, georeference->keys);
    result_copy(result, context, "geo_numbers", ARRAY_F64, georeference->number_count, 0,
                georeference->numbers);
    result_copy(result, context, "geo_text", ARRAY_U8, strlen(georeference->text), 0, georeference->text);
}

// Returns the rows copied.
static size_t load_array(const Result *result, const char *name, void *to, size_t room) {
    const Array *array = result_find(result, name);
    if (!array || array->rows == 0 || array_bytes(array) > room)
        return 0;
    memcpy(to, array->data, array_bytes(array));
    return array->rows;
}

void georeference_load(Georeference *georeference, const Result *result) {
    memset(georeference, 0, sizeof *georeference);
    georeference->has_transform =
        load_array(result, "geo_transform", georeference->transform, sizeof georeference->transform);
    georeference->key_count = load_array(result, "geo_keys", georeference->keys, sizeof georeference->keys);
    georeference->number_count =
        load_array(result, "geo_numbers", georeference->numbers, sizeof georeference->numbers);
    load_array(result, "geo_text", georeference->text, sizeof georeference->text - 1);
}
