// Reads every position in a file of shapes, in the file's own coordinate system.
#include "api/formats/gdal/shapes_read.h"
#include "api/formats/points/columns.h"

#define LEAST_ROOM 1024 // points

typedef struct {
    PointReader *reader;
    ShapeProperty key; // of the present feature
    bool has_new_key;
} Positions;

static bool begin_feature(void *state, ShapeProperties properties) {
    Positions *positions = state;
    const ShapeProperty *property = shape_property(properties, positions->reader->choice->key_name);
    positions->key = property ? *property : (ShapeProperty){.number = NAN};
    positions->has_new_key = true;
    return true;
}

// A feature without positions has no group, so its key is taken only at the first.
static bool take_key(Positions *positions) {
    PointReader *reader = positions->reader;
    positions->has_new_key = false;
    if (positions->key.text)
        return keys_take_text(reader->context, &reader->file.keys, slice_of(positions->key.text), false);
    return keys_take_number(reader->context, &reader->file.keys, positions->key.number);
}

static bool begin_shape(void *state, GeometryKind kind) {
    return true;
}

// The room doubles as it fills, since properties may take most of a file. It stops at the survey's figure
// unless that proves too low, as it can where there are curves, or where ways share their nodes.
static bool make_room(PointReader *reader) {
    Points *points = &reader->file.points;
    if (points->count < reader->capacity || points->count >= MIN(reader->wanted, POINTS_MAX))
        return true;
    size_t most = points->count < reader->most_points ? reader->most_points : POINTS_MAX;
    reader->capacity = MIN(MAX(2 * reader->capacity, LEAST_ROOM), most);
    points->coordinates = reader->coordinates =
        context_resize(reader->context, reader->coordinates, points->count, reader->capacity,
                       (size_t)points->dimensions * sizeof(double));
    if (reader->choice->is_grouped)
        reader->file.groups = context_resize(reader->context, reader->file.groups, points->count,
                                             reader->capacity, sizeof(uint32_t));
    return reader->context->status == STATUS_OK;
}

static bool add_position(void *state, const double position[3]) {
    Positions *positions = state;
    PointReader *reader = positions->reader;
    if (positions->has_new_key && !take_key(positions))
        return false;
    const Points *points = &reader->file.points;
    bool has_z = !isnan(position[2]);
    if (points->dimensions == 0 && !reader_pick_of_map(reader, has_z ? 3 : 2))
        return false;
    return make_room(reader) && reader_add_row(reader, position, "point", points->count);
}

static bool matches(Slice file) {
    return shape_format_of((const uint8_t *)file.at, slice_size(file)) != SHAPES_NONE;
}

static PointSurvey survey(Slice file) {
    ShapeSurvey shapes = shapes_survey((const uint8_t *)file.at, slice_size(file));
    size_t count = CLAMP(shapes.positions, (size_t)LEAST_ROOM, (size_t)POINTS_MAX);
    return (PointSurvey){count, shapes.memory + count * sizeof(Point3)}; // the old room is held as it grows
}

static void read_points(PointReader *reader, Slice file) {
    bool is_grouped = reader->choice->is_grouped;
    const char *const tags[] = {reader->choice->key_name, NULL};
    ShapeQuery query = {(const uint8_t *)file.at, slice_size(file),   reader->choice->layer, is_grouped,
                        is_grouped ? tags : NULL, .wants_nodes = true};
    if (!reader_key_is_property(reader))
        return;
    ShapeFile shapes;
    reader->most_points = survey(file).most_points;
    if (shapes_open(&shapes, reader->context, &query)) {
        // An OpenStreetMap file's ways come only after all of its nodes.
        reader->is_undecided =
            reader_is_previewing(reader) && query.layer && shape_format_is_osm(shapes.format);
        if (!reader->is_undecided)
            shapes_visit(&shapes, &(ShapeVisitor){&(Positions){reader}, is_grouped ? begin_feature : NULL,
                                                  begin_shape, add_position});
        reader->file.in_degrees = shapes.in_degrees;
        reader->file.system = shapes.system;
    }
    shapes_close(&shapes);
}

const PointFormat shape_points = {matches, .read = read_points, .survey = survey};
