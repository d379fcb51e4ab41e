// Groups of points as a drawing, each in a colour and with its outline.
#pragma once

#include "engine/points/plot.h"
#include "kernels/points/groups.h"

#define GROUP_MAX_LABELS 30 // with more groups, none is labelled

// All is in host memory.
typedef struct {
    const PointGroups *groups; // of the plot's points
    Points corners;            // of all outlines; in order round each, unless they are in space
    const uint32_t *starts;    // for each group and one more; NULL if each has two corners
    const char *const *names;  // NULL for no labels
} GroupOutlines;

// Outlines in space are drawn as they are seen, so none hides another.
Drawing groups_draw(Context *context, const Plot *plot, const GroupOutlines *given);

// What that takes from the arena, beside what the plot does.
size_t groups_draw_memory(size_t corners);
