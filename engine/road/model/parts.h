// The parts of a city's model that a request may choose among. A set of them has the bit 1 << part for each.
#pragma once

#include <stdbool.h>

typedef enum {
    MODEL_TERRAIN,
    MODEL_WATER,
    MODEL_STREETS, // this and the next three are in the order of CityPart
    MODEL_HIGHWAYS,
    MODEL_BRIDGES,
    MODEL_BUILDINGS,
    MODEL_TREES,
    MODEL_LAMPS,
    MODEL_COLLISION,
    MODEL_PART_COUNT,
} ModelPart;

#define MODEL_VISIBLE_PARTS ((1U << MODEL_COLLISION) - 1)

#define BUILDING_ID_NAME "_BUILDING" // the glTF attribute that holds a building's index

// Ends with NULL.
extern const char *const model_part_names[];

static inline bool model_has(unsigned parts, ModelPart part) {
    return parts >> part & 1;
}
