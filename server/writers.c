#include "server/writers.h"

#include "api/allocate.h"
#include "kernels/math.h"
#include "server/gzip.h"
#include "server/http.h"
#include "server/metrics.h"

#include <fcntl.h>
#include <unistd.h>

#define THREADS 4
#define MAX_WRITES_PER_OWNER 256
// Buffers, and what libraries take outside the arena.
#define WRITE_OVERHEAD ((size_t)4 << 20)

struct Write {
    TAILQ_ENTRY(Write) link; // while unfinished
    Writers *writers;
    char name[CACHE_NAME_SIZE];
    Job job;
    View view;
    bool gzip;
    Context context;

    // Guarded by the mutex until `done`.
    int requests;
    bool done;
    int file;
    Problem problem;
};

struct Writers {
    Service *service;
    Pool *pool;
    pthread_mutex_t mutex;
    TAILQ_HEAD(, Write) writes;
    int count;
};

// What a format is written from.
typedef struct {
    Mapping mapping;
    Result result;
    ResultLabel label;
    Request request;
} Material;

Writers *writers_create(Service *service) {
    Writers *writers = allocate(sizeof *writers);
    writers->service = service;
    writers->pool = pool_create("writer", THREADS);
    pthread_mutex_init(&writers->mutex, NULL);
    TAILQ_INIT(&writers->writes);
    return writers;
}

void writers_destroy(Writers *writers) {
    if (writers)
        pool_destroy(writers->pool);
    free(writers);
}

static bool open_material(Service *service, const Job *job, Material *material, Problem *problem) {
    int file = service_open_held(service, job->id, job->id, problem);
    if (file < 0)
        return false;
    bool mapped = mapping_open(&material->mapping, file);
    close(file);
    if (!mapped || !safetensors_read(material->mapping.bytes, material->mapping.size, &material->result,
                                     &material->label))
        return problem_set(problem, 500, "internal_error",
                           "the stored result is damaged; submit the job again");
    HeldSource source = held_source(service, job->id);
    InputSource *inputs = job_type_find(job->type)->writers_read_inputs ? &source.base : NULL;
    return request_restore(&material->request, job->type, job->params, inputs, problem) ||
           (source.unavailable && store_problem(problem, STORE_UNAVAILABLE));
}

static void fill_spool(Write *write, const Material *material, Spool *spool) {
    Gzip *gzip = write->gzip ? gzip_open(spool_drain, spool) : NULL;
    Sink sink;
    sink_open(&sink, &write->context, gzip ? gzip_drain : spool_drain, gzip ? (void *)gzip : spool);
    view_write(&write->view, &material->result, &material->label, material->request.params, &sink);
    if (gzip)
        gzip_close(gzip, &write->context);
    context_release(&write->context, 0);
}

// `mapped` of the `reserved` bytes are the result's and the inputs' own pages.
static Spool *try_writing(Write *write, const Material *material, size_t reserved, size_t mapped,
                          Problem *problem) {
    Service *service = write->writers->service;
    Context *context = &write->context;
    Spool *spool = NULL;
    if (budget_take(service->budget, reserved, context)) {
        context->memory_limit = reserved > mapped ? reserved - mapped : 1;
        spool = spool_open(service->storage, NULL, problem);
        if (spool)
            fill_spool(write, material, spool);
        budget_give(service->budget, reserved);
    }
    if (context->status == STATUS_OK)
        return spool;
    if (context->status == STATUS_CANCELED)
        problem_set(problem, 503, "interrupted", "the job was deleted, or the server is stopping");
    else if (spool && spool->problem.status)
        *problem = spool->problem;
    else
        problem_from_context(problem, context);
    spool_close(spool);
    return NULL;
}

static Spool *write_material(Write *write, const Material *material, Problem *problem) {
    size_t total = budget_total(write->writers->service->budget);
    size_t mapped = material->mapping.size + request_input_bytes(&material->request);
    size_t estimate = mapped + WRITE_OVERHEAD + view_memory(&write->view, &material->result);
    Spool *spool = try_writing(write, material, MIN(estimate, total), mapped, problem);
    if (write->context.status != STATUS_OUT_OF_MEMORY || estimate >= total)
        return spool;
    write->context.status = STATUS_OK;
    problem_clear(problem);
    return try_writing(write, material, total, mapped, problem);
}

static void free_write(Write *write) {
    if (write->file >= 0)
        close(write->file);
    job_clear(&write->job);
    view_free(&write->view);
    problem_clear(&write->problem);
    free(write);
}

