// What a scheduler may do to a running job of any type: change its cores, run other jobs from its reports
// of progress, give it memory bit by bit, and stop it. None of this may change a result.
#include "tests/unit/support.h"

#include "kernels/math/math.h"

#include <pthread.h>

enum {
    THREADS = 4,
};

static void for_first_examples(void (*check)(const Request *request, const Backend *backend)) {
    const char *why;
    const Backend *gpu = backend_gpu(&why);
    for (const JobType *const *type = job_types; *type; type++) {
        Request request;
        Problem problem = {0};
        assert_true(request_restore(&request, (*type)->name, (*type)->examples[0].params, NULL, &problem));
        check(&request, backend_cpu());
        if (gpu)
            check(&request, gpu);
        request_free(&request);
    }
}

// Its digest is empty if the job failed.
static ResultLabel run_undisturbed(const Request *request, const Backend *backend, int threads) {
    Run run;
    run_open(&run, request, backend, threads, 0);
    run_all(&run);
    run_close(&run);
    return run.label;
}

static void assert_usual_result(Run *run) {
    assert_true(run_all(run));
    ResultLabel usual = run_undisturbed(run->request, backend_cpu(), 1);
    assert_string_equal(run->label.digest, usual.digest);
    run_close(run);
}

static void change_cores(void *listener, const char *stage, double fraction) {
    Context *context = listener;
    context->cores = (context->cores + 1) % (THREADS + 2); // from 0, for all, to more than there are
}

static void check_changing_cores(const Request *request, const Backend *backend) {
    Run run;
    run_open(&run, request, backend, THREADS, 0);
    run.computing.on_progress = change_cores;
    run.computing.listener = &run.computing;
    assert_usual_result(&run);
}

static void cores_may_change_while_a_job_runs(void **state) {
    for_first_examples(check_changing_cores);
}

typedef struct {
    const Backend *backend;
    Request request;
    ResultLabel usual;
    int runs;
} Guest;

static void run_guest(void *listener, const char *stage, double fraction) {
    Guest *guest = listener;
    ResultLabel label = run_undisturbed(&guest->request, guest->backend, THREADS);
    assert_string_equal(label.digest, guest->usual.digest);
    guest->runs++;
}

static void check_guests(const Request *request, const Backend *backend) {
    Guest guest = {.backend = backend};
    Problem problem = {0};
    assert_true(request_restore(&guest.request, "road", "{\"world_width\": 1500}", NULL, &problem));
    guest.usual = run_undisturbed(&guest.request, backend_cpu(), 1);
    Run run;
    run_open(&run, request, backend, THREADS, 0);
    run.computing.on_progress = run_guest;
    run.computing.listener = &guest;
    assert_usual_result(&run);
    assert_true(guest.runs >= run.computing.stage_count);
    request_free(&guest.request);
}

static void a_job_may_run_inside_another(void **state) {
    for_first_examples(check_guests);
}

static void *run_on_own_thread(void *run) {
    run_all(run);
    return NULL;
}

static void check_side_by_side(const Request *request, const Backend *backend) {
    if (backend->is_gpu)
        return; // it serves one thread at a time
    Run runs[3];
    pthread_t threads[COUNT_OF(runs)];
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        run_open(&runs[i], request, backend, 2 + (int)i, 0);
        assert_int_equal(pthread_create(&threads[i], NULL, run_on_own_thread, &runs[i]), 0);
    }
    ResultLabel usual = run_undisturbed(request, backend, 1);
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        pthread_join(threads[i], NULL);
        assert_string_equal(runs[i].label.digest, usual.digest);
        run_close(&runs[i]);
    }
}

static void jobs_may_run_side_by_side(void **state) {
    for_first_examples(check_side_by_side);
}

static bool grant_memory(void *listener, size_t more_bytes) {
    *(size_t *)listener += more_bytes;
    return true;
}

static void check_granted_memory(const Request *request, const Backend *backend) {
    const size_t first_limit = 1;
    size_t granted = 0;
    Run run;
    run_open(&run, request, backend, 1, 0);
    run.computing.memory_limit = first_limit;
    run.computing.ask_for_memory = grant_memory;
    run.computing.listener = &granted;
    assert_usual_result(&run);
    assert_int_equal(first_limit + granted, run.computing.host_peak);
}

static void a_job_asks_for_just_the_memory_that_it_lacks(void **state) {
    for_first_examples(check_granted_memory);
}

typedef struct {
    Context *context;
    int stages_allowed;
    int late_reports;
} Stopper;

static void time_out_in_stage(void *listener, const char *stage, double fraction) {
    Stopper *stopper = listener;
    stopper->late_reports += stopper->context->deadline_ms > 0;
    if (stopper->context->stage_count == stopper->stages_allowed)
        stopper->context->deadline_ms = 1; // long ago
}

static void check_time_outs(const Request *request, const Backend *backend) {
    bool succeeded = false;
    for (int stages = 1; !succeeded; stages++) {
        Run run;
        run_open(&run, request, backend, 1, 0);
        Stopper stopper = {&run.computing, stages, 0};
        run.computing.on_progress = time_out_in_stage;
        run.computing.listener = &stopper;
        succeeded = run_all(&run);
        assert_int_equal(run.computing.status, succeeded ? STATUS_OK : STATUS_TIMED_OUT);
        assert_int_equal(run.computing.stage_count, succeeded ? stages - 1 : stages);
        assert_int_equal(stopper.late_reports, 0);
        run_close(&run);
    }
}

static void no_stage_begins_after_a_failure(void **state) {
    for_first_examples(check_time_outs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cores_may_change_while_a_job_runs),
        cmocka_unit_test(a_job_may_run_inside_another),
        cmocka_unit_test(jobs_may_run_side_by_side),
        cmocka_unit_test(a_job_asks_for_just_the_memory_that_it_lacks),
        cmocka_unit_test(no_stage_begins_after_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
