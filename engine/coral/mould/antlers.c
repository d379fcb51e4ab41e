// Staghorn coral, as an L-system that senses its surroundings (Mech and Prusinkiewicz 1996). Every tip takes
// a step in turn: it bends toward the light and away from other limbs, now and then buds a side limb where
// there is most room, and stops if it is hemmed in.
#include "engine/coral/mould/rules.h"

// Lengths are in the radius of a tip.
#define STEP 0.9F
#define TRUNK_LENGTH 90.0F
#define BASE_RADIUS 1.9F
#define TAPER_LENGTH 34.0F // from the tip, over which a limb gains half of its extra girth
#define PALE_LENGTH 5.0F   // of a growing tip
#define LEAST_LIMB 11.0F
#define FIRST_BUD 9.5F // the least way from a fork to the next; the most is twice that
#define SENSED_ROOM 13.0F
#define LEAST_ROOM 4.2F
// Beads behind a tip that grew no longer ago than this are its own limb or its fork.
#define OWN_AGE 13.0F

#define RISE 0.007F // of a tip's direction at each step
#define WANDER 0.016F
#define SHYNESS 0.02F
#define BUD_SIDEWAYS 1.35F // over the way ahead
#define BUD_TRIES 5
#define SENSING_STRIDE 3 // only every so many beads are looked at
#define MOST_TIPS 2048

typedef struct {
    int32_t bead;
    Vec3 heading, curl;
    float left, to_bud; // the way that it has yet to go
    float grown;
} AntlerTip;

typedef struct {
    Beads *beads;
    Recipe *recipe;
    AntlerTip *tips;
    uint32_t tip_count;
} Antlers;

// How near other limbs are to a point that a tip has reached or might reach, and which way is away from them.
static float sense(const Antlers *antlers, const AntlerTip *tip, Vec3 at, Vec3 *away) {
    const Bead *beads = antlers->beads->items, *own = &beads[tip->bead];
    float nearest = SENSED_ROOM * SENSED_ROOM;
    for (uint32_t other = 0; other < antlers->beads->count; other += SENSING_STRIDE) {
        Vec3 apart = vec3_sub(at, beads[other].at);
        float squared = vec3_dot(apart, apart);
        if (squared >= SENSED_ROOM * SENSED_ROOM)
            continue;
        bool is_behind = vec3_dot(vec3_sub(beads[other].at, own->at), tip->heading) < STEP;
        if (is_behind && (own->age - beads[other].age < OWN_AGE))
            continue;
        nearest = MIN(nearest, squared);
        *away = vec3_step(*away, apart, 1 / (squared + 1));
    }
    return sqrtf(nearest);
}

static void add_tip(Antlers *antlers, int32_t bead, Vec3 heading, float length) {
    Dice *dice = &antlers->recipe->dice;
    Vec3 curl = dice_direction(dice);
    if (antlers->tip_count < MOST_TIPS)
        antlers->tips[antlers->tip_count++] =
            (AntlerTip){bead, heading, curl, length, dice_between(dice, 1, 2) * FIRST_BUD};
}

static void bud(Antlers *antlers, AntlerTip *tip) {
    Dice *dice = &antlers->recipe->dice;
    Vec3 at = antlers->beads->items[tip->bead].at, best = tip->heading;
    float most_room = 0;
    for (int attempt = 0; attempt < BUD_TRIES; attempt++) {
        Vec3 side = vec3_unit(vec3_cross(tip->heading, dice_direction(dice)), STRAIGHT_UP), away = {0};
        Vec3 heading = vec3_unit(vec3_step(tip->heading, side, BUD_SIDEWAYS), side);
        float room = sense(antlers, tip, vec3_step(at, heading, LEAST_LIMB), &away) * (1 + 0.25F * heading.y);
        if (room > most_room && heading.y > -0.1F) {
            most_room = room;
            best = heading;
        }
    }
    float length = tip->left * dice_between(dice, 0.45F, 0.9F);
    tip->to_bud = dice_between(dice, 1, 2) * FIRST_BUD;
    if (most_room > 1.5F * LEAST_ROOM)
        add_tip(antlers, tip->bead, best, MAX(length, LEAST_LIMB));
}

static void advance(Antlers *antlers, AntlerTip *tip) {
    Vec3 at = antlers->beads->items[tip->bead].at, away = {0};
    if (sense(antlers, tip, at, &away) < LEAST_ROOM && tip->grown > LEAST_LIMB) {
        tip->left = 0;
        return;
    }
    tip->curl = vec3_unit(vec3_step(tip->curl, dice_direction(&antlers->recipe->dice), 0.3F), tip->curl);
    Vec3 heading = vec3_step(vec3_step(tip->heading, STRAIGHT_UP, RISE), tip->curl, WANDER);
    tip->heading = vec3_unit(vec3_step(heading, away, SHYNESS), STRAIGHT_UP);
    tip->bead = beads_grow(antlers->beads, tip->bead, vec3_step(at, tip->heading, STEP), 0, 0);
    tip->left -= STEP;
    tip->grown += STEP;
    tip->to_bud -= STEP;
    if (tip->to_bud < 0 && tip->left > LEAST_LIMB && tip->bead >= 0)
        bud(antlers, tip);
}

// A limb's girth and colour follow from the way to its farthest tip, which its radius holds until then.
static void taper(Beads *beads, float plumpness) {
    for (uint32_t index = beads->count; index-- > 0;) {
        Bead *bead = &beads->items[index];
        float to_tip = bead->radius;
        if (bead->parent >= 0)
            beads->items[bead->parent].radius = MAX(beads->items[bead->parent].radius, to_tip + STEP);
        bead->radius = plumpness * (0.9F + BASE_RADIUS * to_tip / (to_tip + TAPER_LENGTH));
        float fade = PALE_LENGTH / (PALE_LENGTH + to_tip);
        bead->tint = 0.2F + 0.3F * TAPER_LENGTH / (to_tip + TAPER_LENGTH) + 0.5F * fade * fade;
    }
}

void grow_staghorn(Beads *beads, Recipe *recipe) {
    Antlers antlers = {beads, recipe, CONTEXT_NEW_HOST(beads->context, AntlerTip, MOST_TIPS)};
    int32_t root = beads_grow(beads, -1, vec3(0, 0, 0), 0, 0);
    int trunks = 4 + math_round(2 * MIN(recipe->richness, 1.5F));
    float turn = dice_between(&recipe->dice, 0, 360);
    for (int trunk = 0; trunk < trunks && context_ok(beads->context); trunk++)
        add_tip(&antlers, root,
                direction_at(16 + 58 * sqrtf((float)trunk / (float)(trunks - 1)),
                             turn + GOLDEN_DEGREES * (float)trunk),
                TRUNK_LENGTH * sqrtf(sqrtf(recipe->richness)) * dice_between(&recipe->dice, 0.85F, 1.1F));
    for (uint32_t before = 0; before < beads->count;) {
        before = beads->count;
        for (uint32_t tip = 0, count = antlers.tip_count; tip < count && beads->context->status == STATUS_OK;
             tip++)
            if (antlers.tips[tip].left > 0)
                advance(&antlers, &antlers.tips[tip]);
    }
    taper(beads, recipe->plumpness);
    context_free(beads->context, antlers.tips);
}
