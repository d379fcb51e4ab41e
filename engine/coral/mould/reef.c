// Colonies settle from the largest down, each where it has most room. Then they all grow at once. A bead that
// would touch another colony, or enter the rock, or that lies in another's shade, does not grow, nor does
// anything beyond it.
#include "engine/coral/mould/reef.h"

#include "engine/coral/mould/rock.h"
#include "engine/coral/mould/room.h"

#define AREA_OF_A_COLONY 0.78F
#define USUAL_COLONIES 32.0F // with more, each is less intricate
#define LARGEST 1.2F         // of the sizes, by which each kind's reach is multiplied
#define SMALLEST 0.55F
#define SETTLING_TRIES 48
#define BACK_LIKING 0.5F // room that a tall form gives up to stand at the back
// Round the root of a form that can give way, no other colony settles within this share of its reach.
#define CORE_SHARE 0.16F
#define ROOTED_AGE 0.25F   // until which a colony may grow within the rock, or in the shade
#define SHADE_DEATHS 0.25F // the share of the beads in the shade that do not grow

typedef struct {
    CoralForm form;
    float reach;   // of its farthest bead from its root
    float breadth; // the same, as seen from above
    float richness;
    float tallness; // from -1 for one that likes the front to 1 for one that likes the back
} ReefKind;

static const ReefKind kinds[] = {
    {CORAL_STAGHORN, 1.8F, 1.0F, 0.55F, 0.4F},
    {CORAL_BRAIN, 0.72F, 0.72F, 0.6F, -0.8F},
    {CORAL_PLATE, 1.05F, 1.0F, 0.3F, 0},
    {CORAL_FAN, 2.4F, 0.6F, 0.6F, 1},
    {CORAL_CAULIFLOWER, 0.72F, 0.72F, 0.45F, -0.6F},
    {CORAL_TABLE, 1.25F, 1.1F, 0.5F, 0.2F},
    {CORAL_COLUMN, 2.1F, 0.45F, 1.6F, 0.7F},
    {CORAL_BRANCHING, 0.95F, 0.8F, 0.5F, -0.2F},
    {CORAL_MASSIVE, 0.66F, 0.66F, 0.3F, -0.4F},
};

typedef struct {
    const ReefKind *kind;
    float size;
    float breadth, core; // the radii of the ground that it would like, and of what it must have
    float turn;          // in degrees
    Beads beads;         // as it would grow alone
} Settler;

typedef struct {
    Mould *mould;
    const CoralPlan *plan;
    Dice dice;
    Rock rock;
    Settler *settlers;
    Recipe recipe;
} Reef;

static const ReefKind *kind_of_form(CoralForm form) {
    const ReefKind *kind = kinds;
    while (kind->form != form)
        kind++;
    return kind;
}

static float level_distance(Vec3 one, Vec3 other) {
    return vec3_length(vec3(one.x - other.x, 0, one.z - other.z));
}

// The least room between a settler at this point and the earlier ones, and how much its core would overlap
// theirs.
static float room_at(const Reef *reef, uint32_t colony, Vec3 at, float *overlap) {
    const Settler *own = &reef->settlers[colony];
    float room = own->breadth;
    *overlap = 0;
    for (uint32_t earlier = 0; earlier < colony; earlier++) {
        const Settler *other = &reef->settlers[earlier];
        float distance = level_distance(at, reef->mould->parts[earlier].origin);
        room = MIN(room, distance - own->breadth - other->breadth);
        *overlap = MAX(*overlap, own->core + other->core - distance);
    }
    return room;
}

// If no point is free of the others' cores it looks further out, where the floor is bare.
static Vec3 find_place(Reef *reef, uint32_t colony) {
    Vec3 best = {0};
    float best_score = -INFINITY;
    for (int attempt = 0; attempt < SETTLING_TRIES || best_score == -INFINITY; attempt++) {
        float out = sqrtf(dice_between(&reef->dice, 0, 1)) *
                    (1 + 0.01F * (float)MAX(attempt - SETTLING_TRIES, 0)),
              overlap;
        Vec3 toward = vec3_scale(direction_at(90, dice_between(&reef->dice, 0, 360)), out);
        Vec3 at = vec3(toward.x * reef->rock.width, 0, toward.z * reef->rock.depth);
        float score = room_at(reef, colony, at, &overlap) -
                      BACK_LIKING * reef->settlers[colony].kind->tallness * toward.z - 0.25F * out * out;
        if (overlap <= 0 && score > best_score) {
            best = at;
            best_score = score;
        }
    }
    return best;
}

