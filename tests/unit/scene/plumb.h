// A plumb line through a scene: which surfaces lie over a point of the map, found from the triangles alone.
#pragma once

#include "engine/scene/scene.h"

typedef struct {
    const Vec3 *corners[3];
} PlumbTriangle;

typedef struct {
    double side; // of a cell
    int columns, rows;
    uint32_t *starts; // for each cell, and one more
    PlumbTriangle *triangles;
} Plumb;

typedef struct {
    double height;
    Vec3 normal;
} PlumbHit;

// Takes the triangles that face up, of the parts without instances whose name is among the words of `names`.
// `material` is the name that theirs must have, or NULL. The scene is in a world of that size.
Plumb plumb_open(Context *context, const Scene *scene, const char *names, const char *material, double width,
                 double height);

// The hit that is nearest to a height; INFINITY asks for the highest. Its height is NAN if there is none.
PlumbHit plumb_nearest(const Plumb *plumb, double x, double y, double height);

// The area from above of the parts of that name, in which faces that look down count against it.
double scene_area_from_above(const Scene *scene, const char *name);
