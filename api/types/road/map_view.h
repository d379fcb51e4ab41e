// A city's street map, as the hooks of its formats. The options are CityPictureOptions.
#pragma once

#include "api/types/format.h"

Picture map_view_picture(const WriteCall *call);
size_t map_view_picture_memory(const Result *result, const void *options);
double map_view_cpu_ms(const Result *result, const void *options);

void map_view_write_drawing(const WriteCall *call);
size_t map_view_drawing_memory(const Result *result, const void *options);
