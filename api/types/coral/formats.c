#include "api/types/coral/formats.h"

#include "api/types/coral/request.h"
#include "api/types/picture_options.h"
#include "engine/coral/model/estimate.h"
#include "engine/coral/model/model.h"
#include "engine/coral/model/picture.h"

#define USUAL_SIDE 1024
#define PAPER 0xf5f2edffU // as PICTURE_PAPER

// The options that all formats share. The structs below begin with them, so any may be read as a CoralLook.
typedef struct {
    int style;
    int surface; // SURFACE_PLAIN in a format that lacks the option
    int64_t color, upto;
} CoralLook;

typedef struct {
    CoralLook look;
    double size, min_thickness;
    bool base;
    int64_t max_triangles;
    MeshFileOptions file;
} CoralMeshOptions;

typedef struct {
    CoralLook look;
    int64_t width, height, background;
    double azimuth, elevation;
    Perspective camera;
} CoralPictureOptions;

static const char *const style_names[] = {
    [CORAL_SMOOTH] = "smooth", [CORAL_VOXELS] = "voxels", [CORAL_CUBES] = "cubes", NULL};

enum {
    SURFACE_PLAIN,
    SURFACE_POLYPS,
};

static const char *const surface_names[] = {[SURFACE_PLAIN] = "plain", [SURFACE_POLYPS] = "polyps", NULL};

// clang-format off
#define SURFACE_OPTION \
    {"surface", PARAM_CHOICE, offsetof(CoralLook, surface), "\"plain\"", .choices = surface_names, \
     .description = "Polyps give the smooth style the fine cups or ridges of living coral: as shading in a picture, and as a normal map in glb."}

#define UPTO_OPTION \
    {"upto", PARAM_INTEGER, offsetof(CoralLook, upto), NULL, 1, CORAL_MAX_PARTICLES, \
     .description = "Shows only so many of the first particles: a frame of the growth."}

#define LOOK_OPTIONS \
    {"style", PARAM_CHOICE, offsetof(CoralLook, style), "\"smooth\"", .choices = style_names, \
     .description = "An organic surface, the lattice's exposed faces, or a few tumbled cubes for each particle."}, \
    {"color", PARAM_COLOR, offsetof(CoralLook, color), \
     .description = "The base colour, which pales towards the tips; each form has its own, and so has each colony of a reef."}, \
    UPTO_OPTION
// clang-format on

static const Param json_options[] = {UPTO_OPTION, {0}};

// clang-format off
#define MESH_OPTIONS() \
    LOOK_OPTIONS, \
    {"size", PARAM_NUMBER, offsetof(CoralMeshOptions, size), NULL, 0.001, 1e6, \
     .description = "Scales the mesh to this longest side, which slicers read as millimetres."}, \
    {"min_thickness", PARAM_NUMBER, offsetof(CoralMeshOptions, min_thickness), "0", 0, 1e4, \
     .description = "Thickens the limbs of the smooth style to at least this, in the units of size."}, \
    {"base", PARAM_BOOLEAN, offsetof(CoralMeshOptions, base), "false", \
     .description = "Gives the smooth style a flat foot to stand on, which joins every colony."}, \
    MAX_TRIANGLES_OPTION(CoralMeshOptions, "The most triangles. The smallest twigs go, and the smooth style is " \
                                           "simplified and stays closed; the others get larger boxes."),
#define SKIN_MESH_OPTIONS() MESH_OPTIONS() SURFACE_OPTION,
// clang-format on

static const Param picture_options[] = {
    PICTURE_SIDE(CoralPictureOptions, width, "The same as the height by default, or else 1024."),
    PICTURE_SIDE(CoralPictureOptions, height, "The same as the width by default."),
    PICTURE_BACKGROUND(
        CoralPictureOptions, PICTURE_PAPER,
        "The colour behind the coral; it may be transparent. With the default a reef is under water."),
    PICTURE_AZIMUTH(CoralPictureOptions, "20",
                    "Where the camera stands around the coral: 0 on the +z side, 90 on the +x side."),
    PICTURE_ELEVATION(CoralPictureOptions, "18", "The camera's angle above the horizon."),
    PICTURE_CAMERA(CoralPictureOptions, "They are the particles' own coordinates, with y up."),
    LOOK_OPTIONS,
    SURFACE_OPTION,
    {0},
};

