// A picture of the city from above, which the ground of a light model wears. It shows what the model has no
// triangles for: the true shore, the land's uses, and every road and building.
#pragma once

#include "engine/draw/drawing.h"
#include "engine/scene/scene.h"
#include "kernels/city_model/texture.h"

typedef struct {
    Viewport viewport;
    Texture texture;
} GroundTexture;

// The city is in host memory, and `imported` is the same from city_import. The texture's size suits a model
// of `max_triangles`.
GroundTexture texture_paint(Context *context, const City *city, const City *imported, uint32_t max_triangles);

// Adds the roofs of a city in host memory, darkened by `shade`.
void texture_draw_roofs(Context *context, Drawing *drawing, const City *city, double shade);

void texture_put_on(Context *context, const GroundTexture *texture, const Terrain *terrain, ScenePart *part);

// What texture_paint takes from the arena at most, and roughly from one core.
size_t texture_memory(const City *city, uint32_t max_triangles);
double texture_cpu_ms(const City *city, uint32_t max_triangles);
