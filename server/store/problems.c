#include "server/store/problems.h"

bool store_problem(Problem *problem, StoreStatus status) {
    if (status == STORE_DISK_FULL)
        return disk_full_problem(problem);
    return problem_set(problem, 503, "store_unavailable", "the job store does not answer; try again shortly");
}

bool disk_full_problem(Problem *problem) {
    return problem_set(problem, 507, "storage_full",
                       "the server's disk is full; delete jobs or files, or try later");
}
