// A city as a scene, with the parts terrain, water, streets, highways, bridges and buildings. The city that
// these functions take is in host memory.
#pragma once

#include "engine/road/city.h"
#include "engine/scene/scene.h"

typedef struct {
    uint32_t max_triangles; // 0 for no limit
    bool may_paint;         // whether what does not fit may be shown by a texture on the ground
} CityBudget;

Scene city_scene(Context *context, const City *city, CityBudget budget);

// About how many triangles that scene has, and what making it takes from the arena and from one core.
double city_scene_triangles(const City *city, CityBudget budget);
size_t city_scene_memory(const City *city, CityBudget budget);
double city_scene_cpu_ms(const City *city, CityBudget budget);
