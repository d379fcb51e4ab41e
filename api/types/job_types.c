// The list of job types.
#include "api/types/job_type.h"

// The tests of the service build the program with a list of their own.
#ifndef JOB_TYPES
#define JOB_TYPES X(road) X(coral) X(hull) X(closest_pair) X(collider) X(segment)
#endif

#define X(name) extern const JobType name##_type;
JOB_TYPES
#undef X

#define X(name) &name##_type,
const JobType *const job_types[] = {JOB_TYPES NULL};

const JobType *job_type_find(const char *name) {
    for (const JobType *const *type = job_types; *type; type++)
        if (strcmp((*type)->name, name) == 0)
            return *type;
    return NULL;
}
