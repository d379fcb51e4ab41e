#include "api/types/coral/formats.h"
#include "api/types/coral/request.h"
#include "api/types/coral/trials.h"
#include "engine/coral/model/stored.h"

// Below this many particles, rounds have too few walkers to keep a GPU busy.
#define GPU_PARTICLES 5000

// The times are fitted to `make bench-computing`, starting from those of the default coral.
#define CPU_START_MS 3.0
#define USUAL_CPU_MS 160.0
#define USUAL_GPU_MS 29.0
#define MOST_GPU_SPEED_UP 2000.0

// Of a form without walkers.
#define MOULD_CPU_MS 150.0 // a maze, or a reef's competition
#define CAST_CPU_MS 6e-4   // for each particle
#define MOULD_GPU_MS 25.0
#define CAST_GPU_MS 1e-5

// A form refuses many of the sites that walkers reach. Without a front, it refuses more the larger it grows.
static double form_slowdown(const CoralPlan *plan, double size) {
    static const struct {
        double at_usual_size, power;
    } slowdowns[] = {[CORAL_CLASSIC] = {1, 0},
                     [CORAL_BRANCHING] = {1.7, 0.1},
                     [CORAL_TABLE] = {1.5, 0.2},
                     [CORAL_FAN] = {2.4, 0.4}};
    return coral_has_front(plan)
               ? 1
               : slowdowns[plan->form].at_usual_size * pow(MAX(size, 1), slowdowns[plan->form].power);
}

// A walker that seldom sticks makes more work of each particle.
static double sticking_slowdown(const CoralPlan *plan) {
    return 1 + 0.024 / plan->sticking_probability;
}

static Estimate estimate(const void *params) {
    Site seeds[CORAL_MAX_SEEDS];
    CoralPlan plan = coral_plan_of(params, seeds);
    Estimate estimate = {.work_bytes = coral_memory(&plan),
                         .result_bytes = plan.particles * (sizeof(Site) + sizeof(int32_t)),
                         .prefers_gpu = plan.particles * coral_crowding(&plan) >= GPU_PARTICLES,
                         .cpu_ms = MOULD_CPU_MS + CAST_CPU_MS * plan.particles,
                         .gpu_ms = MOULD_GPU_MS + CAST_GPU_MS * plan.particles};
    if (!form_has_walkers(plan.form))
        return estimate;
    double size = (double)plan.particles / CORAL_USUAL_PARTICLES, slowdown = form_slowdown(&plan, size);
    estimate.cpu_ms = CPU_START_MS + USUAL_CPU_MS * pow(size, 1.24) * sticking_slowdown(&plan) * slowdown;
    estimate.gpu_ms = MAX(USUAL_GPU_MS * pow(size, 0.43), estimate.cpu_ms / MOST_GPU_SPEED_UP);
    return estimate;
}

static void run(Context *context, const void *params, const void *loaded, Result *result) {
    Site *seeds = CONTEXT_NEW_HOST(context, Site, CORAL_MAX_SEEDS);
    if (!seeds)
        return;
    CoralPlan plan = coral_plan_of(params, seeds);
    coral_grow(context, &plan, result);
    coral_store_habit(context, &plan, result);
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
    {"A reef", "{\"form\": \"reef\"}"},
    {"A staghorn coral", "{\"form\": \"staghorn\"}"},
    {"A brain coral", "{\"form\": \"brain\"}"},
    {"A cauliflower coral", "{\"form\": \"cauliflower\"}"},
    {"A plate coral", "{\"form\": \"plate\"}"},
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
    .description = "Grows a coral, or a whole reef, particle by particle on a lattice.",
    .params = coral_params,
    .params_size = sizeof(CoralParams),
    .formats = coral_formats,
    .arrays = arrays,
    .examples = examples,
    .trials = coral_trials,
    .settle = coral_settle,
    .estimate = estimate,
    .run = run,
    .summary = summary,
};
