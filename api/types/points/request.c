#include "api/types/points/request.h"

#include "api/formats/vector/shapes.h"
#include "api/io/json.h"
#include "api/request/faults.h"
#include "api/types/input_fault.h"
#include "kernels/closest_pair/tree.h"

#define PREVIEW_POINTS 1000
#define MAX_COLUMN_NUMBER 999999999
#define BYTES_FOR_GROUPING 8 // of a point: its group, and its share of the keys unless the groups are tiny
#define DAMAGED "names a job whose stored result is damaged: "
#define DEFAULT_POINTS "{\"distribution\": \"normal\", \"count\": 1000}"

// clang-format off
#define POINT_PARAMS \
    {"points", PARAM_INPUT, offsetof(PointParams, points), DEFAULT_POINTS, \
     .description = "The points: a list of [x, y] or [x, y, z]; a file (CSV or other delimited text, JSON, " \
                    "NPY, LAS, PTS, GLB, OBJ, PLY, STL, Qhull's text, GeoJSON or another file of shapes); a " \
                    "coral or road job; or a distribution.", \
     .schema = "{\"anyOf\": [" POINT_SCHEMAS ", {\"type\": \"array\", \"minItems\": 1, \"items\": {\"anyOf\":" \
               " [{\"type\": \"array\", \"minItems\": 2}, {\"type\": \"object\"}]}}]}", \
     .beside = "{\"layer\": {\"type\": \"string\", \"description\": \"The layer to read from a file of " \
               "shapes.\"}}"}, \
    {"columns", PARAM_JSON, offsetof(PointParams, columns), \
     .description = "Which two or three columns are the coordinates, by name or by number from 0. By default " \
                    "those named x, y and z or lon and lat, or else the only ones with numbers.", \
     .schema = "{\"type\": \"array\", \"minItems\": 2, \"maxItems\": 3, \"uniqueItems\": true," \
               " \"items\": {\"anyOf\": [{\"type\": \"string\"}, {\"type\": \"integer\", \"minimum\": 0}]}}"}, \
    {"group_by", PARAM_JSON, offsetof(PointParams, group_by), \
     .description = "A column or a property, by name or by number from 0. The points that share a value of it " \
                    "get a result of their own.", \
     .schema = "{\"anyOf\": [{\"type\": \"string\"}, {\"type\": \"integer\", \"minimum\": 0}]}"}, \
    {"geodesic", PARAM_BOOLEAN, offsetof(PointParams, geodesic), "false", \
     .description = "Takes the points for longitudes and latitudes on WGS 84, and measures in metres."}
// clang-format on

const Param hull_params[] = {POINT_PARAMS, {0}};

const Param closest_pair_params[] = {
    POINT_PARAMS,
    {"neighbors", PARAM_INTEGER, offsetof(PointParams, neighbors), NULL, 1, NEIGHBORS_MAX,
     .description = "Also finds so many nearest neighbours of every point."},
    {0},
};

static const char *name_of(const PointParams *params) {
    return params->is_mesh ? "mesh" : "points";
}

typedef struct {
    int distribution;
    int64_t count, dimensions, seed;
} Draw;

static const char *const distribution_names[] = {
    [DISTRIBUTION_UNIFORM] = "uniform", [DISTRIBUTION_NORMAL] = "normal", [DISTRIBUTION_BALL] = "ball",
    [DISTRIBUTION_SPHERE] = "sphere",   [DISTRIBUTION_LINE] = "line",     NULL};

static const Param draw_keys[] = {
    {"distribution", PARAM_CHOICE, offsetof(Draw, distribution), .choices = distribution_names,
     .required = true},
    {"count", PARAM_INTEGER, offsetof(Draw, count), "1000", .minimum = 1, .maximum = POINTS_MAX},
    {"dimensions", PARAM_INTEGER, offsetof(Draw, dimensions), "2", .minimum = 2, .maximum = 3},
    {"seed", PARAM_INTEGER, offsetof(Draw, seed), "0", .minimum = 0, .maximum = PARAM_MAX_SEED},
    {0},
};

static bool is_drawn(const Input *input) {
    return input->kind == INPUT_INLINE &&
           (json_object_get(input->value, "distribution") || json_object_get(input->value, "count"));
}

// `faults` may be NULL once the parameters are settled.
static Draw read_draw(const PointParams *params, Faults *faults) {
    Faults found = {.parent = name_of(params)};
    Draw draw;
    params_read(draw_keys, &draw, params->points.value, "a key of a distribution", &found);
    for (size_t i = 0; faults && i < json_array_size(found.errors); i++) {
        const json_t *error = json_array_get(found.errors, i);
        const char *path = json_string_value(json_object_get(error, "pointer")) + 1;
        const char *predicate = strchr(json_string_value(json_object_get(error, "detail")), ' ') + 1;
        faults_add(faults, path, "%s", predicate);
    }
    json_decref(found.errors);
    return draw;
}

