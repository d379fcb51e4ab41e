// A coral's mesh, read back from STL as a slicer would: by joining corners that coincide. Z is up.
#pragma once

#include "tests/unit/support.h"

#define CORAL(params) "{\"type\": \"coral\", \"params\": {" params "}}"

typedef struct {
    float (*points)[3]; // sorted and distinct
    uint32_t (*triangles)[3];
    size_t point_count, triangle_count;
    float low[3], high[3];
} Solid;

Solid solid_read(TestJob *job, const char *query);

// The same, but the test fails unless it is closed, has so many pieces, and faces outward.
Solid solid_read_printable(TestJob *job, const char *query, size_t pieces);

void solid_free(Solid *solid);

size_t solid_count_pieces(const Solid *solid);
double solid_volume(const Solid *solid);
float solid_longest_side(const Solid *solid);

// The lowest level reaches further than `reach` both west and east of the origin.
void assert_underside_reaches(const Solid *solid, float reach);

// Each edge is run along once in each direction.
void assert_closed_manifold(const uint32_t *corners, size_t triangle_count);