// Its foot is sunk as far as the lowest ground round it, so that none of its flat underside shows.
static float level_of_foot(const Reef *reef, Vec3 at, float radius) {
    const int probes = 8;
    const float sinking = 0.03F;
    float level = rock_level(&reef->rock, at.x, at.z), lowest = level;
    for (int probe = 0; probe < probes; probe++) {
        Vec3 beside = vec3_step(at, direction_at(90, 360.0F * (float)probe / probes), radius);
        lowest = MIN(lowest, rock_level(&reef->rock, beside.x, beside.z));
    }
    return MAX(MAX(lowest, level - 0.3F * radius) - sinking, 0.0F);
}

static float reach_of(const Beads *beads) {
    float reach = 0;
    for (uint32_t i = 0; i < beads->count; i++)
        reach = MAX(reach, vec3_length(beads->items[i].at) + beads->items[i].radius);
    return reach;
}

static float richness_of(const Reef *reef, const ReefKind *kind, float size) {
    return kind->richness * size * MIN(sqrtf(USUAL_COLONIES / (float)reef->plan->seed_count), 1.0F);
}

// A dome stands on stones of its own, in case it overhangs the rock.
static void prop_up(Reef *reef, Vec3 origin, float radius) {
    const int stones = 9;
    for (int i = 0; i < stones; i++) {
        Vec3 at = vec3_step(origin, direction_at(90, 360.0F * (float)i / stones), 0.62F * radius);
        float size = radius * dice_between(&reef->dice, 0.36F, 0.48F);
        for (at.y -= 0.7F * size;
             at.y > -size && at.y + size > rock_level(&reef->rock, at.x, at.z) - 0.5F * size; at.y -= size)
            beads_add(&reef->rock.stones,
                      (Bead){vec3(at.x, MAX(at.y, 0.0F), at.z), size, 0.2F, .parent = -1});
    }
}

// A fan faces the viewer, as it would the current.
static void settle(Reef *reef, uint32_t colony, uint32_t first_kind) {
    const ReefKind *kind = &kinds[(first_kind + colony) % COUNT_OF(kinds)];
    const MouldTraits *traits = mould_traits(kind->form);
    float size = (float)math_mix(LARGEST, SMALLEST, sqrt((double)colony / reef->plan->seed_count)) *
                 dice_between(&reef->dice, 0.9F, 1.1F);
    Settler *settler = &reef->settlers[colony];
    *settler = (Settler){kind, size, size * kind->breadth,
                         size * kind->reach * (traits->is_dome ? 1.08F : CORE_SHARE)};
    Vec3 origin = find_place(reef, colony);
    origin.y = level_of_foot(reef, origin, settler->core);
    settler->turn = dice_between(&reef->dice, -1, 1) * (kind->form == CORAL_FAN ? 35 : 180);
    Color color =
        traits->colors[(colony / COUNT_OF(kinds) + random_hash(reef->plan->seed, kind->form)) % REEF_COLORS];
    reef->mould->parts[colony] = (MouldPart){kind->form, color, .origin = origin};
    if (traits->is_dome)
        prop_up(reef, origin, size * kind->reach);
}

// Grows the brain corals, or all the others.
static void grow_alone(Reef *reef, bool brains) {
    Context *context = reef->mould->beads.context;
    for (uint32_t colony = 0; colony < reef->plan->seed_count && context_ok(context); colony++) {
        Settler *settler = &reef->settlers[colony];
        if ((settler->kind->form == CORAL_BRAIN) != brains)
            continue;
        settler->beads = (Beads){context};
        reef->recipe.dice = (Dice){random_hash(reef->plan->seed, colony)};
        reef->recipe.richness = richness_of(reef, settler->kind, settler->size);
        colony_grow(&settler->beads, settler->kind->form, &reef->recipe);
    }
}

// Scales each colony to its size.
static void gather(Reef *reef) {
    Mould *mould = reef->mould;
    uint32_t count = 0;
    for (uint32_t colony = 0; colony < reef->plan->seed_count; colony++)
        count += reef->settlers[colony].beads.count;
    beads_reserve(&mould->beads, count);
    for (uint32_t colony = 0; colony < reef->plan->seed_count; colony++) {
        const Settler *settler = &reef->settlers[colony];
        mould->parts[colony].grain = settler->size * settler->kind->reach / reach_of(&settler->beads);
        colony_append(&mould->beads, &settler->beads, colony, settler->turn, mould->parts[colony].grain);
        context_free(mould->beads.context, settler->beads.items);
    }
    colonies_put_in_order(&mould->beads, NULL);
}

