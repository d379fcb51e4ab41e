// The mould is scaled until it holds a little more than the particles, and the youngest sites are left out.
#include "engine/coral/mould/cast.h"

#include "engine/coral/finish.h"
#include "engine/coral/mould/mould.h"
#include "engine/coral/site_table.h"
#include "kernels/coral/fitting.h"
#include "kernels/runtime/primitives.h"

#define SURPLUS 1.02            // a scale is good if it gives up to this many sites for each particle
#define TRIAL_PARTICLES 30000.0 // a larger coral's scale is first found at this size
#define MOST_REFINEMENTS 6      // after the mould has once held enough
#define MOST_TRIALS 40
#define MOST_LEAP 4.0       // of the scale, from one trial to the next
#define LEAST_MOULDED 200   // with fewer particles for each colony, the mould is not kept
#define LEAST_SEED_GAP 1.8F // sites, at which two points cannot round to one

#define BYTES_FOR_A_PARTICLE 80
#define BYTES_FOR_A_BEAD 220
#define REEF_BYTES_FOR_A_COLONY ((size_t)600 << 10)
#define FIXED_BYTES ((size_t)1 << 20)

typedef struct {
    Context *context;
    const CoralPlan *plan;
    Mould mould;
    Site *seeds;
    FitArgs fit;
    CastArgs args;
} Caster;

static bool is_reef(const Caster *caster) {
    return caster->plan->form == CORAL_REEF;
}

// Returns how many rows of sites their boxes have in all.
static uint32_t fit_beads(Caster *caster, float scale) {
    Context *context = caster->context;
    FitArgs *fit = &caster->fit;
    for (uint32_t colony = 0; colony < caster->plan->seed_count && is_reef(caster); colony++)
        caster->seeds[colony] = site_near(vec3_scale(caster->mould.parts[colony].origin, scale));
    fit->seeds = context_import(context, caster->seeds, caster->plan->seed_count * sizeof(Site));
    fit->scale = scale;
    caster->args.beads = fit->fitted = CONTEXT_NEW(context, CastBead, caster->args.bead_count);
    caster->args.first_rows = fit->rows = CONTEXT_NEW(context, uint32_t, caster->args.bead_count);
    fit->is_confined = CONTEXT_NEW_ZEROED(context, uint32_t, 1);
    cast_fit_beads(context, caster->args.bead_count, fit);
    return primitive_scan(context, fit->rows, caster->args.bead_count);
}

// Leaves the first offer of each site in `order`, and their number in `count`.
static void fill(Caster *caster, float scale) {
    Context *context = caster->context;
    CastArgs *args = &caster->args;
    uint32_t rows = fit_beads(caster, scale);
    args->first_offers = CONTEXT_NEW(context, uint32_t, rows);
    args->offers = NULL;
    cast_offer_rows(context, rows, args);
    uint32_t offers = args->seed_count + primitive_scan(context, args->first_offers, rows);
    args->offers = CONTEXT_NEW(context, Site, offers);
    args->makers = CONTEXT_NEW(context, uint32_t, offers);
    cast_offer_seeds(context, args->seed_count, args);
    cast_offer_rows(context, rows, args);
    context_free(context, args->first_offers);
    args->table = site_table_make(context, args->offers, offers);
    args->is_first = CONTEXT_NEW(context, uint8_t, offers);
    cast_find_firsts(context, offers, args);
    context_free(context, args->table.slots);
    args->order = CONTEXT_NEW(context, uint32_t, offers);
    args->count = primitive_compact(context, args->is_first, offers, args->order);
    context_free(context, args->is_first);
}

// A reef's seeds move with its scale, and must stay apart.
static double least_scale(const Caster *caster) {
    float nearest = INFINITY;
    const MouldPart *parts = caster->mould.parts;
    for (uint32_t one = 0; one < caster->plan->seed_count && is_reef(caster); one++)
        for (uint32_t other = 0; other < one; other++)
            nearest = MIN(nearest, vec3_length(vec3_sub(parts[one].origin, parts[other].origin)));
    return LEAST_SEED_GAP / nearest;
}

// A rough guess, since the beads' volumes are added up although they overlap.
static double first_scale(const Caster *caster) {
    double volume = 0, wanted = MIN(caster->plan->particles, TRIAL_PARTICLES);
    for (uint32_t i = 0; i < caster->mould.living_count; i++) {
        double radius = caster->mould.beads.items[i].radius;
        volume += radius * radius * radius;
    }
    return math_pow(wanted / volume, 1.0 / 3);
}

static bool fills_grid(const Caster *caster) {
    Site sides = {caster->fit.high.x - caster->fit.low.x + 1, caster->fit.high.y - caster->fit.low.y + 1,
                  caster->fit.high.z - caster->fit.low.z + 1};
    return caster->args.count >= (double)sides.x * sides.y * sides.z;
}

