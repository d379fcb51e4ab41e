#include "api/types/road/request.h"

#include "api/io/json.h"

void road_degree_lengths(double latitude, double metres[2]) {
    const double radius = 6378137, eccentricity_squared = 0.00669437999014;
    double sine, cosine;
    math_sincos(latitude * MATH_DEGREE, &sine, &cosine);
    double flattening = 1 - eccentricity_squared * sine * sine, across = radius / sqrt(flattening);
    metres[0] = across * cosine * MATH_DEGREE;
    metres[1] = across * (1 - eccentricity_squared) / flattening * MATH_DEGREE;
}

bool road_bounds(const RoadRequest *request, Bounds *bounds) {
    const json_t *given = request->bounds;
    if (given) {
        *bounds = (Bounds){json_number_at(given, 0), json_number_at(given, 1), json_number_at(given, 2),
                           json_number_at(given, 3)};
        return true;
    }
    double metres[2];
    road_degree_lengths(0, metres);
    *bounds = (Bounds){0, 0, request->road.world_width / metres[0], request->road.world_height / metres[1]};
    return false;
}

const json_t *road_key_beside(const Input *input, const char *key) {
    const json_t *value = json_object_get(input->value, key);
    return json_is_null(value) ? NULL : value;
}