// Returns whether the value is a column's name or number.
static bool read_column(const json_t *column, const char **name, int64_t *number) {
    bool is_number = json_is_whole(column, 0, MAX_COLUMN_NUMBER);
    *name = json_string_value(column);
    *number = is_number ? (int64_t)json_number_value(column) : 0;
    return *name || is_number;
}

// Returns whether `columns` is sound.
static bool read_choice(const PointParams *params, ColumnChoice *choice) {
    const json_t *columns = params->columns;
    *choice = (ColumnChoice){.count = (int)MIN(json_array_size(columns), 3),
                             .layer = json_string_value(json_object_get(params->points.value, "layer")),
                             .wants_faces = params->is_mesh};
    choice->is_grouped = read_column(params->group_by, &choice->key_name, &choice->key_number);
    for (size_t i = 0; i < (size_t)choice->count; i++) {
        const json_t *column = json_array_get(columns, i);
        if (!read_column(column, &choice->names[i], &choice->numbers[i]))
            return false;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (json_equal(column, json_array_get(columns, earlier)))
                return false;
    }
    return !columns || json_array_size(columns) == 2 || json_array_size(columns) == 3;
}

// The array that holds a job's points; NULL for a type that has none.
static const char *points_array_name(const Input *input) {
    if (strcmp(input->job_type, "hull") == 0)
        return "vertices";
    return strcmp(input->job_type, "coral") == 0 || strcmp(input->job_type, "road") == 0 ? "positions" : NULL;
}

// For a job that check_job has passed.
static const Array *job_positions(const Input *input) {
    return result_find(input->result, points_array_name(input));
}

static bool is_list_of_points(const Array *array) {
    return array && (array->columns == 2 || array->columns == 3) &&
           (array->type == ARRAY_F64 || array->type == ARRAY_I32);
}

// A road job's origin in degrees, and then its degrees to a metre.
static bool is_place_on_earth(const Array *array) {
    const double full_turn = 360;
    bool is_sound = array->type == ARRAY_F64 && array->rows == 2 && array->columns == 2;
    for (size_t i = 0; is_sound && i < array->rows * array->columns; i++)
        is_sound = fabs(((const double *)array->data)[i]) <= full_turn;
    return is_sound;
}

// `sprawl run` takes a job from any file, so nothing in its arrays can be trusted. This checks what they
// are, and the reader checks each coordinate.
static void check_job(const PointParams *params, Faults *faults) {
    const Input *input = &params->points;
    const char *name = points_array_name(input);
    const Array *place = result_find(input->result, "place_on_earth");
    if (!name)
        faults_add(faults, name_of(params), "names a %s job; only a coral, road or hull job has points",
                   input->job_type);
    else if (!is_list_of_points(job_positions(input)))
        faults_add(faults, name_of(params), DAMAGED "its %s are not rows of two or three F64 or I32", name);
    else if (place && !is_place_on_earth(place))
        faults_add(faults, name_of(params), DAMAGED "its place_on_earth is not 2 x 2 degrees in F64");
}

// A road network is a map, so its heights are left out unless they are asked for.
static PointFile read_job(Context *context, const Input *input, ColumnChoice choice) {
    const Array *positions = job_positions(input);
    if (choice.count == 0 && strcmp(input->job_type, "road") == 0)
        choice = (ColumnChoice){2, .numbers = {0, 1}};
    size_t values = positions->rows * positions->columns;
    double *converted = positions->type == ARRAY_I32 ? CONTEXT_NEW_HOST(context, double, values) : NULL;
    for (size_t i = 0; converted && i < values; i++)
        converted[i] = ((const int32_t *)positions->data)[i];
    if (!context_ok(context))
        return (PointFile){0};
    PointFile file = points_of_rows(context, converted ? converted : positions->data, positions->rows,
                                    (int)positions->columns, &choice);
    context_free(context, converted);
    return file;
}

// Longitudes may go on to 360, as in climate data.
static void check_degrees(Context *context, const Points *points) {
    if (points->dimensions == 3)
        context_fail(context, STATUS_INVALID,
                     "has three coordinates, and \"geodesic\" takes two; pick the longitude and latitude "
                     "with \"columns\"");
    for (uint32_t i = 0; i < points->count && context->status == STATUS_OK; i++) {
        Point3 point = point_at(points, i);
        if (fabs(point.x) > 360 || fabs(point.y) > 90)
            context_fail(context, STATUS_INVALID,
                         "has (%.9g, %.9g) at point %u, but \"geodesic\" takes a longitude and then a "
                         "latitude, in degrees",
                         point.x, point.y, i);
    }
}

