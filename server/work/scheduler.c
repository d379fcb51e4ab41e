#include "server/work/scheduler.h"

#include "api/io/allocate.h"
#include "kernels/math/math.h"
#include "server/system/clock.h"
#include "server/work/lanes.h"

// One long job, and enough short ones that the next is always loaded when the GPU comes free.
#define GPU_SLOTS 4
#define LEAST_CPU_SLOTS 2
// Long jobs slow each other down, and each must still end within --job-timeout.
#define DEFAULT_LONG_JOBS 2
#define CORES_FOR_A_LONG_WRITE 4
#define PAUSE_ALLOWANCE_MS 3000

struct Scheduler {
    SchedulerSetup setup;
    int cores;
    pthread_mutex_t mutex; // guards the lanes, and every Work in them
    pthread_cond_t changed;
    LaneState lanes[LANE_COUNT];
};

Scheduler *scheduler_create(const SchedulerSetup *setup) {
    Scheduler *scheduler = allocate(sizeof *scheduler);
    scheduler->setup = *setup;
    scheduler->cores = MAX(backend_cpu_count(), setup->threads);
    pthread_mutex_init(&scheduler->mutex, NULL);
    pthread_cond_init(&scheduler->changed, NULL);

    int cpu_slots = MAX(backend_cpu_count(), LEAST_CPU_SLOTS);
    LaneState *lanes = scheduler->lanes;
    lanes[LANE_GPU] = (LaneState){GPU_SLOTS, 1};
    lanes[LANE_CPU] = setup->cpu_jobs > 0 ? (LaneState){setup->cpu_jobs, setup->cpu_jobs}
                                          : (LaneState){cpu_slots, DEFAULT_LONG_JOBS};
    lanes[LANE_WRITES] = (LaneState){cpu_slots, MAX(cpu_slots / CORES_FOR_A_LONG_WRITE, LEAST_CPU_SLOTS)};
    for (LaneState *lane = lanes; lane < lanes + LANE_COUNT; lane++) {
        TAILQ_INIT(&lane->waiting);
        TAILQ_INIT(&lane->started);
    }
    return scheduler;
}

void scheduler_destroy(Scheduler *scheduler) {
    if (!scheduler)
        return;
    for (int lane = 0; lane < LANE_COUNT; lane++)
        turns_free(&scheduler->lanes[lane].turns);
    free(scheduler);
}

int scheduler_capacity(const Scheduler *scheduler, Lane lane) {
    return lane_capacity(&scheduler->lanes[lane]);
}

int scheduler_long_slots(const Scheduler *scheduler, Lane lane) {
    return scheduler->lanes[lane].long_slots;
}

static void enter_slot(Scheduler *scheduler, Work *work) {
    LaneState *lane = &scheduler->lanes[work->demand.lane];
    TAILQ_INSERT_TAIL(&lane->started, work, link);
    work->state = WORK_COMPUTING;
    work->began_ms = clock_ms();
    work->allowance = allowance_start(PAUSE_ALLOWANCE_MS);
    turns_note_served(&lane->turns, &work->demand);
}

static void leave(Scheduler *scheduler, Work *work) {
    LaneState *lane = &scheduler->lanes[work->demand.lane];
    if (work->state != WORK_OUTSIDE)
        TAILQ_REMOVE(work->state == WORK_WAITING ? &lane->waiting : &lane->started, work, link);
    work->state = WORK_OUTSIDE;
    work->context = NULL;
}

static Work *next_to_start(const Scheduler *scheduler, const LaneState *lane) {
    Choice choice = {0};
    Work *work;
    TAILQ_FOREACH (work, &lane->waiting, link)
        if (lanes_have_room(scheduler->lanes, &work->demand, NULL))
            choice_consider(&choice, &lane->turns, &work->demand);
    const Demand *winner = choice_winner(&choice, &lane->turns);
    TAILQ_FOREACH (work, &lane->waiting, link)
        if (&work->demand == winner)
            break;
    return work;
}

static void start_waiting_work(Scheduler *scheduler, LaneState *lane) {
    for (Work *work; (work = next_to_start(scheduler, lane));) {
        leave(scheduler, work);
        enter_slot(scheduler, work);
        if (work->start)
            work->start(work->user);
    }
}

static int count_computing(const LaneState *lane) {
    int count = 0;
    const Work *work;
    TAILQ_FOREACH (work, &lane->started, link)
        count += work->state == WORK_COMPUTING;
    return count;
}

// A job on the GPU needs cores only in short bursts, so it gets a share without shrinking the others'.
static void share_out_cores(Scheduler *scheduler) {
    int on_cpu =
        count_computing(&scheduler->lanes[LANE_CPU]) + count_computing(&scheduler->lanes[LANE_WRITES]);
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        int sharers = lane == LANE_GPU ? on_cpu + 1 : MAX(on_cpu, 1);
        const Work *work;
        TAILQ_FOREACH (work, &scheduler->lanes[lane].started, link)
            if (work->context)
                work->context->cores = work->state == WORK_PAUSED ? 1 : MAX(scheduler->cores / sharers, 1);
    }
}

// Follows every change, with the mutex held.
static void settle(Scheduler *scheduler) {
    for (int lane = 0; lane < LANE_COUNT; lane++)
        start_waiting_work(scheduler, &scheduler->lanes[lane]);
    share_out_cores(scheduler);
    pthread_cond_broadcast(&scheduler->changed);
}

// Ends a change that may have made room in `lane`.
static void settle_and_unlock(Scheduler *scheduler, Lane lane) {
    settle(scheduler);
    pthread_mutex_unlock(&scheduler->mutex);
    if (lane != LANE_WRITES)
        scheduler->setup.on_room(scheduler->setup.user);
}

