// Reads every position in a file of shapes, in the file's own coordinate system.
#include "api/formats/gdal/shapes_read.h"
#include "api/formats/points/columns.h"

#define LEAST_ROOM 1024 // points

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
    return reader->coordinates != NULL;
}

static bool add_position(void *state, const double position[3]) {
    PointReader *reader = state;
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
    ShapeQuery query = {(const uint8_t *)file.at, slice_size(file), reader->choice->layer,
                        .wants_nodes = true};
    ShapeFile shapes;
    reader->most_points = survey(file).most_points;
    if (shapes_open(&shapes, reader->context, &query)) {
        // An OpenStreetMap file's ways come only after all of its nodes.
        reader->is_undecided =
            reader_is_previewing(reader) && query.layer && shape_format_is_osm(shapes.format);
        if (!reader->is_undecided)
            shapes_visit(&shapes, &(ShapeVisitor){reader, NULL, begin_shape, add_position});
        reader->file.in_degrees = shapes.in_degrees;
        reader->file.system = shapes.system;
    }
    shapes_close(&shapes);
}

const PointFormat shape_points = {matches, .read = read_points, .survey = survey};
