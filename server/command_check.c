// `sprawl check`: an operator's test that a node's GPU gives the same answers as its CPU.
#include "server/commands.h"

#include "api/run.h"

typedef struct {
    char digest[DIGEST_SIZE];
    double compute_ms;
} Answer;

static bool answer_on(const Request *request, const Backend *backend, int threads, Answer *answer) {
    Run run;
    run_open(&run, request, backend, threads, 0);
    bool succeeded = run_all(&run);
    if (!succeeded)
        printf("FAILED on the %s: %s\n", backend_device_name(backend), run_failure(&run)->message);
    memcpy(answer->digest, run.label.digest, sizeof answer->digest);
    answer->compute_ms = run.compute_ms;
    run_close(&run);
    return succeeded;
}

static bool check_example(const JobType *type, const Example *example, const Hardware *hardware) {
    printf("%-13s %-36s ", type->name, example->title);
    fflush(stdout);
    Request request;
    Problem problem = {0};
    Answer gpu, cpu;
    bool passed = request_restore(&request, type->name, example->params, NULL, &problem);
    if (!passed)
        printf("FAILED: %s\n", problem.detail);
    passed = passed && answer_on(&request, hardware->gpu, hardware->threads, &gpu) &&
             answer_on(&request, backend_cpu(), hardware->threads, &cpu);
    if (passed) {
        passed = strcmp(gpu.digest, cpu.digest) == 0;
        printf("gpu %9.1f ms  cpu %9.1f ms  ", gpu.compute_ms, cpu.compute_ms);
        if (passed)
            printf("ok %s\n", gpu.digest);
        else
            printf("DIFFERENT: gpu %s, cpu %s\n", gpu.digest, cpu.digest);
    }
    request_free(&request);
    problem_clear(&problem);
    return passed;
}

int command_check(const Settings *settings) {
    Hardware hardware;
    if (!hardware_open(&hardware, DEVICE_GPU, settings))
        return EXIT_FAILED;
    printf("%s against %d CPU threads\n", hardware.gpu->description, hardware.threads);
    int jobs = 0, failures = 0;
    for (const JobType *const *type = job_types; *type; type++) {
        for (const Example *example = (*type)->examples; example->title; example++) {
            jobs++;
            failures += !check_example(*type, example, &hardware);
        }
    }
    printf("%d of %d jobs gave the same digest on both\n", jobs - failures, jobs);
    return failures ? EXIT_FAILED : 0;
}
