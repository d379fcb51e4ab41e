// What a build with GDAL=0 has in place of the rasters and projections in this folder.
#include "api/formats/gdal/features_write.h"
#include "api/formats/gdal/geokeys.h"
#include "api/formats/gdal/projection.h"
#include "api/formats/gdal/tiff_write.h"
#include "api/formats/gdal/warp.h"
#include "api/formats/image/image_decoder.h"

#define NEEDS_GDAL "this program was built with GDAL=0"

void decode_with_gdal(ImageDecoder *decoder) {
    decoder_fail(decoder, "is %s, which cannot be read: " NEEDS_GDAL, decoder->format->name);
}

void tiff_write_band(Sink *sink, const Array *samples, const Georeference *georeference) {
    context_fail(sink->context, STATUS_INVALID, "a TIFF cannot be written: " NEEDS_GDAL);
}

void geopackage_write(Sink *sink, const FeatureSet *set, const char *system) {
    context_fail(sink->context, STATUS_INVALID, "a GeoPackage cannot be written: " NEEDS_GDAL);
}

void flatgeobuf_write(Sink *sink, const FeatureSet *set, const char *system) {
    context_fail(sink->context, STATUS_INVALID, "FlatGeobuf cannot be written: " NEEDS_GDAL);
}

void warp_resample(Context *context, const Warp *warp) {
    context_fail(context, STATUS_INVALID, "a map cannot be placed on Earth: " NEEDS_GDAL);
}

void geokeys_read(const GeoKeys *stored, char system[GEOREFERENCE_MAX_SYSTEM]) {
    system[0] = '\0';
}

Projection *projection_of_wkt(const char *wkt) {
    return NULL;
}

Projection *projection_named(const char *name) {
    return NULL;
}

bool projection_same_system(const char *wkt, const char *other_wkt) {
    return false;
}

void projection_close(Projection *projection) {
}

bool projection_to_degrees(Projection *projection, double point[2]) {
    return false;
}

bool projection_from_degrees(Projection *projection, double point[2]) {
    return false;
}

double projection_full_turn(const Projection *projection) {
    return 0;
}

double projection_unit(const Projection *projection) {
    return 1;
}

void projection_describe(const Projection *projection, char wkt[GEOREFERENCE_MAX_SYSTEM]) {
    wkt[0] = '\0';
}