// Inline points go through the same reader as the file that bulky ones are kept as.
static PointFile read_input(Context *context, const PointParams *params, size_t least, bool are_finite) {
    const Input *input = &params->points;
    ColumnChoice choice;
    read_choice(params, &choice);
    choice.are_finite = are_finite;
    char *text = input->kind == INPUT_INLINE ? json_text(input->value) : NULL;
    PointFile file = input->kind == INPUT_JOB ? read_job(context, input, choice)
                     : text                   ? points_read(context, (uint8_t *)text, strlen(text), &choice)
                                              : points_read(context, input->bytes, input->size, &choice);
    free(text);
    if (file.points.count < least)
        context_fail(context, STATUS_INVALID, "holds %s, and the job needs at least %zu",
                     file.points.count ? "one point" : "no points", least);
    if (params->geodesic)
        check_degrees(context, &file.points);
    return file;
}

// Reads what is quick to read: all that is inline, and the start of a file.
static void check_input(const PointParams *params, const ColumnChoice *choice, size_t least, Faults *faults) {
    const Input *input = &params->points;
    Context context;
    context_open(&context, backend_cpu(), 1);
    if (input->kind == INPUT_BYTES)
        points_preview(&context, input->bytes, input->size, choice, PREVIEW_POINTS);
    else
        read_input(&context, params, least, false);
    if (context.status != STATUS_OK)
        faults_add(faults, name_of(params), "%s", context.message);
    context_close(&context);
}

static void settle_draw(PointParams *params, size_t least, Faults *faults) {
    size_t earlier = faults->count;
    Draw draw = read_draw(params, faults);
    if ((size_t)draw.count < least)
        faults_add(faults, "points/count", "must be at least %zu", least);
    if (params->columns)
        faults_add(faults, "columns", "does not apply to a distribution");
    if (params->geodesic && draw.dimensions == 3)
        faults_add(faults, "geodesic", "takes points with two coordinates");
    if (faults->count == earlier) {
        json_decref((json_t *)params->points.value);
        params->points.value = params_to_json(draw_keys, &draw);
    }
}

// In JSON, "layer" may be a member of the data's own, so there it may be anything.
static void check_layer(const Input *input, Faults *faults) {
    const json_t *layer = json_object_get(input->value, "layer");
    if (!layer || json_is_null(layer))
        return;
    if (input->kind == INPUT_JOB)
        faults_add(faults, "points/layer", "does not apply to a job");
    else if (input->kind == INPUT_BYTES && !json_is_string(layer) &&
             shape_format_of(input->bytes, input->size) != SHAPES_NONE)
        faults_add(faults, "points/layer", "must be a string");
}

void points_settle(PointParams *params, size_t least, Faults *faults) {
    ColumnChoice choice;
    bool has_columns = read_choice(params, &choice);
    if (!params->is_mesh)
        check_layer(&params->points, faults);
    if (params->group_by && !choice.is_grouped)
        faults_add(faults, "group_by", "must be a column's name, or its number from 0");
    else if (params->group_by && (is_drawn(&params->points) || params->points.kind == INPUT_JOB))
        faults_add(faults, "group_by", "does not apply to a %s, whose points have only coordinates",
                   params->points.kind == INPUT_JOB ? "job" : "distribution");
    else if (!has_columns)
        faults_add(faults, "columns",
                   "must be two or three different columns, each a name or a number from 0");
    else if (is_drawn(&params->points))
        settle_draw(params, least, faults);
    else if (params->points.kind == INPUT_JOB)
        check_job(params, faults);
    else if (params->points.kind != INPUT_NONE)
        check_input(params, &choice, least, faults);
}

static PointSurvey survey_input(const Input *input) {
    if (input->kind == INPUT_BYTES)
        return points_survey(input->bytes, input->size);
    if (input->kind == INPUT_JOB)
        return (PointSurvey){job_positions(input)->rows, job_positions(input)->rows * 2 * sizeof(Point3)};
    char *text = json_text(input->value);
    PointSurvey survey = points_survey((uint8_t *)text, strlen(text));
    survey.memory += strlen(text);
    free(text);
    return survey;
}

// The start of a file shows how many dimensions it has.
static int input_dimensions(const PointParams *params) {
    const Input *input = &params->points;
    ColumnChoice choice;
    read_choice(params, &choice);
    if (choice.count > 0)
        return choice.count;
    if (input->kind == INPUT_JOB)
        return strcmp(input->job_type, "road") == 0 ? 2 : (int)job_positions(input)->columns;
    if (input->kind == INPUT_INLINE)
        return params->geodesic || json_array_size(json_array_get(input->value, 0)) == 2U + choice.is_grouped
                   ? 2
                   : 3;
    Context context;
    context_open(&context, backend_cpu(), 1);
    int dimensions = points_preview(&context, input->bytes, input->size, &choice, 1);
    context_close(&context);
    return dimensions ? dimensions : 3;
}

