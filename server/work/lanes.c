#include "server/work/lanes.h"

#include <string.h>

// Short work that turns long or stalls makes room for more, so these bound what piles up, for each slot. The
// first is for all owners together. The others are for one owner, whose light work is still let in when its
// other work no longer is.
#define MAX_UNDER_WAY 4
#define MAX_OWNED 2
#define MAX_OWNED_FOR_LIGHT 3
// The most stalled work in a lane. Each piece holds a thread.
#define MAX_STALLED 256
// Long work pauses until each piece of short work has this many cores.
#define CORES_FOR_SHORT_WORK 2

int lane_capacity(const LaneState *lane) {
    return MAX_UNDER_WAY * lane->slots + MAX_STALLED;
}

static bool is_owned_by(const Work *work, const char *owner) {
    return strcmp(work->demand.owner, owner) == 0;
}

// How many of its owner's long jobs, or writes, began before this one.
static int rank_of(const LaneState *lane, const Work *self) {
    int rank = 0;
    const Work *work;
    TAILQ_FOREACH (work, &lane->started, link)
        rank +=
            work->demand.is_long && work->began_ms < self->began_ms && is_owned_by(work, self->demand.owner);
    return rank;
}

// What is in a lane's slots. Stalled work is counted only in the fields that say so.
typedef struct {
    int longs, shorts, lights; // the light work is among the short too
    int stalled;
    int owned, owned_stalled; // by the owner in question
} Occupancy;

static Occupancy count_occupancy(const LaneState *lane, const char *owner, const Work *left_out) {
    Occupancy count = {0};
    const Work *work;
    TAILQ_FOREACH (work, &lane->started, link) {
        bool is_owned = is_owned_by(work, owner);
        if (work->state == WORK_STALLED) {
            count.stalled++;
            count.owned_stalled += is_owned;
        } else if (work != left_out) {
            count.longs += work->demand.is_long;
            count.shorts += !work->demand.is_long;
            count.lights += !work->demand.is_long && work->demand.is_light;
            count.owned += is_owned;
        }
    }
    return count;
}

static bool is_piling_up(const LaneState *lane, const Occupancy *count, const Demand *demand) {
    int most_owned = (demand->is_light ? MAX_OWNED_FOR_LIGHT : MAX_OWNED) * lane->slots;
    return count->longs + count->shorts >= MAX_UNDER_WAY * lane->slots || count->stalled >= MAX_STALLED ||
           count->owned >= most_owned || count->owned_stalled >= most_owned;
}

// Writes are not held to their slots as strictly as jobs are to --cpu-jobs. Light ones have as many slots
// again, and an owner with no write under way may always start one.
static bool has_extra_room(const LaneState *lane, const Occupancy *count, const Demand *demand) {
    return demand->lane == LANE_WRITES &&
           ((demand->is_light && count->lights < lane->slots) || count->owned + count->owned_stalled == 0);
}

// Whether a job can start at the expense of another owner's second long job, which would then pause.
static bool can_displace(const LaneState *lane, const char *owner) {
    int owners = 0;
    const Work *work;
    TAILQ_FOREACH (work, &lane->started, link) {
        if (work->demand.is_long && is_owned_by(work, owner))
            return false;
        owners += work->demand.is_long && rank_of(lane, work) == 0;
    }
    return owners < lane->long_slots;
}

static bool has_room_for_long(const LaneState *lane, const Occupancy *count, const Demand *demand) {
    int longs = count->longs + count->stalled;
    if (longs >= lane->long_slots)
        return demand->lane == LANE_CPU && lane->slots > 1 && can_displace(lane, demand->owner);
    return longs + count->shorts < lane->slots;
}

bool lanes_have_room(const LaneState lanes[LANE_COUNT], const Demand *demand, const Work *self) {
    const LaneState *lane = &lanes[demand->lane];
    Occupancy count = count_occupancy(lane, demand->owner, self);
    if (is_piling_up(lane, &count, demand))
        return false;
    if (has_extra_room(lane, &count, demand))
        return true;
    if (demand->is_long)
        return has_room_for_long(lane, &count, demand);
    return count.longs + count.shorts < lane->slots || count.shorts < lane->slots - 1;
}

// The order in which started work gets slots and cores: short before long, each owner's first long work
// before anybody's second, and otherwise the oldest first.
static bool goes_before(const LaneState lanes[LANE_COUNT], const Work *a, const Work *b) {
    if (a->demand.is_long != b->demand.is_long)
        return b->demand.is_long;
    int rank_a = a->demand.is_long ? rank_of(&lanes[a->demand.lane], a) : 0;
    int rank_b = b->demand.is_long ? rank_of(&lanes[b->demand.lane], b) : 0;
    return rank_a != rank_b ? rank_a < rank_b : a->began_ms < b->began_ms;
}

typedef struct {
    int shorts, longs;
} WorkAhead;

static WorkAhead count_ahead(const LaneState lanes[LANE_COUNT], Lane lane, const Work *self) {
    WorkAhead ahead = {0};
    const Work *work;
    TAILQ_FOREACH (work, &lanes[lane].started, link) {
        if (work->state != WORK_STALLED && goes_before(lanes, work, self)) {
            ahead.shorts += !work->demand.is_long;
            ahead.longs += work->demand.is_long;
        }
    }
    return ahead;
}

bool lanes_want_pause(const LaneState lanes[LANE_COUNT], int cores, const Work *work, bool has_allowance) {
    WorkAhead jobs = count_ahead(lanes, LANE_CPU, work);
    if (work->demand.lane == LANE_CPU && jobs.shorts + jobs.longs >= lanes[LANE_CPU].slots)
        return true;
    if (!work->demand.is_long || !has_allowance)
        return false;
    WorkAhead writes = count_ahead(lanes, LANE_WRITES, work);
    int shorts = jobs.shorts + writes.shorts;
    return shorts > 0 && CORES_FOR_SHORT_WORK * shorts + jobs.longs + writes.longs >= cores;
}
