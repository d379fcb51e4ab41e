// Aims the eye and the sun at a scene.
#pragma once

#include "engine/render/view.h"
#include "kernels/render/light.h"

typedef struct {
    Camera eye;
    Camera suns[MAX_SHADOW_MAPS]; // the finest first
    int sun_count;
    Box3 seen; // holds all that is in view; empty if nothing is
} RenderAim;

// Shows a whole scene. `outline` is in the back end's memory: points that reach as far as the scene does, or
// nearly, in every direction. The same outline keeps the camera still from one picture to the next.
RenderAim aim_at_outline(Context *context, const RenderView *view, const Vec3 *outline, size_t count);

// Shows a part of a scene that lies within `world`. An orthographic view is fitted to `focus`. A perspective
// view has its sharpest shadows up to about `sharp_reach` from the eye.
RenderAim aim_within(Context *context, const RenderView *view, Box3 world, Box3 focus, float sharp_reach);

// The samples along each side of a pixel, and of a shadow map.
int aim_oversampling(const RenderView *view);
int aim_shadow_side(const RenderView *view);
