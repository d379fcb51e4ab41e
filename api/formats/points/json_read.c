// Reads points from JSON, which may be:
// - a list of points, each of them a list or an object;
// - an object that holds such a list, and perhaps a mesh's "faces", or that holds a list for each column;
// - GeoJSON, of which every position is a point.
#include "api/formats/points/columns.h"

#include <ctype.h>
#include <strings.h>

enum {
    MAX_KEYS = 256,
    KEY_SIZE = 64,
    DESCRIPTION_SIZE = 160,
    CUT_MARGIN = 1024, // a fault within this many bytes of where a preview cut the text may come of the cut
};

typedef struct {
    PointReader *reader;
    size_t width; // how many values the first point has; 0 until that is read
    bool is_geojson, has_stopped;
    JsonScan feature_key; // in GeoJSON; it has no text if the feature lacks the property
    bool has_new_feature, has_bad_faces;
    char keys[MAX_KEYS][KEY_SIZE];
    Column columns[MAX_KEYS];
    JsonScan values[MAX_KEYS];
} JsonReading;

// Failing the scan ends all of its loops. `has_stopped` records that the JSON itself is not at fault.
static bool stop(JsonReading *reading, JsonScan *scan) {
    reading->has_stopped = true;
    return json_scan_fail(scan, "");
}

static bool starts_number(char character) {
    return isdigit((unsigned char)character) || character == '-' || character == 'N' || character == 'I';
}

// Spreadsheets and databases often write numbers as strings.
static bool read_number(JsonScan *scan, double *value) {
    if (json_scan_peek(scan) != '"')
        return json_scan_number(scan, value);
    JsonScan before = *scan;
    char text[KEY_SIZE];
    if (json_scan_string(scan, text, sizeof text) && strlen(text) + 1 < sizeof text &&
        slice_number(slice_of(text), value) && isfinite(*value))
        return true;
    *scan = before;
    return json_scan_fail(scan, "a number");
}

// Reads the value of a column, and stores it in the point if that column was picked. Returns a bit for each
// axis that it has filled.
static unsigned read_cell(const PointReader *reader, JsonScan *scan, size_t column, double point[3]) {
    unsigned axes = 0;
    for (int axis = 0; axis < reader->file.points.dimensions; axis++)
        axes |= (unsigned)(reader->picked[axis] == column) << axis;
    double value = 0;
    if (!(axes ? read_number(scan, &value) : json_scan_skip(scan)))
        return 0;
    for (int axis = 0; axis < 3; axis++)
        point[axis] = axes >> axis & 1 ? value : point[axis];
    return axes;
}

static bool is_key_column(const PointReader *reader, size_t column) {
    return reader->choice->is_grouped && reader->key_place == KEY_IN_COLUMN && column == reader->key_column;
}

// Takes the key at `value`, or null if that has no text. A fault in it is left on `scan`.
static bool take_key(JsonReading *reading, JsonScan value, JsonScan *scan) {
    PointReader *reader = reading->reader;
    PointKeys *keys = &reader->file.keys;
    if (!reader->choice->is_grouped ||
        (value.at ? keys_take_json(reader->context, keys, &value) : keys_take_null(reader->context, keys)))
        return true;
    if (!value.expected)
        return stop(reading, scan);
    *scan = value;
    return false;
}

static bool is_whole_point(const PointReader *reader, unsigned axes) {
    return axes + 1 == 1U << reader->file.points.dimensions;
}

static bool begin_lists(JsonReading *reading, JsonScan *scan) {
    PointReader *reader = reading->reader;
    JsonScan ahead = *scan;
    size_t width = 0;
    for (bool first = true; json_scan_item(&ahead, &first); width++)
        json_scan_skip(&ahead);
    if (ahead.expected) {
        *scan = ahead;
        return false;
    }
    reading->width = width;
    bool is_picked = reading->is_geojson ? reader_pick_of_map(reader, width) : reader_pick_xyz(reader, width);
    return (is_picked && reader_reserve(reader)) || stop(reading, scan);
}

static bool read_list(JsonReading *reading, JsonScan *scan) {
    PointReader *reader = reading->reader;
    if (reading->width == 0 && !begin_lists(reading, scan))
        return false;
    JsonScan start = *scan;
    double point[3] = {0};
    size_t width = 0;
    unsigned axes = 0;
    JsonScan key = reading->feature_key;
    for (bool first = true; json_scan_item(scan, &first); width++) {
        key = is_key_column(reader, width) ? *scan : key;
        axes |= read_cell(reader, scan, width, point);
    }
    if (scan->expected ||
        ((!reading->is_geojson || reading->has_new_feature) && !take_key(reading, key, scan)))
        return false;
    reading->has_new_feature = false;
    if (reading->is_geojson || reader->choice->count > 0 ? is_whole_point(reader, axes)
                                                         : width == reading->width)
        return reader_add(reader, point) || stop(reading, scan);
    *scan = start;
    return json_scan_fail(scan, "a point with as many values as the first");
}

