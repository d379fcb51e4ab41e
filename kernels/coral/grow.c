// Diffusion-limited aggregation (Witten and Sander 1981) with many walkers at once.
//
// A round has two steps. First every walker makes some moves, while the colony stays as it is. A walker that
// sticks claims its site, and lists the cells that it would be the first to occupy. Then the winners' cells
// are stamped into the field.
//
// A loser finds its site taken, backs off and walks on. Dropping it would starve the colony's tips, where
// most contests are. Particles are listed in whatever order threads arrive, and are sorted afterwards by
// round and site, so no race reaches the result.
//
// Next to the colony a move is one lattice step. In open water a walker jumps instead, to a random point on
// the largest empty sphere around it. That is exact, because a random walk is equally likely to leave a
// sphere at any point.
#include "kernels/coral/grow.h"

#include "kernels/coral/front.h"
#include "kernels/math/random.h"

// A walker this many launch radii away has forgotten which side it left from.
#define LOST_RADII 16
#define FARTHEST_WALK (1 << 20) // keeps a brick's coordinates within its key

// The nearness that an occupied cell gives to the cell at an offset from it. Level 0 measures from site to
// site, and the other levels measure the gap between the two cells.
KERNEL_FN int nearness_at_offset(bool is_finest, int x, int y, int z) {
    const int site_limits[7] = {25, 20, 16, 12, 9, 6, 2}, gap_limits[7] = {16, 12, 9, 6, 4, 2, 1};
    const int offsets[3] = {x, y, z};
    int squared = 0, nearness = x == 0 && y == 0 && z == 0;
    for (int axis = 0; axis < 3; axis++) {
        int apart = MAX(offsets[axis], -offsets[axis]);
        apart = is_finest ? apart : MAX(apart - 1, 0);
        squared += apart * apart;
    }
    for (int limit = 0; limit < 7; limit++)
        nearness += squared < (is_finest ? site_limits[limit] : gap_limits[limit]);
    return nearness;
}

KERNEL(coral_make_stencils, TableArgs) {
    int word = i % BRICK_WORDS, brick = i / BRICK_WORDS % STAMP_BRICKS,
        source = i / BRICK_WORDS / STAMP_BRICKS;
    uint64_t bytes = 0;
    for (int byte = 0; byte < 8; byte++) {
        int place = 8 * word + byte;
        int x = 4 * (brick % 3 - 1) + (place & 3) - (source & 3);
        int y = 4 * (brick / 3 % 3 - 1) + (place >> 2 & 3) - (source >> 2 & 3);
        int z = 4 * (brick / 9 - 1) + (place >> 4) - (source >> 4 & 3);
        bytes |= ((1ULL << nearness_at_offset(source < BRICK_CELLS, x, y, z)) - 1) << 8 * byte;
    }
    a->stencils[i] = bytes;
}

// A Fibonacci lattice, which is uniform in area.
KERNEL(coral_make_directions, TableArgs) {
    double y = (i + 0.5) / CORAL_DIRECTIONS, ring = sqrt(1 - y * y), turn = (i + 0.5) * 0.6180339887498949;
    double sine, cosine;
    math_sincos((turn - math_floor(turn)) * (MATH_PI / 2), &sine, &cosine);
    Direction direction = {(float)(ring * cosine), (float)y, (float)(ring * sine), 0};
    a->directions[i] = direction;
}

// Stamps one of the bricks around a cell. Returns whether this call made the cell occupied.
KERNEL_FN bool stamp_brick(const GrowArgs *a, Site site, int level, int neighbour) {
    Site cell = site_shifted(site, level), brick = site_shifted(cell, 2);
    int source = (level > 0) * BRICK_CELLS + field_place_in_brick(cell);
    const uint64_t *stencil = a->field.stencils + (source * STAMP_BRICKS + neighbour) * BRICK_WORDS;
    uint64_t missing[BRICK_WORDS], any = 0;
    for (int word = 0; word < BRICK_WORDS; word++) {
        missing[word] = stencil[word];
        any |= missing[word];
    }
    if (!any)
        return false;
    brick.x += neighbour % 3 - 1;
    brick.y += neighbour / 3 % 3 - 1;
    brick.z += neighbour / 9 - 1;
    uint64_t *cells = field_claim(&a->field, brick, level, &a->tally->bricks);
    if (!cells) {
        atomic_or_u32(&a->tally->overflowed, 1);
        return false;
    }
    for (int word = 0; word < BRICK_WORDS; word++)
        missing[word] &= ~cells[word];
    bool is_first = false;
    for (int word = 0; word < BRICK_WORDS; word++) {
        uint64_t occupied = missing[word] & 0x8080808080808080ULL;
        if (occupied)
            is_first = (occupied & ~atomic_or_u64(&cells[word], missing[word])) != 0;
        else if (missing[word])
            atomic_or_u64(&cells[word], missing[word]);
    }
    return is_first;
}

