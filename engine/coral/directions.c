#include "engine/coral/directions.h"

Vec3 direction_at(float tilt, float turn) {
    double out, up, south, east;
    math_sincos(tilt * MATH_DEGREE, &out, &up);
    math_sincos(turn * MATH_DEGREE, &south, &east);
    return vec3((float)(out * east), (float)up, (float)(out * south));
}

Vec3 direction_at_height(float up, float turn) {
    return vec3_step(vec3(0, up, 0), direction_at(90, turn), sqrtf(1 - up * up));
}

Vec3 direction_on_spiral(int index, double up) {
    double ring = sqrt(1 - up * up), sine, cosine;
    math_sincos(index * MATH_GOLDEN_ANGLE, &sine, &cosine);
    return vec3((float)(ring * cosine), (float)up, (float)(ring * sine));
}

Vec3 point_on_sunflower(uint32_t index, uint32_t count) {
    return vec3_scale(direction_at(90, GOLDEN_DEGREES * (float)index),
                      sqrtf(((float)index + 0.5F) / (float)count));
}
