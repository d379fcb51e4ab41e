// The hooks of a city's rasters: png with a channel, raw and tiff. Their options are CityPictureOptions.
#pragma once

#include "api/types/format.h"

extern const Param city_height_options[];

// For png and raw.
Picture city_channel_picture(const WriteCall *call);
// For tiff.
Picture city_channel_metres(const WriteCall *call);

void city_channel_write_raw(const WriteCall *call);
void city_channel_write_tiff(const WriteCall *call);

size_t city_channel_memory(const Result *result, const void *options);
double city_channel_cpu_ms(const Result *result, const void *options);
