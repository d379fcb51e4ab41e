// Invented names. Each follows from the job's seed and from where the named thing is, so it is the same in
// every format and every view, and a change elsewhere in the world leaves it alone.
#pragma once

#include "kernels/road/city.h"

#define CITY_NAME_SIZE 32

// ASCII letters and spaces only, so no format needs to escape it.
typedef struct {
    char text[CITY_NAME_SIZE];
} Name;

// An existing road keeps its own name, which is any UTF-8, or is NULL if it has none. Any other is given one
// in `invented`. The anchor is as in ways.h.
const char *city_way_name(const City *city, uint32_t anchor, Name *invented);

Name city_place_name(const City *city, size_t place);
