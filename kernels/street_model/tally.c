#include "kernels/street_model/tally.h"

KERNEL(tally_find_totals, TallyArgs) {
    a->totals[i] = tally_start(&a->tally, i, a->tally.items);
}
