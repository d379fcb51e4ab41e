// A shaded picture of a hull in space that has three vertices or more.
#pragma once

#include "engine/render/view.h"
#include "engine/result.h"

// A perspective is in the hull's own coordinates.
Picture hull_render(Context *context, const Result *result, RenderView view);

// What it takes from the arena at most, and roughly from one core.
size_t hull_render_memory(const Result *result, const RenderView *view);
double hull_render_cpu_ms(const Result *result, const RenderView *view);
