#include "engine/road/model/parts.h"

#include <stddef.h>

const char *const model_part_names[] = {
    [MODEL_TERRAIN] = "terrain",     [MODEL_WATER] = "water",
    [MODEL_STREETS] = "streets",     [MODEL_HIGHWAYS] = "highways",
    [MODEL_BRIDGES] = "bridges",     [MODEL_BUILDINGS] = "buildings",
    [MODEL_TREES] = "trees",         [MODEL_LAMPS] = "lamps",
    [MODEL_COLLISION] = "collision", NULL,
};
