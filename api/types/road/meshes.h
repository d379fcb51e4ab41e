// The hooks of a city's mesh formats, and their options.
#pragma once

#include "api/types/format.h"
#include "api/types/road/picture_options.h"
#include "engine/road/model/parts.h"

typedef struct {
    int64_t max_triangles, parts;
    int detail; // a CityDetail; a format without the option has the first
    double bbox[4];
    MeshFileOptions file;
} CityMeshOptions;

// clang-format off
#define CITY_MESH_OPTIONS() \
    {"bbox", PARAM_BOX, offsetof(CityMeshOptions, bbox), \
     .description = "Only this window, as x0,y0,x1,y1 in metres from the west and the south. Windows that share a " \
                    "side join without gap or overlap."}, \
    {"parts", PARAM_SET, offsetof(CityMeshOptions, parts), "\"terrain,water,streets,highways,bridges,buildings,trees,lamps\"", \
     .choices = model_part_names, \
     .description = "Which parts to write. Only detail=streets has trees and lamps, and collision is a plain copy of " \
                    "all that is solid, for physics."}, \
    MAX_TRIANGLES_OPTION(CityMeshOptions, "The most triangles of the whole plain model. The ground gets coarser, and " \
                                          "outlying roads and small buildings go. In glb they are painted on the ground instead."),
#define CITY_DETAILED_MESH_OPTIONS() CITY_DETAIL_OPTION(CityMeshOptions), CITY_MESH_OPTIONS()
// clang-format on

void city_mesh_check(Context *context, const void *fields);
Scene city_mesh_scene(const WriteCall *call);
size_t city_mesh_memory(const Result *result, const void *options);
double city_mesh_cpu_ms(const Result *result, const void *options);