static void finish(Write *write, Spool *spool, const Problem *problem) {
    Writers *writers = write->writers;
    char name[CACHE_NAME_SIZE];
    memcpy(name, write->name, sizeof name);
    pthread_mutex_lock(&writers->mutex);
    // Under the mutex, so that a job being deleted cannot leave a format behind.
    if (spool && !write->context.cancel)
        spool_cache(spool, name, write->job.id);
    write->file = spool ? fcntl(spool->file, F_DUPFD_CLOEXEC, 0) : -1;
    write->problem = *problem;
    write->done = true;
    TAILQ_REMOVE(&writers->writes, write, link);
    writers->count--;
    bool unwanted = write->requests == 0;
    pthread_mutex_unlock(&writers->mutex);
    spool_close(spool);
    if (unwanted)
        free_write(write);
    http_notify(writers->service->http, name, true);
}

static void run_write(void *argument) {
    Write *write = argument;
    Service *service = write->writers->service;
    double began = clock_ms();
    write->context.deadline_ms = began + 1000 * service->settings->job_timeout;

    Material material = {0};
    Problem problem = {0};
    Spool *spool = open_material(service, &write->job, &material, &problem)
                       ? write_material(write, &material, &problem)
                       : NULL;
    context_close(&write->context);
    request_free(&material.request);
    mapping_close(&material.mapping);
    if (spool)
        metrics_add(METRIC_FORMAT_SECONDS, (clock_ms() - began) / 1000, "type=\"%s\",format=\"%s\"",
                    write->job.type, write->view.format->name);
    finish(write, spool, &problem);
}

// A write whose clients have left goes on, for when they come back, unless others need its thread.
static void shed_unwanted(Writers *writers) {
    Write *write;
    TAILQ_FOREACH (write, &writers->writes, link)
        if (writers->count > THREADS && write->requests == 0)
            write->context.cancel = true;
}

static Write *start_write(Writers *writers, const char *name, Job *job, View *view, bool gzip) {
    Write *write = allocate(sizeof *write);
    *write = (Write){.writers = writers, .job = *job, .view = *view, .gzip = gzip, .file = -1};
    *job = (Job){0};
    *view = (View){0};
    snprintf(write->name, sizeof write->name, "%s", name);
    context_open(&write->context, backend_cpu(), writers->service->hardware.threads);
    TAILQ_INSERT_TAIL(&writers->writes, write, link);
    writers->count++;
    pool_add(writers->pool, run_write, write);
    return write;
}

Write *writers_request(Writers *writers, const char *name, Job *job, View *view, bool gzip,
                       Problem *problem) {
    pthread_mutex_lock(&writers->mutex);
    int owned = 0;
    Write *write;
    TAILQ_FOREACH (write, &writers->writes, link) {
        if (strcmp(write->name, name) == 0 && !write->context.cancel)
            break;
        owned += strcmp(write->job.owner, job->owner) == 0;
    }
    if (!write && owned < MAX_WRITES_PER_OWNER)
        write = start_write(writers, name, job, view, gzip);
    if (write)
        write->requests++;
    else
        problem_set(problem, 429, "too_many_formats",
                    "%d formats are waiting to be written, which is the limit", owned);
    shed_unwanted(writers);
    pthread_mutex_unlock(&writers->mutex);
    return write;
}

bool write_result(Write *write, int *file, Problem *problem) {
    pthread_mutex_lock(&write->writers->mutex);
    bool done = write->done;
    pthread_mutex_unlock(&write->writers->mutex);
    if (!done)
        return false;
    *file = write->file >= 0 ? fcntl(write->file, F_DUPFD_CLOEXEC, 0) : -1;
    if (write->problem.status)
        problem_set(problem, write->problem.status, write->problem.code, "%s", write->problem.detail);
    else if (*file < 0)
        problem_set(problem, 503, "busy", "the server has too many files open; try again shortly");
    return true;
}

void write_release(Write *write) {
    if (!write)
        return;
    Writers *writers = write->writers;
    pthread_mutex_lock(&writers->mutex);
    bool is_last = --write->requests == 0 && write->done;
    shed_unwanted(writers);
    pthread_mutex_unlock(&writers->mutex);
    if (is_last)
        free_write(write);
}

void writers_forget_job(Writers *writers, const char *job) {
    pthread_mutex_lock(&writers->mutex);
    Write *write;
    TAILQ_FOREACH (write, &writers->writes, link)
        if (!job || strcmp(write->job.id, job) == 0)
            write->context.cancel = true;
    pthread_mutex_unlock(&writers->mutex);
    if (job)
        cache_forget_job(writers->service->cache, job);
}
