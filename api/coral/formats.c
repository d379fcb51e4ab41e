#include "api/coral/formats.h"

#include "api/coral/request.h"
#include "api/formats/png.h"
#include "api/mesh_writers.h"
#include "api/picture_options.h"
#include "engine/coral/shape.h"

// Each kind of format has its own struct, since only the fields in its table are filled.
typedef struct {
    int style;
    int64_t color, upto;
} Look;

typedef struct {
    Look look;
    double size, min_thickness;
    bool base;
} MeshOptions;

typedef struct {
    Look look;
    int64_t width, height, background;
    double azimuth, elevation;
} PictureOptions;

static const char *const style_names[] = {
    [CORAL_SMOOTH] = "smooth", [CORAL_VOXELS] = "voxels", [CORAL_CUBES] = "cubes", NULL};

// clang-format off
#define UPTO_OPTION \
    {"upto", PARAM_INTEGER, offsetof(Look, upto), NULL, 1, CORAL_MAX_PARTICLES, \
     .description = "Shows only so many of the first particles: a frame of the growth."}

#define LOOK_OPTIONS \
    {"style", PARAM_CHOICE, offsetof(Look, style), "\"smooth\"", .choices = style_names, \
     .description = "An organic surface, the lattice's exposed faces, or a few tumbled cubes for each particle."}, \
    {"color", PARAM_COLOR, offsetof(Look, color), \
     .description = "The base colour, which pales towards the tips; each form has its own."}, \
    UPTO_OPTION
// clang-format on

static const Param json_options[] = {UPTO_OPTION, {0}};

static const Param mesh_options[] = {
    LOOK_OPTIONS,
    {"size", PARAM_NUMBER, offsetof(MeshOptions, size), NULL, 0.001, 1e6,
     .description = "Scales the mesh to this longest side, which slicers read as millimetres."},
    {"min_thickness", PARAM_NUMBER, offsetof(MeshOptions, min_thickness), "0", 0, 1e4,
     .description = "Thickens the limbs of the smooth style to at least this, in the units of size."},
    {"base", PARAM_BOOLEAN, offsetof(MeshOptions, base), "false",
     .description = "Gives the smooth style a flat foot to stand on, which joins every colony."},
    {0},
};

static const Param picture_options[] = {
    PICTURE_SIDE(PictureOptions, width, "The same as the height by default, or else 1024."),
    PICTURE_SIDE(PictureOptions, height, "The same as the width by default."),
    PICTURE_BACKGROUND(PictureOptions, PICTURE_PAPER, "The colour behind the coral; it may be transparent."),
    PICTURE_AZIMUTH(PictureOptions, "20",
                    "Where the camera stands around the coral: 0 on the +z side, 90 on the +x side."),
    PICTURE_ELEVATION(PictureOptions, "18", "The camera's angle above the horizon."),
    LOOK_OPTIONS,
    {0},
};

static uint32_t count_shown(const Result *result, const Look *look) {
    int64_t count = (int64_t)result_rows(result, "parents");
    return (uint32_t)(look->upto == PARAM_UNSET ? count : MIN(look->upto, count));
}

static void write_json(const WriteCall *call) {
    const int32_t *positions = result_data(call->result, "positions");
    const int32_t *parents = result_data(call->result, "parents");
    size_t count = count_shown(call->result, call->options);
    Sink *sink = call->sink;
    sink_text(sink, "{\"positions\":[");
    for (size_t i = 0; i < count && sink_ok(sink); i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            sink_char(sink, axis == 0 ? '[' : ',');
            sink_integer(sink, positions[3 * i + axis]);
        }
        sink_char(sink, ']');
        sink_char(sink, i + 1 < count ? ',' : ']');
    }
    sink_text(sink, ",\"parents\":[");
    for (size_t i = 0; i < count && sink_ok(sink); i++) {
        sink_integer(sink, parents[i]);
        sink_char(sink, i + 1 < count ? ',' : ']');
    }
    sink_text(sink, "}\n");
}

static CoralShape shape_of_result(const Result *result, const Look *look) {
    return (CoralShape){.result = result, .style = look->style, .count = count_shown(result, look)};
}

static CoralShape shape_of_call(const WriteCall *call) {
    const CoralParams *params = call->params;
    const Look *look = call->options;
    CoralShape shape = shape_of_result(call->result, look);
    shape.seed = (uint64_t)params->seed;
    shape.form = params->form;
    shape.substrate = json_is_true(params->substrate);
    shape.color = look->color == PARAM_UNSET ? coral_color(shape.form) : (Color)look->color;
    return shape;
}

static bool make_mesh(const WriteCall *call, Mesh *mesh) {
    const MeshOptions *options = call->options;
    CoralShape shape = shape_of_call(call);
    shape.size = isnan(options->size) ? 0 : options->size;
    shape.min_thickness = options->min_thickness;
    shape.base = options->base;
    if (shape.style != CORAL_SMOOTH && (shape.base || shape.min_thickness > 0))
        return context_fail(call->context, STATUS_INVALID, "%s needs style=smooth",
                            shape.base ? "base" : "min_thickness");
    if (shape.size > 0 && shape.min_thickness > shape.size / 4)
        return context_fail(call->context, STATUS_INVALID, "min_thickness may be a quarter of size at most");
    *mesh = coral_mesh(call->context, &shape);
    return context_ok(call->context);
}

MESH_WRITERS(make_mesh, STL_Z_UP)

static size_t mesh_memory(const Result *result, const void *options) {
    CoralShape shape = shape_of_result(result, options);
    return coral_mesh_memory(&shape);
}

static RenderView view_of(const PictureOptions *options) {
    int width = picture_side_or(options->width, picture_side_or(options->height, 1024));
    return (RenderView){.width = width,
                        .height = picture_side_or(options->height, width),
                        .background = (Color)options->background,
                        .azimuth = options->azimuth,
                        .elevation = options->elevation};
}

static void write_png(const WriteCall *call) {
    CoralShape shape = shape_of_call(call);
    Picture picture = coral_picture(call->context, &shape, view_of(call->options));
    if (context_ok(call->context))
        png_write_picture(call->sink, &picture);
}

static size_t picture_memory(const Result *result, const void *options) {
    CoralShape shape = shape_of_result(result, options);
    RenderView view = view_of(options);
    return coral_picture_memory(&shape, view.width, view.height);
}

const Format coral_formats[] = {
    {"json", "application/json", "Each particle's position and parent, in order of attachment.", true,
     json_options, sizeof(Look), write_json, NULL},
    {"png", "image/png", "A shaded picture, coloured from base to tips.", false, picture_options,
     sizeof(PictureOptions), write_png, picture_memory},
    {"obj", "model/obj", "A Y-up mesh with vertex colours, as text.", true, mesh_options, sizeof(MeshOptions),
     write_obj, mesh_memory},
    {"glb", "model/gltf-binary", "A Y-up mesh with vertex colours, for the web and game engines.", false,
     mesh_options, sizeof(MeshOptions), write_glb, mesh_memory},
    {"stl", "model/stl", "A Z-up binary mesh, for printing.", false, mesh_options, sizeof(MeshOptions),
     write_stl, mesh_memory},
    {"ply", "application/octet-stream", "A Y-up binary mesh with vertex colours.", false, mesh_options,
     sizeof(MeshOptions), write_ply, mesh_memory},
    {0},
};
