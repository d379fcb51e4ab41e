// A city in three dimensions: the parts terrain, water, streets, highways, bridges and buildings.
#pragma once

#include "engine/mesh_builder.h"
#include "engine/road/city.h"

typedef struct {
    const City *city;
    double low[2], high[2]; // the part of the world to show
    bool has_sides;         // walls down from the edge, as on a model for a table
} CityModel;

// The model must outlive the mesh.
Mesh city_mesh(const CityModel *model);

// The ground is a grid of triangles, and everything else is set on that grid rather than on the
// elevation map, so that nothing sinks into it.
typedef struct {
    const CityModel *model;
    const City *city;
    Context *context;
    MeshBuilder *builder;
    int columns, rows; // of squares
    double step_x, step_y;
    float *heights;         // at their corners, south row first; NULL if the ground is flat
    const uint8_t *in_park; // for the same corners
} Modeller;

// model_ground.c
void model_lay_ground(Modeller *modeller);
double model_ground_height(const Modeller *modeller, double x, double y);
void model_add_ground(const Modeller *modeller);

// model_roads.c
void model_add_roads(const Modeller *modeller);

// The map's x east and y north become the mesh's x and -z.
static inline uint32_t model_vertex(const Modeller *modeller, double x, double y, double height,
                                    Color color) {
    return builder_vertex(modeller->builder, x, height, 0 - y, color);
}

static inline bool model_shows(const Modeller *modeller, const double *point) {
    const CityModel *model = modeller->model;
    return point[0] >= model->low[0] && point[0] <= model->high[0] && point[1] >= model->low[1] &&
           point[1] <= model->high[1];
}