static bool mark_overruns(LaneState *lane) {
    bool has_marked = false;
    Work *work;
    TAILQ_FOREACH (work, &lane->started, link)
        if (!work->demand.is_long && work->state == WORK_COMPUTING &&
            clock_ms() > work->began_ms + OVERRUN_MS)
            has_marked = work->demand.is_long = true;
    return has_marked;
}

void scheduler_tick(Scheduler *scheduler) {
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        pthread_mutex_lock(&scheduler->mutex);
        if (mark_overruns(&scheduler->lanes[lane]))
            settle_and_unlock(scheduler, (Lane)lane);
        else
            pthread_mutex_unlock(&scheduler->mutex);
    }
}

void scheduler_add(Scheduler *scheduler, Work *work, const Demand *demand) {
    pthread_mutex_lock(&scheduler->mutex);
    leave(scheduler, work);
    work->demand = *demand;
    work->state = WORK_WAITING;
    TAILQ_INSERT_TAIL(&scheduler->lanes[demand->lane].waiting, work, link);
    settle_and_unlock(scheduler, demand->lane);
}

bool scheduler_await(Scheduler *scheduler, Work *work, const Demand *demand, Context *waiting) {
    scheduler_add(scheduler, work, demand);
    pthread_mutex_lock(&scheduler->mutex);
    while (work->state == WORK_WAITING && context_ok(waiting))
        clock_wait(&scheduler->changed, &scheduler->mutex, CANCEL_CHECK_SECONDS);
    pthread_mutex_unlock(&scheduler->mutex);
    return context_ok(waiting);
}

static const Demand *choose_offer(const Scheduler *scheduler, Lane lane, const Demand *offers, int count) {
    const Turns *turns = &scheduler->lanes[lane].turns;
    Choice choice = {0};
    for (const Demand *offer = offers; offer < offers + count; offer++)
        if (offer->lane == lane && lanes_have_room(scheduler->lanes, offer, NULL))
            choice_consider(&choice, turns, offer);
    return choice_winner(&choice, turns);
}

int scheduler_admit(Scheduler *scheduler, Work *work, const Demand *offers, int count) {
    pthread_mutex_lock(&scheduler->mutex);
    const Demand *chosen = choose_offer(scheduler, LANE_GPU, offers, count);
    if (!chosen)
        chosen = choose_offer(scheduler, LANE_CPU, offers, count);
    if (chosen) {
        work->demand = *chosen;
        enter_slot(scheduler, work);
        share_out_cores(scheduler);
    }
    pthread_mutex_unlock(&scheduler->mutex);
    return chosen ? (int)(chosen - offers) : -1;
}

void scheduler_remove(Scheduler *scheduler, Work *work) {
    pthread_mutex_lock(&scheduler->mutex);
    leave(scheduler, work);
    settle_and_unlock(scheduler, work->demand.lane);
}

bool scheduler_withdraw(Scheduler *scheduler, Work *work) {
    pthread_mutex_lock(&scheduler->mutex);
    bool was_waiting = work->state == WORK_WAITING;
    if (was_waiting)
        leave(scheduler, work);
    pthread_mutex_unlock(&scheduler->mutex);
    return was_waiting;
}

void scheduler_share_cores(Scheduler *scheduler, Work *work, Context *context) {
    pthread_mutex_lock(&scheduler->mutex);
    work->context = context;
    share_out_cores(scheduler);
    pthread_mutex_unlock(&scheduler->mutex);
}

void scheduler_set_stalled(Scheduler *scheduler, Work *work, bool is_stalled) {
    pthread_mutex_lock(&scheduler->mutex);
    work->state = is_stalled ? WORK_STALLED : WORK_COMPUTING;
    if (!work->demand.is_long)
        work->began_ms = clock_ms(); // or the wait would count as an overrun
    settle_and_unlock(scheduler, work->demand.lane);
}

bool scheduler_keep_as(Scheduler *scheduler, Work *work, const Demand *demand) {
    pthread_mutex_lock(&scheduler->mutex);
    bool keeps = lanes_have_room(scheduler->lanes, demand, work);
    if (keeps)
        work->demand = *demand;
    settle_and_unlock(scheduler, demand->lane);
    return keeps;
}

static void pause_work(Scheduler *scheduler, Work *work, const Context *context, double until_ms) {
    work->state = WORK_PAUSED;
    share_out_cores(scheduler);
    while (lanes_want_pause(scheduler->lanes, scheduler->cores, work, clock_ms() < until_ms) &&
           !context->cancel)
        clock_wait(&scheduler->changed, &scheduler->mutex, CANCEL_CHECK_SECONDS);
    work->state = WORK_COMPUTING;
    share_out_cores(scheduler);
}

double scheduler_make_way(Scheduler *scheduler, Work *work, const Context *context) {
    double began_ms = clock_ms();
    pthread_mutex_lock(&scheduler->mutex);
    double until_ms = allowance_stop(&work->allowance);
    if (lanes_want_pause(scheduler->lanes, scheduler->cores, work, began_ms < until_ms))
        pause_work(scheduler, work, context, until_ms);
    allowance_resume(&work->allowance, until_ms);
    pthread_mutex_unlock(&scheduler->mutex);
    return clock_ms() - began_ms;
}

double scheduler_gpu_backlog_ms(Scheduler *scheduler) {
    double ms = 0;
    pthread_mutex_lock(&scheduler->mutex);
    const Work *work;
    TAILQ_FOREACH (work, &scheduler->lanes[LANE_GPU].started, link)
        ms += work->demand.is_long ? 0 : work->demand.ms;
    pthread_mutex_unlock(&scheduler->mutex);
    return ms;
}
