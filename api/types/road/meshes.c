#include "api/types/road/meshes.h"

#include "engine/road/model/model.h"
#include "engine/road/model/window.h"
#include "engine/road/street_model/model.h"

static Extent window_of(const City *city, const CityMeshOptions *options) {
    const double *bbox = options->bbox;
    return isnan(bbox[0])
               ? city_extent(city)
               : extent_within((Extent){{bbox[0], bbox[1]}, {bbox[2], bbox[3]}}, city_extent(city));
}

static bool is_whole_and_plain(const CityMeshOptions *options) {
    return options->detail == DETAIL_BLOCKS && isnan(options->bbox[0]) &&
           options->parts == MODEL_VISIBLE_PARTS;
}

static CityBudget budget_of(const CityMeshOptions *options, bool may_paint) {
    return (CityBudget){options->max_triangles == PARAM_UNSET ? 0 : (uint32_t)options->max_triangles,
                        may_paint};
}

// The context keeps only the first failure.
void city_mesh_check(Context *context, const void *fields) {
    const CityMeshOptions *options = fields;
    const int64_t furniture = 1 << MODEL_TREES | 1 << MODEL_LAMPS;
    if (options->max_triangles != PARAM_UNSET && !is_whole_and_plain(options))
        context_fail(context, STATUS_INVALID,
                     "max_triangles cuts down the whole plain model, so it cannot be combined with %s",
                     options->detail == DETAIL_STREETS ? "detail=streets; a smaller bbox has fewer triangles"
                     : isnan(options->bbox[0])         ? "parts"
                                                       : "bbox");
    if (options->parts == 0)
        context_fail(context, STATUS_INVALID, "parts names no part");
    if (options->detail == DETAIL_BLOCKS && (options->parts & ~furniture) == 0)
        context_fail(context, STATUS_INVALID, "trees and lamps need detail=streets, in glb or obj");
}

static bool check_window(Context *context, const City *city, const CityMeshOptions *options) {
    if (!(extent_area(window_of(city, options)) > 0))
        return context_fail(context, STATUS_INVALID,
                            "bbox lies outside the world, which is 0,0,%.10g,%.10g in metres", city->width,
                            city->height);
    return true;
}

Scene city_mesh_scene(const WriteCall *call) {
    const CityMeshOptions *options = call->options;
    City city = city_of(call->result);
    if (!check_window(call->context, &city, options))
        return (Scene){0};
    if (is_whole_and_plain(options))
        return city_scene(call->context, &city,
                          budget_of(options, mesh_writer_stores_textures(call->format->mesh_writer)));
    return (options->detail == DETAIL_STREETS ? street_scene : city_window_scene)(
        call->context, &city, window_of(&city, options), (unsigned)options->parts);
}

typedef struct {
    double triangles, cpu_ms;
    size_t memory;
} MeshCost;

// It serves every mesh format, so it allows for a texture.
static MeshCost cost_of(const Result *result, const CityMeshOptions *options) {
    City city = city_of(result);
    CityBudget budget = budget_of(options, true);
    Extent window = window_of(&city, options);
    unsigned parts = (unsigned)options->parts;
    if (is_whole_and_plain(options))
        return (MeshCost){city_scene_triangles(&city, budget), city_scene_cpu_ms(&city, budget),
                          city_scene_memory(&city, budget)};
    if (options->detail == DETAIL_STREETS)
        return (MeshCost){street_scene_triangles(&city, window, parts),
                          street_scene_cpu_ms(&city, window, parts),
                          street_scene_memory(&city, window, parts)};
    return (MeshCost){city_window_triangles(&city, window, parts), city_window_cpu_ms(&city, window, parts),
                      city_window_memory(&city, window, parts)};
}

size_t city_mesh_memory(const Result *result, const void *options) {
    MeshCost cost = cost_of(result, options);
    return cost.memory + RASTER_WRITE_MEMORY +
           mesh_write_memory(MIN(cost.triangles, SCENE_MAX_TRIANGLES),
                             &((const CityMeshOptions *)options)->file);
}

double city_mesh_cpu_ms(const Result *result, const void *options) {
    return cost_of(result, options).cpu_ms;
}
