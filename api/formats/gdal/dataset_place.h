// Where a GDAL dataset lies on Earth.
#pragma once

#include "api/formats/gdal/guard.h"
#include "engine/image/georeference.h"

// Returns false if the coordinate system's definition is too long to keep.
bool dataset_read_place(GDALDatasetH dataset, Georeference *place);

void dataset_write_place(GDALDatasetH dataset, const Georeference *place);
