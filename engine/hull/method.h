// The two ways to find a hull. Both give the same result.
#pragma once

typedef enum {
    HULL_WIDE,   // for very many threads; on either back end
    HULL_NARROW, // for a few; only on the CPU
} HullMethod;
