#include "kernels/blocks/setting.h"

#define REMOTENESS_STEPS 1024 // to a radius, in a cell's key

// A cell keeps the least of the keys and the greatest of the statures, so their order cannot matter.
KERNEL_HEAVY(setting_mark_places, SettingGrid) {
    uint32_t index = i / SETTING_LANES;
    Place place = a->places[index];
    float radius = place_radius(place), half_cell = (float)a->side / 200;
    Box box = box_around(place.at, place.at, PLACE_REACH * radius);
    int32_t first_row = MAX(box.south, 0) / a->side + (int32_t)(i % SETTING_LANES);
    for (int32_t row = first_row; row <= MIN(box.north / a->side, a->rows - 1); row += SETTING_LANES) {
        int32_t last = MIN(box.east / a->side, a->columns - 1);
        for (int32_t column = MAX(box.west, 0) / a->side; column <= last; column++) {
            Spot middle = spot(column * a->side + a->side / 2, row * a->side + a->side / 2);
            float remoteness = MAX(vec_length(spot_to(place.at, middle)) - half_cell, 0.0F) / radius;
            double share = 1 - math_smoothstep(1, PLACE_REACH, remoteness);
            int32_t cell = row * a->columns + column;
            atomic_min_u64(&a->nearest[cell], (uint64_t)(remoteness * REMOTENESS_STEPS) << 32 | index);
            atomic_max_u32(&a->statures[cell], (uint32_t)(share * share * place.population));
        }
    }
}
