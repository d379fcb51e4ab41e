// A spot's setting: how large a place it lies in, and how far from the centre.
//
// Each place marks the cells of a coarse grid that it reaches, so a spot finds its own in one look.
#pragma once

#include "kernels/road/place.h"

#define TOWN_CROWDING 0.008F // people to a square metre over the whole of a usual town
#define PLACE_REACH 2.0F     // radii; real towns are not round, so they reach beyond their radius

typedef struct {
    const Place *places;
    int32_t columns, rows;
    int32_t side; // of a cell, in centimetres
    // The place that the cell is most central to: its remoteness in the high 32 bits, and its index in the
    // low. All bits are set where no place reaches.
    uint64_t *nearest;
    uint32_t *statures;
} SettingGrid;

typedef struct {
    float remoteness; // from the centre, in radii of the place, up to PLACE_REACH
    float people;     // of that place
    float stature;    // the people of the largest place here: in a suburb it is the city's
} Setting;

KERNEL_FN float place_radius(Place place) {
    return sqrtf((float)MAX(place.population, 1U) / ((float)MATH_PI * TOWN_CROWDING));
}

KERNEL_FN int32_t setting_cell(const SettingGrid *grid, Spot at) {
    return CLAMP(at.y / grid->side, 0, grid->rows - 1) * grid->columns +
           CLAMP(at.x / grid->side, 0, grid->columns - 1);
}

// ROAD_NONE where no place reaches.
KERNEL_FN uint32_t setting_place(const SettingGrid *grid, Spot at) {
    return (uint32_t)grid->nearest[setting_cell(grid, at)];
}

KERNEL_FN Setting setting_at(const SettingGrid *grid, Spot at) {
    int32_t cell = setting_cell(grid, at);
    Setting setting = {PLACE_REACH, 0, (float)grid->statures[cell]};
    if (grid->nearest[cell] == UINT64_MAX)
        return setting;
    Place place = grid->places[(uint32_t)grid->nearest[cell]];
    setting.remoteness = MIN(vec_length(spot_to(place.at, at)) / place_radius(place), PLACE_REACH);
    setting.people = (float)place.population;
    return setting;
}

#define SETTING_LANES 64 // share the rows of a place, since a city covers thousands of cells

KERNEL_DECLARE(setting_mark_places, SettingGrid); // for each place, once for each lane
