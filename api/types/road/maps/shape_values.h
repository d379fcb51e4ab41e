// The values that a map's features have in the property that `field` names, and the tones that they give.
#pragma once

#include "api/formats/vector/shapes.h"
#include "api/io/slice.h"

#define VALUES_MAX_CANDIDATES 8

// A property of numbers, which `field` could name.
typedef struct {
    char name[EXCERPT_SIZE];
    double first;
    bool varies;
} ValueCandidate;

// The caller fills in the first three fields, and zeroes the rest.
typedef struct {
    const char *field; // NULL if every shape is white
    double black, white;

    double greatest;         // 0 if none is more
    size_t valued, unvalued; // features
    ValueCandidate candidates[VALUES_MAX_CANDIDATES];
    size_t candidate_count, sampled;
} ShapeValues;

// Notes a feature. Returns false if it has no number in the field, and otherwise gives its tone.
bool shape_values_take(ShapeValues *values, ShapeProperties properties, uint8_t *tone);

// Returns the name of a property whose numbers differ among the first features and are no ids, or NULL.
const char *shape_values_unread(const ShapeValues *values);

// Writes a sentence that lists the properties that hold numbers.
void shape_values_list(const ShapeValues *values, char *text, size_t room);
