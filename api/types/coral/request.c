#include "api/types/coral/request.h"

#include <stdio.h>

#define FIELD(name) offsetof(CoralParams, name)

static const char *const form_names[] = {
    [CORAL_CLASSIC] = "classic",   [CORAL_BRANCHING] = "branching", [CORAL_TABLE] = "table",
    [CORAL_FAN] = "fan",           [CORAL_MASSIVE] = "massive",     [CORAL_COLUMN] = "column",
    [CORAL_STAGHORN] = "staghorn", [CORAL_BRAIN] = "brain",         [CORAL_CAULIFLOWER] = "cauliflower",
    [CORAL_PLATE] = "plate",       [CORAL_REEF] = "reef",           NULL,
};

const Param coral_params[] = {
    {"seed", PARAM_INTEGER, FIELD(seed), "0", 0, PARAM_MAX_SEED,
     .description = "Picks the coral; the same seed always grows the same one."},
    {"particles", PARAM_INTEGER, FIELD(particles), "20000", 1, CORAL_MAX_PARTICLES,
     .description = "The exact number of particles, seeds included."},
    {"form", PARAM_CHOICE, FIELD(form), "\"classic\"", .choices = form_names,
     .description = "The kind of coral, which shapes its growth and sets the defaults of the rest; classic "
                    "is free growth."},
    {"sticking_probability", PARAM_NUMBER, FIELD(sticking_probability), NULL, 0.001, 1, .group = "Growth",
     .description =
         "The chance that a walker sticks each time it touches the colony; lower is denser. 1 for classic."},
    {"seeds", PARAM_JSON, FIELD(seeds), .group = "Growth",
     .description = "How many colonies to start, or the lattice point of each. One at the origin for "
                    "classic, and 32 for a reef.",
     .schema = "{\"anyOf\": [{\"type\": \"integer\", \"minimum\": 1, \"maximum\": 4096},"
               " {\"type\": \"array\", \"minItems\": 1, \"maxItems\": 4096, \"uniqueItems\": true,"
               " \"items\": {\"type\": \"array\", \"minItems\": 3, \"maxItems\": 3,"
               " \"items\": {\"type\": \"integer\", \"minimum\": -4096, \"maximum\": 4096}}}]}"},
    {"substrate", PARAM_JSON, FIELD(substrate), .group = "Growth", .schema = "{\"type\": \"boolean\"}",
     .description = "Whether there is a floor under the lowest seed. Every form but classic has one."},
    {"drift", PARAM_JSON, FIELD(drift), .group = "Growth",
     .description = "A current [x, y, z], each from -1 to 1, that carries the walkers; the coral grows into "
                    "it. None for classic.",
     .schema = "{\"type\": \"array\", \"minItems\": 3, \"maxItems\": 3,"
               " \"items\": {\"type\": \"number\", \"minimum\": -1, \"maximum\": 1}}"},
    {"grid_size", PARAM_INTEGER, FIELD(grid_size), NULL, 1, 2 * CORAL_REACH + 1, "sites", .group = "Growth",
     .description =
         "The side of a cube about the origin that the coral must stay within; unbounded by default."},
    {"spawn_distance", PARAM_INTEGER, FIELD(spawn_distance), "5", 1, 1e6, "sites", .group = "Walkers",
     .description = "How far beyond the colony walkers start."},
    {"spawn_radius", PARAM_INTEGER, FIELD(spawn_radius), NULL, 1, 1e6, "sites", .group = "Walkers",
     .description = "Starts walkers on a fixed sphere about the seed instead; smaller is denser."},
    {"max_steps", PARAM_INTEGER, FIELD(max_steps), "100000", 1, 1e9, "moves", .group = "Walkers",
     .description = "The moves after which a walker starts again; a jump across open water is one move."},
    {0},
};

// NAN for anything but a whole number.
static double whole_value(const json_t *value) {
    double number = json_number_value(value);
    return json_is_number(value) && number == floor(number) ? number : NAN;
}

static bool read_site(const json_t *point, Site *site) {
    double at[3];
    for (size_t axis = 0; axis < 3; axis++) {
        at[axis] = whole_value(json_array_get(point, axis));
        if (!(fabs(at[axis]) <= CORAL_SEED_REACH))
            return false;
    }
    *site = (Site){(int32_t)at[0], (int32_t)at[1], (int32_t)at[2]};
    return json_array_size(point) == 3;
}

static uint32_t grid_size_of(const CoralParams *params) {
    return params->grid_size == PARAM_UNSET ? 0 : (uint32_t)params->grid_size;
}

