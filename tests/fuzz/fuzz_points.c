// Files of points. Whatever is read is finite and within the survey, and has one hull by either method.
#include "tests/fuzz/fuzz.h"

#include "api/formats/arrays/safetensors.h"
#include "api/formats/points/points_read.h"
#include "api/formats/vector/shapes.h"
#include "engine/closest_pair/closest_pair.h"
#include "engine/hull/hull.h"

static void solve(Context *context, const PointSource *source) {
    char digests[2][DIGEST_SIZE];
    Result result = {0};
    for (HullMethod method = HULL_WIDE; method <= HULL_NARROW; method++) {
        hull_find(context, source, method, &result);
        result_digest(&result, digests[method]);
        result_free(&result);
    }
    REQUIRE(strcmp(digests[HULL_WIDE], digests[HULL_NARROW]) == 0);
    if (source->points.count > 1)
        closest_pair_find(context, source, &result);
    result_free(&result);
    REQUIRE(context->status == STATUS_OK);
}

// Keys and faces take memory beyond the survey's.
static void read_groups_and_faces(const uint8_t *bytes, size_t size) {
    static const ColumnChoice choices[] = {
        {.is_grouped = true}, {.is_grouped = true, .key_name = "name"}, {.wants_faces = true}};
    for (size_t choice = 0; choice < COUNT_OF(choices); choice++) {
        Context context;
        context_open(&context, backend_cpu(), 1);
        PointFile file = points_read(&context, bytes, size, &choices[choice]);
        uint32_t seen = 0;
        for (size_t i = 0; choices[choice].is_grouped && i < file.points.count; i++) {
            REQUIRE(file.groups[i] <= seen);
            seen += file.groups[i] == seen;
        }
        REQUIRE(seen == file.keys.count);
        for (size_t i = 0; i < 3 * (size_t)file.faces.triangle_count; i++)
            REQUIRE(file.faces.triangles[i] < file.points.count);
        context_close(&context);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const ColumnChoice choices[] = {
        {0}, {2, .numbers = {2, 0}}, {3, {"x", NULL, "z"}, {0, 1, 0}}, {.layer = "a"}};
    if (shape_format_of(bytes, size) != SHAPES_NONE) // GDAL parses those, and their survey is only a guess
        return 0;
    PointSurvey survey = points_survey(bytes, size);
    for (size_t choice = 0; choice < COUNT_OF(choices); choice++) {
        Context context;
        context_open(&context, backend_cpu(), 1);
        Points points = points_read(&context, bytes, size, &choices[choice]).points;
        REQUIRE((context.status == STATUS_OK) == (points.count > 0));
        REQUIRE(points.count <= survey.most_points && context.host_peak <= survey.memory);
        for (size_t i = 0; i < points.count * (size_t)points.dimensions; i++)
            REQUIRE(isfinite(points.coordinates[i]));
        if (choice == 0 && points.count > 0)
            solve(&context, &(PointSource){.points = points});
        context_close(&context);
    }
    read_groups_and_faces(bytes, size);
    return 0;
}
