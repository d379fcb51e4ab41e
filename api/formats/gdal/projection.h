// Converts between a file's coordinate system and longitude and latitude (WGS 84, in degrees). In both, x is
// east and y is north, whatever order the system's authority prefers. Only one thread may use a projection.
#pragma once

#include "engine/image/georeference.h"

typedef struct Projection Projection;

// Each returns NULL if the coordinate system cannot be placed on Earth.
Projection *projection_of_wkt(const char *wkt);
Projection *projection_named(const char *name); // "EPSG:3857", or the URN of a GeoJSON file's "crs"

static inline Projection *projection_of_image(const Georeference *georeference) {
    return georeference_is_on_earth(georeference) ? projection_of_wkt(georeference->system) : NULL;
}

void projection_close(Projection *projection);

// These convert a point in place. They return false if it has no counterpart in the other system.
bool projection_to_degrees(Projection *projection, double point[2]);
bool projection_from_degrees(Projection *projection, double point[2]);

// The projection of an image of that size, or NULL if not even its middle lies on Earth.
static inline Projection *projection_of_middle(const Georeference *georeference, size_t width,
                                               size_t height) {
    Projection *projection = projection_of_image(georeference);
    double middle[] = {(double)width / 2, (double)height / 2};
    georeference_from_pixel(georeference, middle);
    if (!projection || projection_to_degrees(projection, middle))
        return projection;
    projection_close(projection);
    return NULL;
}

// Whether two definitions mean the same coordinate system, whatever names they use.
bool projection_same_system(const char *wkt, const char *other_wkt);

// How much x grows once round the Earth, which is 360 in degrees; 0 unless x is a longitude.
double projection_full_turn(const Projection *projection);

// The metres in a unit of x and y; 1 if they are angles.
double projection_unit(const Projection *projection);

// Its system as WKT. That is empty for WGS 84's degrees, and for a system whose text does not fit.
void projection_describe(const Projection *projection, char wkt[GEOREFERENCE_MAX_SYSTEM]);
