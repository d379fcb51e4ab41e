// Counts the processors that this process may use.
#include "kernels/runtime/backend.h"

#include "kernels/math/math.h"
#include "kernels/runtime/control_groups.h"

#include <sched.h>
#include <unistd.h>

static int64_t allowed_processors(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
    return MAX(sysconf(_SC_NPROCESSORS_ONLN), 1); // the machine has more than a cpu_set_t can hold
}

int backend_cpu_count(void) {
    static atomic_int known;
    if (known == 0) {
        int64_t processors = allowed_processors(), quota = control_group_limits("").processors;
        known = (int)(quota > 0 ? MIN(quota, processors) : processors);
    }
    return known;
}
