#include "engine/image/georeference.h"

#include "kernels/math/math.h"

bool georeference_is_on_earth(const Georeference *georeference) {
    return georeference->has_transform && georeference->system[0];
}

bool georeference_can_be_undone(const Georeference *georeference) {
    const double *t = georeference->transform;
    return isnormal(t[1] * t[5] - t[2] * t[4]) && isfinite(t[0]) && isfinite(t[3]);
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
    result_copy(result, context, "geo_system", ARRAY_U8, strlen(georeference->system), 0,
                georeference->system);
}
