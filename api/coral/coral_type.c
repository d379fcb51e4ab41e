#include "api/coral/formats.h"
#include "api/coral/request.h"

// Below this many particles, rounds have too few walkers to keep a GPU busy.
#define GPU_PARTICLES 5000

static Estimate estimate(const void *params) {
    CoralPlan plan = coral_plan_of(params, NULL);
    size_t result_bytes = plan.particles * (sizeof(Site) + sizeof(int32_t));
    // A walker that seldom sticks makes more work of each particle.
    double work = plan.particles * (0.9 + 0.1 / plan.sticking_probability);
    return (Estimate){result_bytes + ((size_t)1 << 20), coral_memory(&plan),
                      .prefers_gpu = work >= GPU_PARTICLES};
}

static void run(Context *context, const void *params, const void *loaded, Result *result) {
    Site *seeds = CONTEXT_NEW_HOST(context, Site, CORAL_MAX_SEEDS);
    if (!seeds)
        return;
    CoralPlan plan = coral_plan_of(params, seeds);
    coral_grow(context, &plan, result);
}

static json_t *summary(const Result *result) {
    const int32_t *bounds = result_data(result, "bounds");
    const double *measures = result_data(result, "measures");
    return json_pack("{sI s[[iii][iii]] sf sf}", "particles", (json_int_t)result_rows(result, "parents"),
                     "bounds", bounds[0], bounds[1], bounds[2], bounds[3], bounds[4], bounds[5],
                     "radius_of_gyration", measures[0], "fractal_dimension", measures[1]);
}

static const PublicArray arrays[] = {
    {"positions", ARRAY_I32, "[particles, 3]",
     "Each particle's lattice site, with y up, in order of attachment."},
    {"parents", ARRAY_I32, "[particles]", "Each particle's earliest face neighbour, or -1 for a seed."},
    {0},
};

static const Example examples[] = {
    {"A branching coral", "{\"form\": \"branching\"}"},
    {"A table coral", "{\"form\": \"table\"}"},
    {"A sea fan", "{\"form\": \"fan\"}"},
    {"A boulder coral", "{\"form\": \"massive\"}"},
    {"A pillar coral", "{\"form\": \"column\"}"},
    {"Free growth", "{\"seed\": 7}"},
    {"Growth into a current", "{\"substrate\": true, \"drift\": [0.03, -0.02, 0]}"},
    {0},
};

const JobType coral_type = {
    .name = "coral",
    .description = "Grows a coral by diffusion-limited aggregation: particles wander until they stick.",
    .params = coral_params,
    .params_size = sizeof(CoralParams),
    .formats = coral_formats,
    .arrays = arrays,
    .examples = examples,
    .settle = coral_settle,
    .estimate = estimate,
    .run = run,
    .summary = summary,
};
