#include "kernels/street_model/footprints.h"

KERNEL(street_list_footprints, FootprintArgs) {
    const FootprintIndex *index = &a->index;
    uint32_t count;
    const double *corners = polygon_corners(&index->buildings, i, &count);
    Box squares = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    for (size_t at = 0; at < count; at++) {
        double x = corners[2 * at], y = corners[2 * at + 1];
        squares.west = MIN(squares.west, math_floor((x - FOOTPRINT_REACH) / FOOTPRINT_SQUARE));
        squares.south = MIN(squares.south, math_floor((y - FOOTPRINT_REACH) / FOOTPRINT_SQUARE));
        squares.east = MAX(squares.east, math_floor((x + FOOTPRINT_REACH) / FOOTPRINT_SQUARE));
        squares.north = MAX(squares.north, math_floor((y + FOOTPRINT_REACH) / FOOTPRINT_SQUARE));
    }
    for (int32_t row = squares.south; row <= squares.north; row++) {
        for (int32_t column = squares.west; column <= squares.east; column++) {
            uint32_t bucket = footprints_bucket(index, column, row);
            uint32_t place = atomic_add_u32(&a->counts[bucket], 1);
            if (index->entries)
                index->entries[index->starts[bucket] + place] = i;
        }
    }
}
