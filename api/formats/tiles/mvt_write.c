// Most features lie within the buffer and are plain, and only need rounding. GEOS gets the rest.
#include "api/formats/tiles/mvt_write.h"

#include "api/formats/tiles/mvt_encoder.h"
#include "api/formats/tiles/mvt_fit.h"

#define MOST_CHECKED_POINTS 48 // of a ring; GEOS checks a longer one faster
#define OUTLINE_PIXELS 2       // how far outside the tile a polygon can be, and still show in it
#define REAL_PARTS 10.0        // of a unit, that a FIELD_REAL is rounded to, so that features share values

typedef struct {
    Context *context;
    const MvtTile *tile;
    double units_per_pixel;
    MvtEncoder *encoder;
    MvtCommands commands;
    MvtFitter fitter;

    // The feature in hand.
    TilePath *paths;
    double *points;
    size_t path_count, path_room, point_room;
} MvtWriter;

static bool make_room(MvtWriter *writer, size_t paths, size_t points) {
    if (paths > writer->path_room) {
        writer->path_room = 2 * paths;
        writer->paths =
            context_resize(writer->context, writer->paths, 0, writer->path_room, sizeof(TilePath));
    }
    if (points > writer->point_room) {
        writer->point_room = 2 * points;
        writer->points =
            context_resize(writer->context, writer->points, 0, writer->point_room, 2 * sizeof(double));
    }
    return writer->context->status == STATUS_OK;
}

// Copies a feature's paths in the tile's units, each with room for one more point. Returns their box.
static PixelBox load_feature(MvtWriter *writer, const Shapes *shapes, uint32_t feature) {
    const Viewport *view = &writer->tile->viewport;
    double scale = writer->units_per_pixel / view->pixel, *out = writer->points;
    PixelBox box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t path = 0; path < writer->path_count; path++, out += 2) {
        uint32_t ring = shape_first_ring(shapes, feature) + (uint32_t)path;
        uint32_t first = shape_ring_start(shapes, ring), end = shape_ring_start(shapes, ring + 1);
        writer->paths[path] = (TilePath){out, end - first};
        for (uint32_t corner = first; corner < end; corner++, out += 2) {
            out[0] = (shape_corner(shapes, corner)[0] - view->left) * scale;
            out[1] = (view->top - shape_corner(shapes, corner)[1]) * scale;
            box = (PixelBox){MIN(box.left, out[0]), MIN(box.top, out[1]), MAX(box.right, out[0]),
                             MAX(box.bottom, out[1])};
        }
    }
    return box;
}

static void add_rounded(MvtWriter *writer, const MvtTable *table) {
    GeometryKind kind = table->table.kind;
    TilePath *paths = writer->paths;
    for (size_t path = 0; path < writer->path_count; path++)
        tile_path_round(&paths[path], kind);
    bool is_sound =
        kind != GEOMETRY_POLYGON || table->is_fitted ||
        (writer->path_count == 1 && paths->count <= MOST_CHECKED_POINTS && tile_ring_is_simple(*paths));
    if (!is_sound)
        mvt_fit(&writer->fitter, paths, writer->path_count, kind, false);
    else if (mvt_commands_add(&writer->commands, paths[0], kind, false))
        for (size_t hole = 1; hole < writer->path_count; hole++)
            mvt_commands_add(&writer->commands, paths[hole], kind, true);
}

static void add_geometry(MvtWriter *writer, const MvtTable *table, uint32_t feature) {
    const Shapes *shapes = &table->table.shapes;
    writer->path_count = feature_path_count(&table->table, feature);
    size_t points = shape_first_corner(shapes, feature + 1) - shape_first_corner(shapes, feature);
    if (!make_room(writer, writer->path_count, points + writer->path_count))
        return;
    PixelBox box = load_feature(writer, shapes, feature);
    double reach = writer->units_per_pixel *
                   (table->table.kind == GEOMETRY_POLYGON ? OUTLINE_PIXELS : writer->tile->buffer);
    if (MIN(box.right, box.bottom) < -reach || MAX(box.left, box.top) > writer->tile->extent + reach)
        return;
    if (table->is_fitted ||
        (MIN(box.left, box.top) >= writer->fitter.low && MAX(box.right, box.bottom) <= writer->fitter.high))
        add_rounded(writer, table);
    else
        mvt_fit(&writer->fitter, writer->paths, writer->path_count, table->table.kind, true);
}

static void add_properties(const MvtWriter *writer, const FeatureTable *table, uint32_t feature) {
    FeatureValue values[FEATURE_MAX_FIELDS];
    table->describe(writer->tile->state, feature, values);
    const FeatureValue *value = values;
    for (const FeatureField *field = table->fields; field->name; field++, value++) {
        if (field->type == FIELD_INTEGER)
            mvt_add_integer(writer->encoder, field->name, (int64_t)value->number);
        else if (field->type == FIELD_REAL)
            mvt_add_real(writer->encoder, field->name, floor(value->number * REAL_PARTS + 0.5) / REAL_PARTS);
        else if (field->type == FIELD_BOOLEAN)
            mvt_add_boolean(writer->encoder, field->name, value->number != 0);
        else if (value->text)
            mvt_add_text(writer->encoder, field->name, value->text);
    }
}

static void add_table(MvtWriter *writer, const MvtTable *table) {
    static const MvtKind kinds[] = {
        [GEOMETRY_POINT] = MVT_POINT, [GEOMETRY_LINE] = MVT_LINE, [GEOMETRY_POLYGON] = MVT_POLYGON};
    for (uint32_t feature = 0; feature < table->table.shapes.count && writer->context->status == STATUS_OK;
         feature++) {
        if (table->is_wanted && !table->is_wanted(writer->tile->state, feature))
            continue;
        mvt_commands_clear(&writer->commands);
        add_geometry(writer, table, feature);
        if (writer->commands.count == 0)
            continue;
        add_properties(writer, &table->table, feature);
        mvt_end_feature(writer->encoder, table->ids ? table->ids[feature] : MVT_NO_ID,
                        kinds[table->table.kind], writer->commands.words, writer->commands.count);
    }
}

// Returns false if memory has run out.
static bool write_layers(Sink *sink, MvtWriter *writer) {
    const MvtTable *end = writer->tile->tables + writer->tile->table_count;
    for (const MvtTable *table = writer->tile->tables; table < end && context_ok(writer->context); table++) {
        add_table(writer, table);
        if (table + 1 < end && strcmp(table[1].table.name, table->table.name) == 0)
            continue;
        size_t size;
        const char *bytes =
            mvt_end_layer(writer->encoder, table->table.name, (uint32_t)writer->tile->extent, &size);
        if (!bytes)
            return false;
        sink_write(sink, bytes, size);
    }
    return true;
}

void mvt_write(Sink *sink, const MvtTile *tile) {
    Context *context = sink->context;
    uint64_t mark = context_mark(context);
    MvtWriter writer = {
        context, tile, (double)tile->extent / tile->viewport.width, mvt_encoder_open(), {context}};
    double buffer = tile->buffer * writer.units_per_pixel;
    writer.fitter = (MvtFitter){&writer.commands, -buffer, tile->extent + buffer};
    if (!writer.encoder || !write_layers(sink, &writer))
        context_fail(context, STATUS_OUT_OF_MEMORY, "the host is out of memory");
    mvt_fitter_close(&writer.fitter);
    mvt_encoder_close(writer.encoder);
    context_release(context, mark);
}