// Leaves the mould filled at the scale that it returns.
static float find_scale(Caster *caster) {
    double wanted = caster->plan->particles, least = least_scale(caster);
    double scale = MAX(first_scale(caster), least), too_small = 0, enough = INFINITY;
    uint64_t mark = context_mark(caster->context);
    for (int trial = 1, refinements = 0;; trial++) {
        fill(caster, (float)scale);
        double count = caster->args.count;
        bool is_enough = count >= wanted, is_last = refinements >= MOST_REFINEMENTS || scale <= least;
        if ((is_enough && (count <= SURPLUS * wanted || is_last)) || fills_grid(caster) ||
            trial == MOST_TRIALS || !context_progress(caster->context, "casting", 0.9 - 0.8 / trial))
            return (float)scale;
        context_release(caster->context, mark);
        if (is_enough)
            enough = scale;
        else
            too_small = scale;
        double leap = math_pow((1 + SURPLUS) / 2 * wanted / count, 1.0 / 3);
        scale = MAX(scale * (count < TRIAL_PARTICLES / 4 ? MIN(leap, MOST_LEAP) : leap), least);
        if (scale <= too_small || scale >= enough)
            scale = (too_small + enough) / 2;
        if (enough < INFINITY && ++refinements >= MOST_REFINEMENTS)
            scale = enough;
    }
}

static void store_mould(Caster *caster, float scale, const uint32_t *births, Result *result) {
    Mould *mould = &caster->mould;
    for (uint32_t i = 0; i < mould->beads.count; i++) {
        Bead *bead = &mould->beads.items[i];
        bool is_rock = i >= mould->living_count;
        bead->at = vec3_step(site_point(is_rock ? (Site){0} : caster->seeds[bead->colony]), bead->at, scale);
        bead->radius *= scale;
        bead->birth = is_rock ? 0 : births[i];
    }
    for (uint32_t i = 0; i < mould->part_count; i++) {
        MouldPart *part = &mould->parts[i];
        part->grain *= scale;
        part->area *= scale * scale;
        part->origin = site_point(i < caster->plan->seed_count ? caster->seeds[i] : (Site){0});
        part->floor = part->origin.y - 0.5F;
    }
    result_copy(result, caster->context, "beads", ARRAY_U32, mould->beads.count,
                sizeof(Bead) / sizeof(uint32_t), mould->beads.items);
    result_copy(result, caster->context, "mould_parts", ARRAY_U32, mould->part_count,
                sizeof(MouldPart) / sizeof(uint32_t), mould->parts);
}

static int rank_bits(const Caster *caster, float scale) {
    float widest = 0;
    for (uint32_t i = 0; i < caster->mould.living_count; i++)
        widest = MAX(widest, caster->mould.beads.items[i].radius);
    uint64_t radius = (uint64_t)fitted_radius(widest, scale);
    return bits_needed(CAST_LINK_RANKS + radius * radius);
}

static void store(Caster *caster, float scale, Result *result) {
    Context *context = caster->context;
    CastArgs *args = &caster->args;
    uint32_t count = MIN(args->count, caster->plan->particles);
    args->rank_bits = rank_bits(caster, scale);
    args->keys = CONTEXT_NEW(context, uint64_t, args->count);
    cast_make_keys(context, args->count, args);
    context_free(context, args->makers);
    primitive_sort(context, args->keys, args->order, args->count,
                   args->rank_bits + bits_needed(args->bead_count));
    args->sites = CONTEXT_NEW(context, Site, count);
    args->births = CONTEXT_NEW(context, uint32_t, args->bead_count);
    cast_take_sites(context, count, args);
    cast_find_births(context, args->bead_count, args);
    const void *const spent[] = {args->keys, args->order, args->offers};
    for (size_t i = 0; i < COUNT_OF(spent); i++)
        context_free(context, spent[i]);
    const uint32_t *births = context_fetch(context, args->births, args->bead_count * sizeof *births);
    if (context_progress(context, "measuring", 0.95))
        coral_store(context, args->sites, count, args->seed_count, result);
    uint32_t is_confined = false;
    context_download(context, &is_confined, caster->fit.is_confined, sizeof is_confined);
    bool is_like_mould = is_reef(caster) || (!is_confined && count >= LEAST_MOULDED * args->seed_count);
    if (is_like_mould && context_ok(context))
        store_mould(caster, scale, births, result);
}

static void find_bounds(Caster *caster) {
    int32_t low, high;
    coral_grid_range(caster->plan->grid_size, &low, &high);
    int32_t floor = coral_lowest_level(caster->seeds, caster->plan->seed_count);
    caster->fit.low = (Site){low, caster->plan->substrate ? floor : low, low};
    caster->fit.high = (Site){high, high, high};
}

void coral_cast(Context *context, const CoralPlan *plan, Result *result) {
    context_progress(context, "growing", 0);
    Caster caster = {context, plan, mould_grow(context, plan), coral_seeds(context, plan)};
    if (!context_progress(context, "casting", 0.1))
        return;
    caster.args = (CastArgs){.bead_count = caster.mould.living_count, .seed_count = plan->seed_count};
    caster.fit =
        (FitArgs){context_import(context, caster.mould.beads.items, caster.mould.living_count * sizeof(Bead)),
                  .has_own_floors = is_reef(&caster)};
    find_bounds(&caster);
    store(&caster, find_scale(&caster), result);
}

size_t coral_cast_memory(const CoralPlan *plan) {
    size_t bytes = FIXED_BYTES + BYTES_FOR_A_PARTICLE * (size_t)plan->particles;
    if (plan->form == CORAL_REEF)
        return bytes + REEF_BYTES_FOR_A_COLONY * plan->seed_count;
    double richness = colony_recipe(plan).richness;
    return bytes + (size_t)(BYTES_FOR_A_BEAD * mould_traits(plan->form)->beads * (richness + 0.05) *
                            plan->seed_count);
}