// Lists an object's members as columns, and keeps a scan at each one's value in `values`. With `is_table`,
// only members that are lists count.
static size_t read_keys(JsonReading *reading, JsonScan *scan, bool is_table) {
    size_t count = 0;
    char spare[KEY_SIZE];
    for (bool first = true; json_scan_member(scan, &first, spare, sizeof spare); json_scan_skip(scan)) {
        if (count == MAX_KEYS || (is_table && json_scan_peek(scan) != '['))
            continue;
        JsonScan value = reading->values[count] = *scan;
        if (is_table)
            json_scan_item(&value, &(bool){true});
        memcpy(reading->keys[count], spare, sizeof spare);
        reading->columns[count] =
            (Column){slice_of(reading->keys[count]), starts_number(json_scan_peek(&value))};
        count++;
    }
    return count;
}

static bool read_object(JsonReading *reading, JsonScan *scan) {
    PointReader *reader = reading->reader;
    JsonScan start = *scan;
    if (reading->width == 0) {
        reading->width = read_keys(reading, scan, false);
        if (scan->expected)
            return false;
        *scan = start;
        if (!reader_pick(reader, reading->columns, reading->width) || !reader_reserve(reader))
            return stop(reading, scan);
    }
    double point[3] = {0};
    unsigned axes = 0;
    char key[KEY_SIZE];
    JsonScan group = {0};
    for (bool first = true; json_scan_member(scan, &first, key, sizeof key);) {
        size_t column = SIZE_MAX;
        if (reader->choice->is_grouped && strcmp(key, reading->keys[reader->key_column]) == 0)
            group = *scan;
        for (int axis = 0; axis < reader->file.points.dimensions; axis++)
            column = strcmp(key, reading->keys[reader->picked[axis]]) == 0 ? reader->picked[axis] : column;
        axes |= read_cell(reader, scan, column, point);
    }
    if (scan->expected || !take_key(reading, group, scan))
        return false;
    if (is_whole_point(reader, axes))
        return reader_add(reader, point) || stop(reading, scan);
    *scan = start;
    return json_scan_fail(scan, "a point with the same coordinates as the first");
}

static void read_rows(JsonReading *reading, JsonScan *scan) {
    char kind = 0;
    for (bool first = true; json_scan_item(scan, &first);) {
        char next = json_scan_peek(scan);
        kind = (char)(kind ? kind : next);
        if (next != kind || (kind != '[' && kind != '{'))
            json_scan_fail(scan, kind == '{' ? "a point, as an object" : "a point, as [x, y] or [x, y, z]");
        else if (kind == '[')
            read_list(reading, scan);
        else
            read_object(reading, scan);
    }
}

static void read_columns(JsonReading *reading, JsonScan *scan) {
    PointReader *reader = reading->reader;
    size_t count = read_keys(reading, scan, true);
    if (scan->expected)
        return;
    if (count < 2)
        reader_fail(reader,
                    "is a JSON object with no list of points: no \"points\", no \"x\" and \"y\", and no "
                    "GeoJSON \"type\"");
    if (count < 2 || !reader_pick(reader, reading->columns, count) || !reader_reserve(reader))
        return;
    JsonScan lists[3], keys = reading->values[reader->key_column];
    bool first[] = {true, true, true}, is_first_key = true;
    int dimensions = reader->file.points.dimensions, found = dimensions;
    for (int axis = 0; axis < dimensions; axis++)
        lists[axis] = reading->values[reader->picked[axis]];
    for (bool going = true; going;) {
        double point[3] = {0};
        found = 0;
        for (int axis = 0; axis < dimensions && !scan->expected; axis++) {
            found += json_scan_item(&lists[axis], &first[axis]) && read_number(&lists[axis], &point[axis]);
            *scan = lists[axis].expected ? lists[axis] : *scan;
        }
        if (reader->choice->is_grouped && found == dimensions) {
            found -= !json_scan_item(&keys, &is_first_key);
            going = found == dimensions && take_key(reading, keys, scan) && json_scan_skip(&keys);
        }
        going = going && found == dimensions && reader_add(reader, point);
    }
    if (!scan->expected && found > 0 && found < dimensions)
        reader_fail(reader, "has lists of coordinates that differ in length");
}

static void visit_positions(void *state, const char *type, JsonScan *scan) {
    JsonScan ahead = *scan;
    if (json_scan_item(&ahead, &(bool){true}) && json_scan_peek(&ahead) != '[') {
        read_list(state, scan);
        return;
    }
    for (bool first = true; json_scan_item(scan, &first);)
        visit_positions(state, type, scan);
}

// If no property has the name exactly, upper and lower case count as the same.
static bool find_feature_key(void *state, JsonScan properties) {
    JsonReading *reading = state;
    const char *wanted = reading->reader->choice->key_name;
    char name[KEY_MAX_BYTES + 2];
    reading->feature_key = (JsonScan){0};
    reading->has_new_feature = true;
    for (bool first = true; properties.at && json_scan_member(&properties, &first, name, sizeof name);
         json_scan_skip(&properties))
        if (strcmp(name, wanted) == 0 || (!reading->feature_key.at && strcasecmp(name, wanted) == 0))
            reading->feature_key = properties;
    return true;
}