// Whichever particle occupies a cell first stamps all around it, and goes on to the next level.
KERNEL_HEAVY(coral_mark_sites, GrowArgs) {
    for (int level = 0; level < FIELD_LEVELS && stamp_brick(a, a->sites[i], level, STAMP_MIDDLE); level++)
        for (int neighbour = 0; neighbour < STAMP_BRICKS; neighbour++)
            stamp_brick(a, a->sites[i], level, neighbour);
}

// Uses the lowest 13 bits.
KERNEL_FN Direction pick_direction(const GrowArgs *a, uint32_t bits) {
    Direction direction = a->directions[bits >> 3 & (CORAL_DIRECTIONS - 1)];
    direction.x *= (float)(1 - (int)(bits << 1 & 2));
    direction.y *= (float)(1 - (int)(bits & 2));
    direction.z *= (float)(1 - (int)(bits >> 1 & 2));
    return direction;
}

// Rounds halves away from zero, so that opposite jumps are equally long.
KERNEL_FN int32_t nearest_whole(float value) {
    return (int32_t)(value + copysignf(0.5F, value));
}

// A walker that would end below the floor is reflected. The jump is still safe, because the colony's mirror
// image is never nearer to the walker than the colony itself.
KERNEL_FN Site moved(const GrowArgs *a, Site site, Direction direction, float length) {
    site.x += nearest_whole(direction.x * length);
    site.y += nearest_whole(direction.y * length);
    site.z += nearest_whole(direction.z * length);
    site.y = MAX(site.y, 2 * a->mirror - 1 - site.y);
    return site;
}

// A walker from far away is equally likely to cross a nearer sphere at any point, if it gets there at all. So
// there is no need to launch one from beyond `enough`.
KERNEL_FN uint32_t launch_radius(const GrowArgs *a, uint32_t colony) {
    uint32_t enough = 3 * colony + 16;
    uint32_t upstream = a->drift_speed > 0 ? colony / 2 : 0; // a current needs room to act
    uint32_t wanted = a->spawn_radius ? a->spawn_radius : colony + upstream + a->spawn_distance;
    return MIN(wanted, enough);
}

typedef struct {
    uint32_t number, walkers, particles;
} Round;

// A fan's far edge moves fastest, so of two directions it takes the higher.
KERNEL_FN FrontDraw draw_at_front(const GrowArgs *a, uint64_t bits) {
    Direction one = pick_direction(a, (uint32_t)bits), other = pick_direction(a, (uint32_t)(bits >> 13));
    float one_ring = sqrtf(one.x * one.x + one.z * one.z),
          other_ring = sqrtf(other.x * other.x + other.z * other.z);
    bool takes_other = a->habit.form == CORAL_FAN && other.z * one_ring > one.z * other_ring;
    float ring = takes_other ? other_ring : one_ring;
    FrontDraw draw = {0,
                      0,
                      (takes_other ? other.x : one.x) / ring,
                      (takes_other ? other.z : one.z) / ring,
                      (float)(bits >> 32 & 0xffff) / 0x10000,
                      (float)(bits >> 48) / 0x10000};
    return draw;
}

KERNEL_FN void launch_at_front(const GrowArgs *a, const Round *round, Walker *walker, Group *group,
                               uint64_t bits) {
    uint32_t seed = (uint32_t)((bits >> 32) * a->seed_count >> 32);
    FrontDraw draw = draw_at_front(a, random_mix(bits));
    draw.progress = (float)round->particles / (float)a->target;
    draw.noise = habit_noise(&a->habit, seed);
    Vec3 at = a->habit.form == CORAL_FAN
                  ? front_of_fan(&a->habit, &draw)
                  : front_of_table(&a->habit, &draw, (float)a->target / (float)a->seed_count);
    Direction offset = {at.x, at.y, at.z, 0};
    walker->group = a->group_of_seed[seed];
    *group = a->groups[walker->group];
    walker->from = walker->at = moved(a, a->seeds[seed], offset, 1);
    walker->level = 0;
    walker->moves = 1;
}

