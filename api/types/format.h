// The formats that a job type's result can be written in, as the rows of a table.
//
// A type does not name mesh or picture formats one by one. It puts one of the macros below in its table, with
// a hook that makes the scene or the picture:
//
//     RASTER_FORMATS("A shaded picture.", .picture = make_picture, .memory = picture_memory)
#pragma once

#include "api/formats/mesh/mesh_formats.h"
#include "api/formats/picture_formats.h"
#include "api/request/params.h"

typedef struct Format Format;

// Where a client finds a job's tiles.
typedef struct {
    const char *folder; // an absolute URL, with its final slash
    const char *token;  // "" if none is needed
} TileLinks;

typedef struct {
    Context *context;
    const Result *result;
    const void *params;  // with their defaults settled; inputs are open only if `writers_read_inputs` or
                         // `reads_inputs`
    const void *options; // the struct that the format's options fill
    const Format *format;
    const TileLinks *links; // only for the documents of api/types/tiles.h
    const void *atlas;      // what the format's `make_atlas` gave, perhaps for an earlier write
    const void *loaded;     // what the format's `load` gave
    Sink *sink;             // only for `write`
    const Picture *picture; // for the `write` of a format that also has `picture`
} WriteCall;

struct Format {
    const char *name; // the file extension; NULL ends a table
    const char *media_type;
    const char *description;
    bool is_text; // and so worth compressing
    const Param *options;
    size_t options_size;
    // A format has one of `write`, `picture` and `scene`. The first runs on the CPU. The others may run on
    // either back end, and leave their arrays in that back end's memory. The result itself is always in host
    // memory. A `picture` that is not of RASTER_FORMATS comes with a `write`, which encodes it.
    void (*write)(const WriteCall *call);
    // The most memory, in bytes, that the format takes from its context on the CPU. NULL stands for 32 MiB.
    size_t (*memory)(const Result *result, const void *options);
    Picture (*picture)(const WriteCall *call);
    Scene (*scene)(const WriteCall *call);
    // Decodes the job's inputs beforehand, on the CPU, so that the GPU need not wait for that. May be NULL.
    const void *(*load)(const WriteCall *call);
    // Fails the context if the options make no sense together, whatever the result. A request is then refused
    // at once, and not when its job has ended, but with the code of a failed write, as in 0.1.0. May be NULL.
    void (*check)(Context *context, const void *options);
    // Indexes the result, on the CPU and before `load`. It may not read the options, since all the formats of
    // a type that have this hook share what it leaves in the arena. May be NULL.
    const void *(*make_atlas)(const WriteCall *call);
    // Whether these options need the job's inputs, in a type whose other writes do not. May be NULL.
    bool (*reads_inputs)(const void *options);
    // For a type's own row called "safetensors", which stands in for the usual one: whether these options ask
    // for the result just as it is stored. `write` is called only if they do not.
    bool (*is_as_stored)(const void *options);
    // Roughly the time that `picture` or `scene` takes on one core. NULL keeps it on the CPU.
    double (*cpu_ms)(const Result *result, const void *options);
    const char *except; // among the formats of one macro, the names of those that the type does not offer

    // The macros below set these.
    MeshWriter *mesh_writer;
    size_t file_options_at; // where a mesh writer's own options lie among the format's
    RasterWriter *raster_writer;
    VectorWriter *vector_writer;
};

// Each of these expands to a row for every format of its kind, closing comma included. The arguments after
// the description are further fields of those rows.
//
// A mesh format may add options of its own to the type's. So the type gives the struct `Options`, which has a
// MeshFileOptions called `file`, and a macro `ROWS()` for its own rows, each with a closing comma.
#define MESH_FORMATS(description, Options, ROWS, ...)                                                        \
    EACH_MESH_FORMAT(MESH_ROW, description, Options, ROWS, __VA_ARGS__)
#define RASTER_FORMATS(description, ...) EACH_RASTER_FORMAT(RASTER_ROW, description, __VA_ARGS__)
#define VECTOR_FORMATS(description, ...) EACH_VECTOR_FORMAT(VECTOR_ROW, description, __VA_ARGS__)

// clang-format off
#define MESH_ROW(name, media_type, is_text, FILE_ROWS, about_format, description, Options, ROWS, ...) \
    {#name, media_type, description " " about_format, is_text, \
     (const Param[]){ROWS() FILE_ROWS(offsetof(Options, file)) {0}}, sizeof(Options), \
     .mesh_writer = name##_write_scene, .file_options_at = offsetof(Options, file), __VA_ARGS__},
// A row for the options of a type's meshes. It fills an int64_t called `max_triangles`.
#define MAX_TRIANGLES_OPTION(Options, meaning) \
    {"max_triangles", PARAM_INTEGER, offsetof(Options, max_triangles), NULL, 1000, INT32_MAX, .description = (meaning)}
// clang-format on
#define RASTER_ROW(name, media_type, is_text, description, ...)                                              \
    {#name, media_type, description, is_text, .raster_writer = name##_write_picture, __VA_ARGS__},
#define VECTOR_ROW(name, media_type, is_text, description, ...)                                              \
    {#name, media_type, description, is_text, .vector_writer = name##_write_drawing, __VA_ARGS__},

// The fields of a row whose options are described by `table` and fill an `Options`.
#define FORMAT_OPTIONS(table, Options) .options = (table), .options_size = sizeof(Options)

// Writes in the call's vector format, and does nothing if the call has already failed.
void format_write_drawing(const WriteCall *call, const Drawing *drawing);
