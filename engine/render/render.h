// The 3D renderer: a shaded, anti-aliased picture of a scene, with shadows and ambient occlusion. It runs on
// either back end, and takes its meshes and leaves its pixels in that back end's memory.
#pragma once

#include "engine/render/aim.h"
#include "engine/scene/scene.h"
#include "kernels/render/raster.h"

// A picture of a whole scene, fitted to it.
Picture render_scene(Context *context, const Scene *scene, const RenderView *view);

// A scene that is too large to hold at once is drawn in pieces, each of which may be freed once it is drawn.
// Neither their order nor their sizes can change the picture.
typedef struct {
    Context *context;
    LightArgs light;
    RasterArgs raster;
    bool has_ground_shadow;
    uint64_t mark;
} Renderer;

Renderer render_open(Context *context, const RenderView *view, const RenderAim *aim);
void render_draw(Renderer *renderer, const ScenePart *part);
// Frees all that has been allocated since render_open, but for the pixels.
Picture render_finish(Renderer *renderer);

// What the renderer takes from the arena at most. render_scene also takes a copy of the scene's positions.
size_t render_memory(const RenderView *view);

// Roughly the time that one core takes.
double render_cpu_ms(const RenderView *view, double triangle_count);
