// Crews of CPU threads and parallel loops, with far more threads than a small machine has cores.
#include "tests/unit/support.h"

#include "kernels/runtime/crew.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    THREADS = 7,
    ROUNDS = 2000,
    INDICES = 500,
};

typedef struct {
    int rounds_done[THREADS]; // plain memory, which only the barrier protects
    atomic_int mistakes;
} Lockstep;

static void count_in_lockstep(void *state, Team team) {
    Lockstep *lockstep = state;
    for (int round = 1; round <= ROUNDS; round++) {
        lockstep->rounds_done[team.rank] = round;
        team_sync(team);
        for (uint32_t other = 0; other < THREADS; other++)
            lockstep->mistakes += lockstep->rounds_done[other] != round;
        team_sync(team);
    }
}

static void no_thread_passes_a_barrier_early(void **state) {
    Lockstep lockstep = {0};
    crew_run_team(THREADS, count_in_lockstep, &lockstep);
    assert_int_equal(lockstep.mistakes, 0);
}

// Linux shows a sleeping thread as S, and a spinning one as R.
static bool is_asleep(int thread_id) {
    char path[64], line[512] = "";
    snprintf(path, sizeof path, "/proc/self/task/%d/stat", thread_id);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool asleep = fgets(line, sizeof line, file) && strstr(line, ") S ");
    fclose(file);
    return asleep;
}

typedef struct {
    atomic_int waiter_id;
    bool waiter_slept;
} Latecomer;

static void arrive_late(void *state, Team team) {
    Latecomer *latecomer = state;
    if (team.rank == 1)
        latecomer->waiter_id = gettid();
    for (int look = 0; team.rank == 0 && look < 10000 && !latecomer->waiter_slept; look++) {
        usleep(1000);
        latecomer->waiter_slept = is_asleep(latecomer->waiter_id);
    }
    team_sync(team);
}

static void a_thread_that_is_kept_waiting_sleeps(void **state) {
    Latecomer latecomer = {0};
    crew_run_team(2, arrive_late, &latecomer);
    assert_true(latecomer.waiter_slept);
}

typedef struct {
    int visits[INDICES];
    int threads[INDICES];
} Visits;

static void visit(void *state, size_t index, int thread) {
    Visits *visits = state;
    visits->visits[index]++;
    visits->threads[index] = thread;
}

static void a_loop_visits_each_index_once_within_its_cores(void **state) {
    Context context;
    context_open(&context, backend_cpu(), THREADS);
    for (int round = 0; round < ROUNDS; round++) {
        int cores = 1 + round % THREADS, count = round % INDICES;
        Visits visits = {0};
        context.cores = cores;
        context_parallel(&context, (size_t)count, visit, &visits);
        for (int index = 0; index < INDICES; index++) {
            assert_int_equal(visits.visits[index], index < count);
            assert_true(visits.threads[index] < cores);
        }
    }
    context_close(&context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_thread_passes_a_barrier_early),
        cmocka_unit_test(a_thread_that_is_kept_waiting_sleeps),
        cmocka_unit_test(a_loop_visits_each_index_once_within_its_cores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
