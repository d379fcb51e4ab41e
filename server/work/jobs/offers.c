#include "server/work/jobs/offers.h"

#include "api/io/allocate.h"
#include "kernels/math/math.h"

#define LITTLE_MEMORY ((size_t)16 << 20)
// Keeps the sum over a whole queue far from overflowing.
#define MAX_ESTIMATE_MS 1e7

static int64_t to_microseconds(double ms) {
    return (int64_t)(1000 * MIN(ms, MAX_ESTIMATE_MS));
}

JobCost job_cost(const Estimate *estimate) {
    size_t bytes = estimate->host_bytes + estimate->work_bytes + estimate->result_bytes;
    return (JobCost){
        .traits = (estimate->cpu_ms <= SHORT_CPU_MS ? JOB_SHORT_ON_CPU : 0) |
                  (estimate->gpu_ms <= SHORT_GPU_MS ? JOB_SHORT_ON_GPU : 0) |
                  (estimate->prefers_gpu ? JOB_FASTER_ON_GPU : 0) |
                  (bytes <= LITTLE_MEMORY ? JOB_NEEDS_LITTLE_MEMORY : 0),
        .cpu_us = to_microseconds(estimate->cpu_ms),
        .gpu_us = to_microseconds(estimate->gpu_ms),
    };
}

static Demand make_demand(const char *owner, const JobCost *cost, Lane lane, int64_t since) {
    Demand demand = {
        .lane = lane,
        .is_long = !(cost->traits & (lane == LANE_GPU ? JOB_SHORT_ON_GPU : JOB_SHORT_ON_CPU)),
        .ms = (double)(lane == LANE_GPU ? cost->gpu_us : cost->cpu_us) / 1000,
        .since = since,
    };
    demand.is_light = !demand.is_long && (cost->traits & JOB_NEEDS_LITTLE_MEMORY);
    memcpy(demand.owner, owner, OWNER_SIZE);
    return demand;
}

Demand job_demand(const Job *job, const JobCost *cost, Lane lane) {
    return make_demand(job->owner, cost, lane, job->created_at);
}

// The demand of the group's average job.
static Demand group_demand(const QueueGroup *group, Lane lane) {
    Demand demand = make_demand(group->owner, &group->cost, lane, group->oldest_created_at);
    demand.ms /= (double)group->count;
    return demand;
}

static bool can_take(const QueueGroup *group, const OfferTerms *terms) {
    bool needs_other_worker = device_named(group->device) == DEVICE_GPU && !terms->hardware->gpu;
    return !(needs_other_worker && terms->leaves_gpu_jobs);
}

static bool wants_gpu(const QueueGroup *group, const Hardware *hardware) {
    Device device = device_named(group->device);
    if (!hardware->gpu || device == DEVICE_CPU)
        return false;
    return device == DEVICE_GPU || hardware->always_gpu || (group->cost.traits & JOB_FASTER_ON_GPU);
}

// How long the GPU would take over all the short jobs that want it.
static double gpu_queue_ms(const Queue *queue, const OfferTerms *terms) {
    double ms = terms->gpu_backlog_ms;
    for (const QueueGroup *group = queue->groups; group < queue->groups + queue->count; group++)
        if (wants_gpu(group, terms->hardware) && (group->cost.traits & JOB_SHORT_ON_GPU))
            ms += (double)group->cost.gpu_us / 1000;
    return ms;
}

static bool is_sooner_on_cpu(const QueueGroup *group, const Hardware *hardware, double gpu_wait_ms) {
    Demand on_cpu = group_demand(group, LANE_CPU);
    bool has_choice = device_named(group->device) == DEVICE_AUTO && !hardware->always_gpu;
    return has_choice && !on_cpu.is_long && on_cpu.ms < gpu_wait_ms;
}

static bool has_job_to_run_alone(const Queue *queue, const OfferTerms *terms) {
    for (const QueueGroup *group = queue->groups; group < queue->groups + queue->count; group++)
        if (can_take(group, terms) && must_run_alone(group->crashes))
            return true;
    return false;
}

static void add_offer(Offers *offers, const QueueGroup *group, Lane lane) {
    offers->groups[offers->count] = group;
    offers->demands[offers->count++] = group_demand(group, lane);
}

Offers offers_make(const Queue *queue, const OfferTerms *terms) {
    size_t most = 2 * (size_t)queue->count;
    Offers offers = {allocate(most * sizeof(Demand)), allocate(most * sizeof(QueueGroup *))};
    // While a job waits to run alone nothing else starts, or the worker might never be idle for it.
    bool is_clearing = has_job_to_run_alone(queue, terms);
    double gpu_wait_ms = gpu_queue_ms(queue, terms);
    for (const QueueGroup *group = queue->groups; group < queue->groups + queue->count; group++) {
        if (!can_take(group, terms) || (is_clearing && !(terms->is_idle && must_run_alone(group->crashes))))
            continue;
        bool is_for_gpu = wants_gpu(group, terms->hardware);
        if (is_for_gpu)
            add_offer(&offers, group, LANE_GPU);
        if (!is_for_gpu || is_sooner_on_cpu(group, terms->hardware, gpu_wait_ms))
            add_offer(&offers, group, LANE_CPU);
    }
    return offers;
}

void offers_free(Offers *offers) {
    free(offers->demands);
    free(offers->groups);
}
