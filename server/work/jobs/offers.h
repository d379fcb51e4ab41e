// Turns the jobs in the database's queue into demands that this process's scheduler can choose from.
#pragma once

#include "api/request/request.h"
#include "server/store/records/records.h"
#include "server/work/demand.h"

// What is recorded with a job, so that any worker can schedule it without reading its inputs.
JobCost job_cost(const Estimate *estimate);

// The demand of a job that is to run in `lane`, LANE_GPU or LANE_CPU.
Demand job_demand(const Job *job, const JobCost *cost, Lane lane);

typedef struct {
    const Hardware *hardware;
    bool leaves_gpu_jobs;  // to other workers, if this one has no GPU
    bool is_idle;          // it has no job in hand
    double gpu_backlog_ms; // of the short jobs that it has in hand
} OfferTerms;

// A group may make an offer in each of two lanes.
typedef struct {
    Demand *demands;
    const QueueGroup **groups; // the one behind each demand
    int count;
} Offers;

Offers offers_make(const Queue *queue, const OfferTerms *terms);
void offers_free(Offers *offers);

// A job with one crash left runs with no other job beside it, so that it never fails for another's fault.
static inline bool must_run_alone(int64_t crashes) {
    return crashes >= MAX_CRASHES - 1;
}
