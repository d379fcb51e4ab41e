// Some parts of the plain model, within a window. The city that these functions take is in host memory, and
// `parts` has a bit for each ModelPart.
#pragma once

#include "engine/road/excerpt.h"
#include "engine/road/model/parts.h"
#include "engine/scene/scene.h"

Scene city_window_scene(Context *context, const City *city, Extent window, unsigned parts);

// About how many triangles that scene has, and what making it takes from the arena and from one core.
double city_window_triangles(const City *city, Extent window, unsigned parts);
size_t city_window_memory(const City *city, Extent window, unsigned parts);
double city_window_cpu_ms(const City *city, Extent window, unsigned parts);
