#include "api/types/road/steering/edits.h"

#include "api/io/json.h"

#include <stdio.h>

#define LEAST_RADIUS 0.1 // metres
#define PATH_SIZE 48

typedef struct {
    int map;
    double value, radius;
    json_t *points;
} Stroke;

static const char *const map_names[] = {
    [MAP_POPULATION] = "population", [MAP_WATER] = "water", [MAP_BLOCKADES] = "blockades", NULL};

static const Param stroke_keys[] = {
    {"map", PARAM_CHOICE, offsetof(Stroke, map), .choices = map_names, .required = true},
    {"value", PARAM_NUMBER, offsetof(Stroke, value), NULL, 0, 1, .required = true},
    {"points", PARAM_JSON, offsetof(Stroke, points), .required = true},
    {"radius", PARAM_NUMBER, offsetof(Stroke, radius), NULL, LEAST_RADIUS, ROAD_MAX_BRUSH, .required = true},
    {0},
};

// The caller frees it with params_free.
static Stroke read_stroke(const json_t *given, Faults *faults) {
    Stroke stroke;
    params_read(stroke_keys, &stroke, given, "a key of a stroke", faults);
    return stroke;
}

static bool is_near_world(const RoadParams *road, double x, double y) {
    return x >= -ROAD_MAX_BRUSH && x <= road->world_width + ROAD_MAX_BRUSH && y >= -ROAD_MAX_BRUSH &&
           y <= road->world_height + ROAD_MAX_BRUSH;
}

// Only a stroke's first bad point is named.
static void check_points(const RoadParams *road, const json_t *points, Faults *faults) {
    if (json_array_size(points) == 0)
        faults_add(faults, "points", "must be a list of at least one [x, y] in metres");
    size_t earlier = faults->count;
    for (size_t i = 0; i < json_array_size(points) && faults->count == earlier; i++) {
        const json_t *point = json_array_get(points, i);
        double x = json_number_at(point, 0), y = json_number_at(point, 1);
        char name[PATH_SIZE];
        snprintf(name, sizeof name, "points/%zu", i);
        if (json_array_size(point) != 2 || isnan(x) || isnan(y))
            faults_add(faults, name, "must be [x, y] in metres");
        else if (!is_near_world(road, x, y))
            faults_add(faults, name,
                       "lies more than the limit of %g m outside the world, which runs from [0, 0] to "
                       "[%.10g, %.10g]",
                       ROAD_MAX_BRUSH, road->world_width, road->world_height);
    }
}

static void check_stroke(const RoadRequest *request, size_t index, Faults *faults) {
    const json_t *given = json_array_get(request->edits, index);
    const char *parent = faults->parent;
    char path[PATH_SIZE];
    if (!json_is_object(given)) {
        snprintf(path, sizeof path, "edits/%zu", index);
        faults_add(faults, path, "must be a stroke: an object with map, value, points and radius");
        return;
    }
    snprintf(path, sizeof path, "params/edits/%zu", index);
    faults->parent = path;
    Stroke stroke = read_stroke(given, faults);
    if (stroke.points)
        check_points(&request->road, stroke.points, faults);
    params_free(stroke_keys, &stroke);
    faults->parent = parent;
}

static size_t point_count(const json_t *edits, size_t stroke) {
    return json_array_size(json_object_get(json_array_get(edits, stroke), "points"));
}

void road_edits_settle(RoadRequest *request, Faults *faults) {
    size_t strokes = json_array_size(request->edits), points = 0;
    for (size_t i = 0; i < strokes; i++)
        points += point_count(request->edits, i);
    if (request->edits && !json_is_array(request->edits)) {
        faults_add(faults, "edits", "must be a list of strokes, each with map, value, points and radius");
    } else if (strokes > ROAD_MAX_STROKES) {
        faults_add(faults, "edits", "has %zu strokes, and the limit is %d", strokes, ROAD_MAX_STROKES);
    } else if (points > ROAD_MAX_STROKE_POINTS) {
        faults_add(faults, "edits", "has %zu points in all its strokes, and the limit is %d", points,
                   ROAD_MAX_STROKE_POINTS);
    } else if (strokes == 0) {
        json_decref(request->edits);
        request->edits = NULL;
    } else {
        for (size_t i = 0; i < strokes; i++)
            check_stroke(request, i, faults);
    }
}

// A stroke of one point is a dot.
static size_t step_count(size_t points) {
    return MAX(points, 2) - 1;
}

size_t road_edits_dab_count(const RoadRequest *request) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(request->edits); i++)
        count += step_count(point_count(request->edits, i));
    return count;
}

static Spot spot_at(const json_t *points, size_t index) {
    const json_t *point = json_array_get(points, index);
    return spot(math_round(100 * json_number_at(point, 0)), math_round(100 * json_number_at(point, 1)));
}

// Returns the end of those that it has added.
static Dab *add_dabs(Dab *dabs, const Stroke *stroke) {
    size_t points = json_array_size(stroke->points);
    for (size_t i = 0; i < step_count(points); i++)
        *dabs++ = (Dab){spot_at(stroke->points, i),
                        spot_at(stroke->points, MIN(i + 1, points - 1)),
                        (float)stroke->radius,
                        (uint8_t)stroke->map,
                        (uint8_t)math_round(UINT8_MAX * stroke->value),
                        .begins_stroke = i == 0};
    return dabs;
}

void road_edits_load(Context *context, const RoadRequest *request, RoadInputs *inputs) {
    size_t count = road_edits_dab_count(request);
    Dab *dabs = count > 0 ? CONTEXT_NEW_HOST(context, Dab, count) : NULL;
    if (!dabs)
        return;
    inputs->dabs = dabs;
    inputs->dab_count = count;
    for (size_t i = 0; i < json_array_size(request->edits); i++) {
        Faults none = {0}; // since the strokes have been checked
        Stroke stroke = read_stroke(json_array_get(request->edits, i), &none);
        dabs = add_dabs(dabs, &stroke);
        params_free(stroke_keys, &stroke);
    }
}
