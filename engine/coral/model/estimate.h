// What a coral's scenes and pictures will cost. Of a shape these read only `result`, `style`, `count`,
// `base`, `min_thickness`, `max_triangles` and `has_polyps`.
#pragma once

#include "engine/coral/model/shape.h"
#include "engine/render/view.h"

// About the most triangles that coral_scene can give.
double coral_scene_triangles(const CoralShape *shape);

// About the most bytes that each takes from the arena.
size_t coral_scene_memory(const CoralShape *shape);
size_t coral_picture_memory(const CoralShape *shape, const RenderView *view);

// Roughly the time that one core takes.
double coral_scene_cpu_ms(const CoralShape *shape);
double coral_picture_cpu_ms(const CoralShape *shape, const RenderView *view);
