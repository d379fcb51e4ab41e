#include "kernels/runtime/crew.h"

#include "kernels/runtime/wait.h"

#include <pthread.h>
#include <stdlib.h>

// The thread that has borrowed a helper calls it, and may take the call back until the helper has begun.
enum {
    HELPER_IDLE,
    HELPER_CALLED,
    HELPER_WORKING,
};

// A helper and its thread last as long as the process.
typedef struct Helper {
    _Alignas(CACHE_LINE) Signal phase;
    CrewTask *task;
    void *state;
    Team team;
    struct Helper *next; // in the pool, or in the crew that has borrowed it
} Helper;

// The helpers that came back last are lent first, since they may still be awake.
static struct {
    pthread_mutex_t mutex;
    Helper *first;
} pool = {PTHREAD_MUTEX_INITIALIZER};

static bool change_phase(Helper *helper, unsigned from, unsigned to) {
    return atomic_compare_exchange_strong(&helper->phase.value, &from, to);
}

static void *answer_calls(void *argument) {
    Helper *helper = argument;
    for (;;) {
        signal_wait_while(&helper->phase, HELPER_IDLE);
        if (change_phase(helper, HELPER_CALLED, HELPER_WORKING)) {
            helper->task(helper->state, helper->team);
            signal_set(&helper->phase, HELPER_IDLE);
        }
    }
    return NULL;
}

static Helper *start_helper(void) {
    Helper *helper = aligned_alloc(CACHE_LINE, sizeof *helper);
    if (!helper)
        return NULL;
    *helper = (Helper){0};
    pthread_t thread;
    if (pthread_create(&thread, NULL, answer_calls, helper) != 0) {
        free(helper);
        return NULL;
    }
    pthread_detach(thread);
    return helper;
}

typedef struct {
    Helper *first, *last;
    uint32_t count;
} Crew;

static void add_to_crew(Crew *crew, Helper *helper) {
    helper->next = NULL;
    if (crew->last)
        crew->last->next = helper;
    else
        crew->first = helper;
    crew->last = helper;
    crew->count++;
}

static Crew borrow_helpers(uint32_t count) {
    Crew crew = {0};
    pthread_mutex_lock(&pool.mutex);
    while (crew.count < count && pool.first) {
        Helper *helper = pool.first;
        pool.first = helper->next;
        add_to_crew(&crew, helper);
    }
    pthread_mutex_unlock(&pool.mutex);
    while (crew.count < count) {
        Helper *helper = start_helper();
        if (!helper)
            break;
        add_to_crew(&crew, helper);
    }
    return crew;
}

// They keep their order, so that each gets the same rank next time and finds its data in its own cache.
static void return_helpers(const Crew *crew) {
    if (crew->count == 0)
        return;
    pthread_mutex_lock(&pool.mutex);
    crew->last->next = pool.first;
    pool.first = crew->first;
    pthread_mutex_unlock(&pool.mutex);
}

static void call_helpers(const Crew *crew, CrewTask *task, void *state, Team team) {
    for (Helper *helper = crew->first; helper; helper = helper->next) {
        team.rank++;
        helper->task = task;
        helper->state = state;
        helper->team = team;
        signal_set(&helper->phase, HELPER_CALLED);
    }
}

static void wait_for_helpers(const Crew *crew) {
    for (Helper *helper = crew->first; helper; helper = helper->next)
        for (unsigned phase = helper->phase.value; phase != HELPER_IDLE; phase = helper->phase.value)
            signal_wait_while(&helper->phase, phase);
}

static void run_crew(uint32_t threads, CrewTask *task, void *state, bool needs_every_helper) {
    Barrier barrier = {0};
    Crew crew = borrow_helpers(threads - 1);
    Team team = {.rank = 0, .size = crew.count + 1, .barrier = &barrier};
    call_helpers(&crew, task, state, team);
    task(state, team);
    for (Helper *helper = crew.first; helper && !needs_every_helper; helper = helper->next)
        change_phase(helper, HELPER_CALLED, HELPER_IDLE);
    wait_for_helpers(&crew);
    return_helpers(&crew);
}

void crew_run_team(uint32_t threads, CrewTask *task, void *state) {
    run_crew(threads, task, state, true);
}

void crew_share(uint32_t threads, CrewTask *task, void *state) {
    run_crew(threads, task, state, false);
}
