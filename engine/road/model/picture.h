// A city in 3D, as a picture. The city that these functions take is in host memory.
#pragma once

#include "engine/render/render.h"
#include "engine/road/city.h"
#include "kernels/city_model/extent.h"

typedef struct {
    // A perspective's points are x east, y north and z above the ground.
    RenderView render;
    // Without a perspective: the part of the world that the picture is fitted to, unless it is the whole.
    bool is_close;
    double low[2], high[2];
} CityView;

Picture city_render(Context *context, const City *city, const CityView *view);

// Draws the land, water and buildings of `seen` that lie outside `window`, which another model fills.
void city_draw_beyond(Renderer *renderer, const City *city, Extent window, Extent seen, Material water);

// What it takes from the arena at most, and roughly from one core.
size_t city_render_memory(const City *city, const CityView *view);
double city_render_cpu_ms(const City *city, const CityView *view);