KERNEL_FN void launch(const GrowArgs *a, Walker *walker, Group *group, uint64_t bits) {
    uint32_t seed = (uint32_t)((bits >> 32) * a->seed_count >> 32);
    walker->group = a->group_of_seed[seed];
    *group = a->groups[walker->group];
    uint32_t radius = launch_radius(a, group->radius);
    Site centre = a->spawn_radius ? a->seeds[seed] : group->centre;
    Direction direction = pick_direction(a, (uint32_t)bits);
    walker->at = moved(a, centre, direction, (float)radius);
    // Where the colony has overgrown a fixed sphere, the walker starts at the first gap farther out.
    while (a->spawn_radius && field_nearness(&a->field, walker->at, 0) == NEAR_OCCUPIED)
        walker->at = moved(a, centre, direction, (float)++radius);
    walker->from = walker->at;
    walker->level = (uint16_t)MAX(bits_needed(radius) - 4, 0);
    walker->moves = 1;
}

// Tilts a jump's direction with the current. The true directions follow the von Mises-Fisher distribution.
// This matches its mean for short jumps, and its spread for long ones.
KERNEL_FN Direction lean_downstream(const GrowArgs *a, Direction direction, float length) {
    float lean = length / sqrtf(4 + 3 * a->drift_speed * length);
    direction.x += lean * a->drift[0];
    direction.y += lean * a->drift[1];
    direction.z += lean * a->drift[2];
    float squared = direction.x * direction.x + direction.y * direction.y + direction.z * direction.z;
    float scale = 1 / sqrtf(squared + 1e-12F);
    Direction leaning = {direction.x * scale, direction.y * scale, direction.z * scale, 0};
    return leaning;
}

KERNEL_FN Direction pick_step(const GrowArgs *a, uint32_t bits) {
    uint32_t axis = (bits >> 16) * 3 >> 16;
    float bias = axis == 0 ? a->drift[0] : axis == 1 ? a->drift[1] : a->drift[2];
    float sign = copysignf(1, bias * 32768 + 32767.5F - (float)(bits & 65535));
    Direction step = {sign * (float)(axis == 0), sign * (float)(axis == 1), sign * (float)(axis == 2), 0};
    return step;
}

KERNEL_FN bool may_take(const GrowArgs *a, Site site, uint32_t luck) {
    if (!site_is_within(site, a->low, a->high))
        return false;
    for (uint32_t seed = 0; seed < a->seed_count; seed++)
        if (habit_allows(&a->habit, site, a->seeds[seed], seed, luck))
            return true;
    return false;
}

// Two sites may share a claim. The walker that loses to another site just tries again next round.
KERNEL_FN uint64_t *claim_of(const GrowArgs *a, const Round *round, Site site) {
    return &a->claims[(uint64_t)site_hash(site, 0) * CORAL_CLAIMS(round->walkers) >> 32];
}

// The greatest bid wins. Any bid of this round beats those of earlier rounds, and within a round the walker
// with the lowest id wins.
KERNEL_FN uint64_t bid_of(const Round *round, uint32_t walker) {
    return (uint64_t)round->number << 32 | ~walker;
}

// Claims the site, and lists its cell on each level where that is still empty.
KERNEL_FN void settle(const GrowArgs *a, const Round *round, uint32_t walker, Site site) {
    atomic_max_u64(claim_of(a, round, site), bid_of(round, walker));
    uint32_t levels = 1;
    while (levels < FIELD_LEVELS && field_nearness(&a->field, site, levels) != NEAR_OCCUPIED)
        levels++;
    Stamp *stamps = a->stamps + atomic_add_u32(&a->tally->stamps[round->number % 2], levels);
    for (uint32_t level = 0; level < levels; level++) {
        Stamp stamp = {site, walker, level};
        stamps[level] = stamp;
    }
}