// Where a bead is in the reef, and how far its flesh may reach.
static Bead in_reef(const Mould *mould, Bead bead) {
    const MouldPart *part = &mould->parts[bead.colony];
    bead.at = vec3_add(bead.at, part->origin);
    bead.radius += mould_traits(part->form)->blend * part->grain / 2;
    return bead;
}

// The domes have their room from the start, and every colony has that of its root.
static Room open_room(const Reef *reef) {
    const Mould *mould = reef->mould;
    Box3 box = box3_empty();
    for (uint32_t i = 0; i < mould->beads.count; i++) {
        Bead bead = in_reef(mould, mould->beads.items[i]);
        box = box3_with_ball(box, bead.at, bead.radius);
    }
    Room room = room_open(mould->beads.context, box);
    for (uint32_t i = 0; i < reef->rock.stones.count && room.owners; i++)
        room_add_rock(&room, reef->rock.stones.items[i].at, reef->rock.stones.items[i].radius * 0.8F);
    for (uint32_t colony = 0; colony < reef->plan->seed_count && room.owners; colony++) {
        const MouldPart *part = &mould->parts[colony];
        float radius = mould_traits(part->form)->is_dome ? reef->settlers[colony].core
                                                         : in_reef(mould, mould->beads.items[colony]).radius;
        room_take(&room, part->origin, radius, (uint8_t)(colony + 1));
    }
    return room;
}

static bool try_to_grow(Reef *reef, Room *room, const Bead *bead) {
    uint8_t owner = (uint8_t)(bead->colony + 1);
    bool is_rooted = bead->age < ROOTED_AGE;
    return (is_rooted || !room_is_rock(room, bead->at)) &&
           (is_rooted || !room_is_shaded(room, bead->at, owner) ||
            dice_between(&reef->dice, 0, 1) > SHADE_DEATHS) &&
           room_claim(room, bead->at, bead->radius, owner);
}

static void compete(Reef *reef) {
    Beads *beads = &reef->mould->beads;
    Room room = open_room(reef);
    uint8_t *is_kept = CONTEXT_NEW_HOST(beads->context, uint8_t, beads->count);
    if (!context_ok(beads->context))
        return;
    for (uint32_t i = 0; i < beads->count; i++) {
        Bead bead = in_reef(reef->mould, beads->items[i]);
        bool has_room = bead.parent < 0 || mould_traits(reef->mould->parts[bead.colony].form)->is_dome;
        is_kept[i] = has_room || (is_kept[bead.parent] && try_to_grow(reef, &room, &bead));
    }
    colonies_put_in_order(beads, is_kept);
    context_free(beads->context, room.owners);
}

void reef_grow(Mould *mould, const CoralPlan *plan) {
    Context *context = mould->beads.context;
    uint32_t count = plan->seed_count;
    Reef reef = {mould,
                 plan,
                 {random_hash(plan->seed, count)},
                 rock_heap(context, ~plan->seed, AREA_OF_A_COLONY * (float)count),
                 CONTEXT_NEW_HOST(context, Settler, count),
                 colony_recipe(plan)};
    reef.recipe.is_afloat = false;
    reef.recipe.lean = vec3(0, 0, 0);
    MazeArgs maze = crests_start(context, plan->seed, richness_of(&reef, kind_of_form(CORAL_BRAIN), 1));
    uint32_t first_kind = (uint32_t)(random_hash(plan->seed, UINT32_MAX) % COUNT_OF(kinds));
    for (uint32_t colony = 0; colony < count && context_ok(context); colony++)
        settle(&reef, colony, first_kind);
    grow_alone(&reef, false);
    reef.recipe.crests = crests_finish(context, &maze);
    grow_alone(&reef, true);
    if (context_ok(context))
        gather(&reef);
    if (context_ok(context))
        compete(&reef);
    mould->living_count = mould->beads.count;
    mould->parts[count] = (MouldPart){CORAL_REEF, mould_traits(CORAL_REEF)->colors[0], ROCK_GRAIN};
    beads_reserve(&mould->beads, mould->living_count + reef.rock.stones.count);
    colony_append(&mould->beads, &reef.rock.stones, count, 0, 1);
}
