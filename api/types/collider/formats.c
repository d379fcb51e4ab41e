#include "api/types/collider/formats.h"

#include "api/types/picture_options.h"
#include "api/types/points/plots.h"
#include "api/types/points/write_json.h"
#include "engine/collider/model.h"
#include "engine/render/render.h"

#define USUAL_SIDE 1024

static void write_json(const WriteCall *call) {
    Sink *sink = call->sink;
    sink_text(sink, "{\"parts\":[");
    for (size_t i = 0; i < result_rows(call->result, "volumes"); i++) {
        ColliderPart part = collider_part(call->result, i);
        sink_text(sink, i ? ",{\"vertices\":" : "{\"vertices\":");
        points_write_json(sink, &part.vertices);
        sink_text(sink, ",\"faces\":");
        points_write_indices(sink, part.faces, part.face_count, 3);
        sink_text(sink, ",\"volume\":");
        sink_json_number(sink, part.volume);
        sink_char(sink, '}');
    }
    sink_text(sink, "]}\n");
}

static const Param picture_options[] = {
    PICTURE_SIDE(PlotOptions, width, "The same as the height by default, or else 1024."),
    PICTURE_SIDE(PlotOptions, height, "The same as the width by default."),
    PICTURE_BACKGROUND(PlotOptions, PICTURE_PAPER, "The colour behind the parts; it may be transparent."),
    PICTURE_AZIMUTH(PlotOptions, "20", "Where the camera stands: 0 on the +z side, 90 on the +x side."),
    PICTURE_ELEVATION(PlotOptions, "22", "The camera's angle above the horizon, with y up."),
    PICTURE_CAMERA(PlotOptions, "They are the mesh's own coordinates, with y up."),
    {0},
};

static RenderView view_of(const PlotOptions *options) {
    int width = picture_side_or(options->width, picture_side_or(options->height, USUAL_SIDE));
    return (RenderView){width,
                        picture_side_or(options->height, width),
                        (Color)options->background,
                        options->azimuth,
                        options->elevation,
                        .ground_shadow = true,
                        .perspective = picture_perspective(&options->camera)};
}

static Picture make_picture(const WriteCall *call) {
    return collider_picture(call->context, call->result, view_of(call->options));
}

static size_t picture_memory(const Result *result, const void *options) {
    RenderView view = view_of(options);
    return collider_model_memory(result) + render_memory(&view) + RASTER_WRITE_MEMORY;
}

static double picture_cpu_ms(const Result *result, const void *options) {
    RenderView view = view_of(options);
    return render_cpu_ms(&view, (double)result_rows(result, "faces"));
}

typedef struct {
    int names;
    MeshFileOptions file;
} ColliderMeshOptions;

static const char *const naming_names[] = {
    [NAMES_PLAIN] = "plain", [NAMES_GODOT] = "godot", [NAMES_UNREAL] = "unreal", NULL};

// clang-format off
#define MESH_OPTIONS() \
    {"names", PARAM_CHOICE, offsetof(ColliderMeshOptions, names), "\"plain\"", .choices = naming_names, \
     .description = "Names the parts as that engine's importer expects of convex colliders."},
// clang-format on

static Scene make_scene(const WriteCall *call) {
    Scene scene =
        collider_scene(call->context, call->result, ((const ColliderMeshOptions *)call->options)->names);
    scene.is_upright = *(const uint8_t *)result_data(call->result, "is_upright");
    return scene;
}

static size_t mesh_memory(const Result *result, const void *options) {
    return collider_model_memory(result) + mesh_write_memory((double)result_rows(result, "faces"),
                                                             &((const ColliderMeshOptions *)options)->file);
}

// clang-format off
const Format collider_formats[] = {
    {"json", "application/json", "Each part's vertices, outward faces and volume.", true, .write = write_json},
    RASTER_FORMATS("The parts, shaded and each in a colour.",
                   FORMAT_OPTIONS(picture_options, PlotOptions), .check = plot_check, .picture = make_picture,
                   .memory = picture_memory, .cpu_ms = picture_cpu_ms)
    MESH_FORMATS("An object for each part, in the mesh's own axes; only a coral's are upright.",
                 ColliderMeshOptions, MESH_OPTIONS, .scene = make_scene, .memory = mesh_memory)
    {0},
};
// clang-format on