// Returns whether the walker sticks where it is.
KERNEL_FN bool move_walker(const GrowArgs *a, Walker *walker, uint64_t bits) {
    Direction direction = pick_direction(a, (uint32_t)bits);
    int level = walker->level, nearness = field_nearness(&a->field, walker->at, level);
    bool steps = level == 0 && nearness >= NEAR_STEP;
    if (level == 0 && nearness == NEAR_OCCUPIED) {
        // It has stepped into the colony and bounces back, or else the colony has grown over it.
        walker->moves = site_equal(walker->at, walker->from) ? 0 : walker->moves;
        walker->at = walker->from;
        return false;
    }
    if (level == 0 && nearness == NEAR_TOUCHING && (uint32_t)(bits >> 33) < a->sticking &&
        may_take(a, walker->at, (uint32_t)bits))
        return true;
    float length = (float)(field_clearance(nearness) << level) * (1.0F / 16);
    if (steps)
        direction = pick_step(a, (uint32_t)bits);
    else if (a->drift_speed > 0)
        direction = lean_downstream(a, direction, length);
    Site to = moved(a, walker->at, direction, steps ? 1 : length);
    if (length > 0 || steps) {
        walker->from = walker->at;
        walker->at = to;
        walker->moves++;
    }
    // The finest level that can see the colony gives the longest jump.
    level += (nearness == NEAR_NOTHING) - (nearness >= NEAR_FINER_LEVEL);
    walker->level = (uint16_t)CLAMP(level, 0, FIELD_LEVELS - 1);
    return false;
}

KERNEL_FN int64_t lost_distance_squared(const Group *group) {
    int64_t distance = MIN(LOST_RADII * (group->radius + 4), FARTHEST_WALK);
    return distance * distance;
}

KERNEL_FN void walk(const GrowArgs *a, const Round *round, uint32_t id) {
    Walker walker = a->walkers[id];
    Group group = a->groups[walker.group];
    uint64_t stream = random_hash(a->seed, (uint64_t)round->number << 32 | id);
    bool sticks = false, is_at_front = a->has_front && id % CORAL_FAR_WALKER != 0;
    uint32_t most_moves = is_at_front ? MIN(a->max_steps, (uint32_t)CORAL_FRONT_MOVES) : a->max_steps;
    for (int move = 0; move < CORAL_ROUND_MOVES && !sticks; move++) {
        if (walker.moves == 0 && is_at_front)
            launch_at_front(a, round, &walker, &group, random_mix(~stream - move));
        else if (walker.moves == 0)
            launch(a, &walker, &group, random_mix(~stream - move));
        sticks = move_walker(a, &walker, random_mix(stream + move));
        bool is_lost = site_distance_squared(walker.at, group.centre) > lost_distance_squared(&group);
        if (is_lost || walker.at.y < a->bed || walker.moves > most_moves + 1)
            walker.moves = 0;
    }
    if (sticks) {
        uint32_t radius = (uint32_t)sqrt((double)site_distance_squared(walker.at, group.centre)) + 1;
        if (radius == group.radius + 1)
            atomic_max_u32(&a->groups[walker.group].next_radius, radius);
        // A walker further out has strayed to another group's colony. Sticking there would swell its own
        // group's sphere, so it starts again.
        if (radius <= group.radius + 1)
            settle(a, round, id, walker.at);
        else
            walker.moves = 0;
    }
    a->walkers[id] = walker;
}

KERNEL_FN void stamp_and_record(const GrowArgs *a, const Round *round, uint32_t item) {
    Stamp stamp = a->stamps[item / STAMP_BRICKS];
    if (*claim_of(a, round, stamp.site) != bid_of(round, stamp.walker))
        return;
    if (stamp.level == 0 && item % STAMP_BRICKS == 0) {
        uint32_t particle = atomic_add_u32(&a->tally->particles, 1);
        a->sites[particle] = stamp.site;
        a->births[particle] = round->number;
        a->walkers[stamp.walker].moves = 0;
    }
    stamp_brick(a, stamp.site, stamp.level, item % STAMP_BRICKS);
}

TEAM_KERNEL(coral_grow_rounds, GrowArgs) {
    CoralTally *tally = a->tally;
    for (uint32_t number = tally->rounds; number < a->last_round; number++) {
        uint32_t particles = tally->particles;
        if ((particles >= a->target) | field_is_crowded(&a->field, tally))
            break;
        Round round = {number, coral_walkers(a, particles), particles};
        TEAM_FOR_SPREAD (id, round.walkers)
            walk(a, &round, id);
        team_sync(team);

        uint32_t items = tally->stamps[number % 2] * STAMP_BRICKS;
        TEAM_FOR (item, items)
            stamp_and_record(a, &round, item);
        // This goes to the threads of highest rank, which have the least other work.
        for (uint32_t group = team.size - 1 - team.rank; group < a->group_count; group += team.size)
            a->groups[group].radius = a->groups[group].next_radius;
        if (team.rank == team.size - 1) {
            tally->stamps[(number + 1) % 2] = 0;
            tally->rounds = number + 1;
            atomic_add_u64(&tally->moves, (uint64_t)round.walkers * CORAL_ROUND_MOVES);
        }
        team_sync(team);
    }
}