static void read_geojson(JsonReading *reading, JsonScan *scan) {
    const ColumnChoice *choice = reading->reader->choice;
    GeoJsonReader geojson = {visit_positions, reading, choice->is_grouped ? find_feature_key : NULL,
                             choice->layer};
    if (!reader_key_is_property(reading->reader)) {
        stop(reading, scan);
        return;
    }
    reading->has_new_feature = true;
    PointFile *file = &reading->reader->file;
    reading->is_geojson = true;
    geojson_read(scan, &geojson);
    if (geojson.in_other_layers > 0 && file->points.count == 0 && !scan->expected)
        reader_fail(reading->reader, GEOJSON_NO_SUCH_LAYER, geojson.layer);
    file->in_degrees = geojson_crs_is_degrees(geojson.crs);
    if (!file->in_degrees)
        memcpy(file->crs, geojson.crs, sizeof file->crs);
}

static bool is_one_of(const char *key, const char *const *words) {
    while (*words && strcmp(key, *words) != 0)
        words++;
    return *words != NULL;
}

static void read_faces(JsonReading *reading, JsonScan *scan) {
    PointReader *reader = reading->reader;
    for (bool first = true; json_scan_item(scan, &first);) {
        double vertex;
        for (bool first_corner = true;
             json_scan_item(scan, &first_corner) && json_scan_number(scan, &vertex);)
            if (!faces_add_corner(reader->context, &reader->file.faces, vertex))
                stop(reading, scan);
        if (!faces_end_face(reader->context, &reader->file.faces))
            stop(reading, scan);
    }
    reading->has_bad_faces = scan->expected != NULL;
}

// Passes over a member beside the points, unless it has a mesh's faces.
static void read_other_member(JsonReading *reading, const char *key, JsonScan *scan) {
    if (reader_wants_faces(reading->reader) && strcmp(key, "faces") == 0)
        read_faces(reading, scan);
    else
        json_scan_skip(scan);
}

static void read_wrapper(JsonReading *reading, JsonScan *scan) {
    static const char *const geojson_keys[] = {"features", "geometries", "geometry", NULL};
    static const char *const list_keys[] = {"points", "vertices", "positions", "nodes", "data", NULL};
    JsonScan ahead = *scan;
    char key[KEY_SIZE];
    bool has_type = false, has_coordinates = false, is_geojson = false;
    for (bool first = true; !is_geojson && json_scan_member(&ahead, &first, key, sizeof key);) {
        if (is_one_of(key, list_keys) && json_scan_peek(&ahead) == '[') {
            read_rows(reading, &ahead);
            while (json_scan_member(&ahead, &first, key, sizeof key))
                read_other_member(reading, key, &ahead);
            *scan = ahead;
            return;
        }
        has_type |= strcmp(key, "type") == 0;
        has_coordinates |= strcmp(key, "coordinates") == 0;
        is_geojson = is_one_of(key, geojson_keys) || (has_type && has_coordinates);
        if (!is_geojson)
            read_other_member(reading, key, &ahead);
    }
    if (ahead.expected && (reading->has_bad_faces || reading->reader->file.faces.room > 0))
        *scan = ahead;
    else if (is_geojson)
        read_geojson(reading, scan);
    else
        read_columns(reading, scan);
}

static bool matches(Slice file) {
    JsonScan scan = json_scan_open(file.at, slice_size(file));
    char first = json_scan_peek(&scan);
    if (first != '[' && first != '{')
        return false;
    scan.at++;
    return !isalpha((unsigned char)json_scan_peek(&scan)); // a letter would begin a table's title in brackets
}

// Every point has at least one comma, between its coordinates.
static size_t most_points(Slice file) {
    return slice_count(file, ',') + 1;
}

static void read_points(PointReader *reader, Slice file) {
    JsonReading *reading = CONTEXT_NEW_HOST(reader->context, JsonReading, 1);
    if (!reading)
        return;
    *reading = (JsonReading){.reader = reader};
    reader->key_place = KEY_IN_COLUMN;
    Slice text = reader_is_previewing(reader) ? reader_start_of(file) : file;
    JsonScan scan = json_scan_open(text.at, slice_size(text));
    if (json_scan_peek(&scan) == '[')
        read_rows(reading, &scan);
    else
        read_wrapper(reading, &scan);
    bool is_sound = json_scan_finish(&scan);
    reader->is_undecided = !is_sound && text.end < file.end && text.end - scan.at < CUT_MARGIN;
    if (is_sound || reading->has_stopped || reader->is_undecided)
        return;
    char description[DESCRIPTION_SIZE];
    json_scan_describe(&scan, description, sizeof description);
    if (reading->has_bad_faces)
        reader_fail(reader, "has \"faces\" that are not lists of corners, as in [[0, 1, 2]] (%s)",
                    description);
    else
        reader_fail(reader, "cannot be read at point %u (%s)", reader->file.points.count, description);
}

const PointFormat json_points = {matches, most_points, read_points};
