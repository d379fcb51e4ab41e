#include "api/formats/gdal/dataset_place.h"

#include <cpl_conv.h>
#include <ogr_srs_api.h>
#include <string.h>

bool dataset_read_place(GDALDatasetH dataset, Georeference *place) {
    *place = (Georeference){0};
    place->has_transform =
        GDALGetGeoTransform(dataset, place->transform) == CE_None && georeference_can_be_undone(place);
    OGRSpatialReferenceH system = place->has_transform ? GDALGetSpatialRef(dataset) : NULL;
    if (!system)
        return true;
    char *wkt = NULL;
    OSRExportToWktEx(system, &wkt, (const char *[]){"FORMAT=WKT2_2019", "MULTILINE=NO", NULL});
    bool fits = !wkt || strlen(wkt) < sizeof place->system;
    if (wkt && fits)
        memcpy(place->system, wkt, strlen(wkt) + 1);
    CPLFree(wkt);
    return fits;
}

void dataset_write_place(GDALDatasetH dataset, const Georeference *place) {
    if (place->has_transform)
        GDALSetGeoTransform(dataset, (double *)place->transform);
    if (georeference_is_on_earth(place))
        GDALSetProjection(dataset, place->system);
}
