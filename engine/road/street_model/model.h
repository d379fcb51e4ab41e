// A window of a city as the textured model for eye level. The city that these functions take is in host
// memory, and `parts` has a bit for each ModelPart.
#pragma once

#include "engine/road/model/parts.h"
#include "engine/road/street_model/materials.h"
#include "engine/road/street_model/world.h"
#include "engine/scene/scene.h"

Scene street_scene(Context *context, const City *city, Extent window, unsigned parts);
// `files` is as in Materials.
Scene street_scene_of_world(Context *context, const StreetWorld *world, unsigned parts,
                            const MaterialFiles *files);

// About how many triangles that scene has, and what making it takes from the arena and from one core.
double street_scene_triangles(const City *city, Extent window, unsigned parts);
size_t street_scene_memory(const City *city, Extent window, unsigned parts);
double street_scene_cpu_ms(const City *city, Extent window, unsigned parts);