PointsSize points_size(const PointParams *params) {
    if (is_drawn(&params->points)) {
        Draw draw = read_draw(params, NULL);
        return (PointsSize){(size_t)draw.count, (int)draw.dimensions, 0, true,
                            (Distribution)draw.distribution};
    }
    PointSurvey survey = survey_input(&params->points);
    if (params->group_by)
        survey.memory += survey.most_points * BYTES_FOR_GROUPING;
    return (PointsSize){survey.most_points, input_dimensions(params), .memory = survey.memory};
}

static const LoadedPoints *load_points(Context *context, const PointParams *params, size_t least,
                                       bool are_finite) {
    LoadedPoints *loaded = CONTEXT_NEW_HOST(context, LoadedPoints, 1);
    if (!loaded)
        return NULL;
    if (is_drawn(&params->points)) {
        Draw draw = read_draw(params, NULL);
        Points points = {NULL, (uint32_t)draw.count, (int)draw.dimensions};
        *loaded = (LoadedPoints){.source = {points, (Distribution)draw.distribution, (uint64_t)draw.seed},
                                 .groups = groups_count(context, NULL, points.count, 1)};
        return context_ok(context) ? loaded : NULL;
    }
    PointFile file = read_input(context, params, least, are_finite);
    input_name_fault(context, name_of(params));
    *loaded = (LoadedPoints){
        .source.points = file.points,
        .in_degrees = file.in_degrees,
        .system = file.system,
        .groups = groups_count(context, file.groups, file.points.count, MAX(file.keys.count, 1)),
        .keys = file.keys,
        .faces = file.faces};
    memcpy(loaded->crs, file.crs, sizeof loaded->crs);
    return context_ok(context) ? loaded : NULL;
}

// GeoJSON without a "crs" is often in metres all the same, which shows in its first points.
static bool could_be_degrees(const Points *points) {
    const double full_turn = 360;
    for (uint32_t i = 0; i < MIN(points->count, PREVIEW_POINTS); i++) {
        Point3 point = point_at(points, i);
        if (fabs(point.x) > full_turn || fabs(point.y) > full_turn)
            return false;
    }
    return true;
}

Projection *points_projection(const LoadedPoints *loaded) {
    if (loaded->system)
        return projection_of_wkt(loaded->system);
    return loaded->crs[0] ? projection_named(loaded->crs) : NULL;
}

static bool are_degrees(const LoadedPoints *loaded) {
    if ((!loaded->in_degrees && !loaded->crs[0]) || !could_be_degrees(&loaded->source.points))
        return false;
    Projection *projection = loaded->in_degrees ? NULL : points_projection(loaded);
    bool are_angles = loaded->in_degrees || (projection && projection_full_turn(projection) > 0);
    projection_close(projection);
    return are_angles;
}

const LoadedPoints *points_load(Context *context, const PointParams *params, size_t least) {
    const LoadedPoints *loaded = load_points(context, params, least, false);
    if (loaded && !params->geodesic && !params->is_mesh && are_degrees(loaded))
        context_warn(
            context, "planar_degrees",
            "longitude and latitude are taken as a plane, so measures are in degrees, nothing wraps "
            "at 180, and the result may differ on the ground; \"geodesic\": true gives metres on the Earth");
    return loaded;
}

const LoadedPoints *points_reload(Context *context, const PointParams *params) {
    return load_points(context, params, 1, true);
}

void points_store_keys(Context *context, const LoadedPoints *loaded, Result *result) {
    const PointKeys *keys = &loaded->keys;
    if (keys->count == 0)
        return;
    result_copy(result, context, "keys", ARRAY_U8, keys->starts[keys->count], 0, keys->text);
    result_copy(result, context, "key_starts", ARRAY_I32, (size_t)keys->count + 1, 0, keys->starts);
}

// A reader reserves room by the number of lines or commas in the file, which the result does not record. It
// also converts a UTF-16 file first. The last term allows for both.
size_t points_reload_memory(const Result *result) {
    size_t count = (size_t) * (const int64_t *)result_data(result, "counts");
    size_t groups = result_rows(result, "key_starts");
    size_t grouping =
        groups ? 3 * count * sizeof(uint32_t) + 64 * groups + 4 * result_rows(result, "keys") : 0;
    return grouping + ((size_t)64 << 20) + 3 * count * sizeof(Point3) + MIN(count * 512, (size_t)512 << 20);
}
