#include "api/types/collider/examples.h"
#include "api/types/collider/formats.h"
#include "api/types/collider/request.h"
#include "api/types/collider/trials.h"
#include "api/types/points/write_json.h"

static json_t *summary(const Result *result) {
    const double *volumes = result_data(result, "volumes"), *deviation = result_data(result, "deviation");
    size_t parts = result_rows(result, "volumes");
    double volume = 0;
    for (size_t i = 0; i < parts; i++)
        volume += volumes[i];
    return json_pack("{sI so so}", "parts", (json_int_t)parts, "volume", points_measure(volume), "deviation",
                     points_measure(*deviation));
}

static const PublicArray arrays[] = {
    {"vertices", ARRAY_F64, "[vertices, 3]", "Of one part after another."},
    {"faces", ARRAY_I32, "[triangles, 3]", "Outward triangles, which count their own part's vertices."},
    {"vertex_starts", ARRAY_I32, "[parts + 1]", "Where each part begins in vertices."},
    {"face_starts", ARRAY_I32, "[parts + 1]", "Where each part begins in faces."},
    {"volumes", ARRAY_F64, "[parts]", "Each part's volume."},
    {0},
};

static const Example examples[] = {
    {"A mug", "{" MUG_MESH "}"},
    {"A chair", "{" CHAIR_MESH "}"},
    {"A cloud in one part",
     "{\"mesh\": {\"distribution\": \"ball\", \"count\": 20000, \"dimensions\": 3}, \"max_parts\": 1}"},
    {0},
};

const JobType collider_type = {
    .name = "collider",
    .description =
        "Cuts a mesh into convex parts with few vertices, which stand in for it in a physics engine.",
    .params = collider_params,
    .params_size = sizeof(ColliderParams),
    .formats = collider_formats,
    .arrays = arrays,
    .examples = examples,
    .trials = collider_trials,
    .settle = collider_settle,
    .estimate = collider_estimate,
    .load = collider_load,
    .run = collider_run,
    .summary = summary,
};
