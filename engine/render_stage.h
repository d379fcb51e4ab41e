// What the steps of the 3D rasteriser share: render.c aims the cameras, render_raster.c draws what
// they see, and render_light.c shades it.
#pragma once

#include "engine/render.h"

// Looks at scene space, in which the framed points fill the cube from -1 to 1.
typedef struct {
    double axes[3][3]; // right, down and away from the camera
    double centre[2];  // the point along right and down that is in the middle of the view
    double scale;      // samples to a unit of scene space
    int width, height; // in samples
} Camera;

// A sample is depth, normal and colour in one word, so that an atomic minimum keeps the nearest
// surface, whichever thread draws first.
#define SAMPLE_EMPTY UINT64_MAX
#define SAMPLE_DEPTH_SHIFT 40
#define SAMPLE_NORMAL_SHIFT 24

// Depths from -DEPTH_REACH to DEPTH_REACH in scene space are stored in 24 bits.
#define DEPTH_REACH 2.0
#define DEPTH_STEPS 16777214.0
#define SHADOW_EMPTY UINT32_MAX

typedef struct {
    Context *context;
    const RenderView *view;
    double halving, middle[3], radius; // scene = (world * halving - middle) / radius
    double ground;                     // the lowest framed point's y in scene space
    int oversampling;                  // samples along each side of a pixel
    Camera eye, sun;
    uint64_t *samples; // what the eye sees
    uint32_t *shadows; // the depths that the sun sees
} Stage3d;

static inline void stage_place(const Stage3d *stage, const double *world, double scene[3]) {
    for (int axis = 0; axis < 3; axis++)
        scene[axis] = (world[axis] * stage->halving - stage->middle[axis]) / stage->radius;
}

static inline double stage_dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// The column and row in samples, and the depth in scene units.
static inline void camera_project(const Camera *camera, const double scene[3], double seen[3]) {
    seen[0] = (stage_dot(scene, camera->axes[0]) - camera->centre[0]) * camera->scale + camera->width * 0.5;
    seen[1] = (stage_dot(scene, camera->axes[1]) - camera->centre[1]) * camera->scale + camera->height * 0.5;
    seen[2] = stage_dot(scene, camera->axes[2]);
}

size_t render_raster_memory(size_t chunk_vertices);
void render_raster_chunk(void *stage, const MeshChunk *chunk);

size_t render_light_memory(size_t pixel_count);
void render_light(const Stage3d *stage, Picture *picture);