static void check_seed_points(const CoralParams *params, Faults *faults) {
    int32_t low, high;
    coral_grid_range(grid_size_of(params), &low, &high);
    Site sites[CORAL_MAX_SEEDS];
    for (size_t i = 0; i < json_array_size(params->seeds); i++) {
        char name[32];
        snprintf(name, sizeof name, "seeds/%zu", i);
        Site *site = &sites[i];
        if (!read_site(json_array_get(params->seeds, i), site)) {
            faults_add(faults, name, "must be [x, y, z] in whole numbers from -%d to %d", CORAL_SEED_REACH,
                       CORAL_SEED_REACH);
            *site = (Site){INT32_MAX, 0, 0};
            continue;
        }
        if (MIN(site->x, MIN(site->y, site->z)) < low || MAX(site->x, MAX(site->y, site->z)) > high)
            faults_add(faults, name, "is outside the grid, which grid_size makes run from %d to %d", low,
                       high);
        size_t first = 0;
        while (!site_equal(sites[first], *site))
            first++;
        if (first < i)
            faults_add(faults, name, "is the same point as seed %zu", first);
    }
}

static double seed_count_of(const json_t *seeds) {
    return json_is_array(seeds) ? (double)json_array_size(seeds) : whole_value(seeds);
}

static void settle_seeds(CoralParams *params, uint32_t usual, Faults *faults) {
    int64_t side = grid_size_of(params), room = side ? side * side : CORAL_MAX_SEEDS;
    if (!params->seeds)
        params->seeds = json_integer(MIN(MIN(usual, params->particles), room));
    double count = seed_count_of(params->seeds);
    if (!(count >= 1 && count <= CORAL_MAX_SEEDS)) {
        faults_add(faults, "seeds", "must be a count from 1 to %d, or a list of that many [x, y, z]",
                   CORAL_MAX_SEEDS);
        return;
    }
    if (count > (double)params->particles)
        faults_add(faults, "seeds", "asks for %d seeds, but particles, which includes them, is %d",
                   (int)count, (int)params->particles);
    if (json_is_array(params->seeds))
        check_seed_points(params, faults);
    else if (count > (double)room)
        faults_add(faults, "seeds", "asks for %d seeds, but one layer of a grid_size of %d holds %d",
                   (int)count, (int)side, (int)room);
}

static bool is_drift(const json_t *drift) {
    for (size_t axis = 0; axis < 3; axis++) {
        const json_t *value = json_array_get(drift, axis);
        if (!json_is_number(value) || fabs(json_number_value(value)) > 1)
            return false;
    }
    return json_array_size(drift) == 3;
}

// A reef lays itself out, at whatever size its particles give it.
static void check_reef(const CoralParams *params, Faults *faults) {
    if (json_is_array(params->seeds) || seed_count_of(params->seeds) > CORAL_MAX_REEF_SEEDS)
        faults_add(faults, "seeds", "must be a count from 1 to %d for a reef", CORAL_MAX_REEF_SEEDS);
    if (params->grid_size != PARAM_UNSET)
        faults_add(faults, "grid_size", "cannot bound a reef; fewer particles make it smaller");
}

void coral_settle(void *fields, Faults *faults) {
    CoralParams *params = fields;
    CoralPlan usual = coral_plan(params->form);
    if (isnan(params->sticking_probability))
        params->sticking_probability = usual.sticking_probability;
    if (!params->substrate)
        params->substrate = json_boolean(usual.substrate);
    if (!json_is_boolean(params->substrate))
        faults_add(faults, "substrate", "must be true or false");
    if (!params->drift)
        params->drift = json_pack("[fff]", usual.drift[0], usual.drift[1], usual.drift[2]);
    if (!is_drift(params->drift))
        faults_add(faults, "drift", "must be [x, y, z], each a number from -1 to 1");
    settle_seeds(params, usual.seed_count, faults);
    if (params->form == CORAL_REEF)
        check_reef(params, faults);
}

CoralPlan coral_plan_of(const CoralParams *params, Site *seeds) {
    CoralPlan plan = {
        .seed = (uint64_t)params->seed,
        .particles = (uint32_t)params->particles,
        .form = params->form,
        .sticking_probability = params->sticking_probability,
        .spawn_distance = (uint32_t)params->spawn_distance,
        .spawn_radius = params->spawn_radius == PARAM_UNSET ? 0 : (uint32_t)params->spawn_radius,
        .grid_size = grid_size_of(params),
        .max_steps = (uint32_t)params->max_steps,
        .substrate = json_is_true(params->substrate),
        .seeds = json_is_array(params->seeds) ? seeds : NULL,
        .seed_count = (uint32_t)seed_count_of(params->seeds),
    };
    for (size_t axis = 0; axis < 3; axis++)
        plan.drift[axis] = json_number_value(json_array_get(params->drift, axis));
    for (size_t i = 0; plan.seeds && i < plan.seed_count; i++)
        read_site(json_array_get(params->seeds, i), &seeds[i]);
    return plan;
}
