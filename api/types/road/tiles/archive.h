// The hooks of the format `pmtiles`.
#pragma once

#include "api/types/road/tiles/grid.h"

typedef struct {
    int64_t max_zoom;
} ArchiveOptions;

extern const Param city_archive_options[];

void city_write_archive(const WriteCall *call);
size_t city_archive_memory(const Result *result, const void *options);