static uint32_t count_shown(const Result *result, const CoralLook *look) {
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

static CoralShape shape_of_result(const Result *result, const CoralLook *look) {
    return (CoralShape){.result = result,
                        .style = look->style,
                        .count = count_shown(result, look),
                        .has_polyps = look->surface == SURFACE_POLYPS};
}

static CoralShape shape_of_mesh(const Result *result, const CoralMeshOptions *options) {
    CoralShape shape = shape_of_result(result, &options->look);
    shape.size = isnan(options->size) ? 0 : options->size;
    shape.min_thickness = options->min_thickness;
    shape.base = options->base;
    shape.max_triangles = options->max_triangles == PARAM_UNSET ? 0 : (uint32_t)options->max_triangles;
    return shape;
}

// Adds what depends on the job's parameters, which estimates are made without.
static CoralShape shape_with_params(CoralShape shape, const WriteCall *call) {
    const CoralParams *params = call->params;
    const CoralLook *look = call->options;
    shape.seed = (uint64_t)params->seed;
    shape.form = params->form;
    shape.substrate = json_is_true(params->substrate);
    // A shape takes 0 for no colour, so transparent black becomes the next colour, which paints the same.
    shape.color = look->color == PARAM_UNSET ? 0 : MAX((Color)look->color, 1U);
    return shape;
}

static void check_look(Context *context, const CoralLook *look) {
    if (look->style != CORAL_SMOOTH && look->surface == SURFACE_POLYPS)
        context_fail(context, STATUS_INVALID, "surface=polyps needs style=smooth");
}

static void check_mesh(Context *context, const void *fields) {
    const CoralMeshOptions *options = fields;
    check_look(context, &options->look);
    if (options->look.style != CORAL_SMOOTH && (options->base || options->min_thickness > 0))
        context_fail(context, STATUS_INVALID, "%s needs style=smooth",
                     options->base ? "base" : "min_thickness");
    if (options->min_thickness > options->size / 4)
        context_fail(context, STATUS_INVALID, "min_thickness may be a quarter of size at most");
}

static void check_picture(Context *context, const void *fields) {
    const CoralPictureOptions *options = fields;
    check_look(context, &options->look);
    picture_check_camera(context, &options->camera);
}

static Scene make_scene(const WriteCall *call) {
    CoralShape shape = shape_with_params(shape_of_mesh(call->result, call->options), call);
    return coral_scene(call->context, &shape);
}

static size_t mesh_memory(const Result *result, const void *options) {
    CoralShape shape = shape_of_mesh(result, options);
    return coral_scene_memory(&shape) +
           mesh_write_memory(coral_scene_triangles(&shape), &((const CoralMeshOptions *)options)->file);
}

static double mesh_cpu_ms(const Result *result, const void *options) {
    CoralShape shape = shape_of_mesh(result, options);
    return coral_scene_cpu_ms(&shape);
}

static RenderView view_of(const CoralPictureOptions *options) {
    int width = picture_side_or(options->width, picture_side_or(options->height, USUAL_SIDE));
    return (RenderView){.width = width,
                        .height = picture_side_or(options->height, width),
                        .background = (Color)options->background,
                        .azimuth = options->azimuth,
                        .elevation = options->elevation,
                        .ground_shadow = true,
                        .perspective = picture_perspective(&options->camera)};
}

static Picture make_picture(const WriteCall *call) {
    CoralShape shape = shape_with_params(shape_of_result(call->result, call->options), call);
    RenderView view = view_of(call->options);
    view.is_under_water = coral_shape_is_reef(&shape) && view.background == PAPER;
    return coral_picture(call->context, &shape, &view);
}

static size_t picture_memory(const Result *result, const void *options) {
    CoralShape shape = shape_of_result(result, options);
    RenderView view = view_of(options);
    return coral_picture_memory(&shape, &view) + RASTER_WRITE_MEMORY;
}

static double picture_cpu_ms(const Result *result, const void *options) {
    CoralShape shape = shape_of_result(result, options);
    RenderView view = view_of(options);
    return coral_picture_cpu_ms(&shape, &view);
}

// clang-format off
#define MESH_HOOKS .check = check_mesh, .scene = make_scene, .memory = mesh_memory, .cpu_ms = mesh_cpu_ms

const Format coral_formats[] = {
    {"json", "application/json", "Each particle's position and parent, in order of attachment.", true,
     FORMAT_OPTIONS(json_options, CoralLook), .write = write_json},
    RASTER_FORMATS("A shaded picture, coloured from base to tips.",
                   FORMAT_OPTIONS(picture_options, CoralPictureOptions), .check = check_picture, .picture = make_picture,
                   .memory = picture_memory, .cpu_ms = picture_cpu_ms)
    // Only glb can hold a normal map, so it alone has `surface`.
    MESH_FORMATS("The coral as an upright, coloured mesh, with y up.", CoralMeshOptions, MESH_OPTIONS,
                 MESH_HOOKS, .except = "glb stl ply")
    MESH_FORMATS("The coral as an upright, coloured mesh, with y up.", CoralMeshOptions, SKIN_MESH_OPTIONS,
                 MESH_HOOKS, .except = "obj stl ply")
    MESH_FORMATS("The coral as an upright, coloured mesh, with y up.", CoralMeshOptions, MESH_OPTIONS,
                 MESH_HOOKS, .except = "obj glb")
    {0},
};
// clang-format on
