// Meshes the ground, the water and the roads of the street model.
#pragma once

#include "engine/road/model/parts.h"
#include "engine/road/street_model/materials.h"
#include "engine/road/street_model/world.h"

// Adds those of `parts` that are terrain, water, streets, highways or bridges.
void street_add_ground(Context *context, Scene *scene, const StreetWorld *world, unsigned parts,
                       Materials *materials);

// The mean colour of a Sheet, before its vertices tint it.
Color street_sheet_color(int sheet);

// The ground, the roads, the bridges and a prism for each building, with positions alone.
void street_add_collision(Context *context, Scene *scene, const StreetWorld *world);

// About how many triangles either adds, and seldom too few. `city` is in host memory.
double street_ground_triangles(const City *city, Extent window);
