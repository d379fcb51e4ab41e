#include "api/types/closest_pair/trials.h"

#include "api/types/points/examples.h"

// clang-format off
const Trial closest_pair_trials[] = {
    {"Points in space",
     TRIAL_JSON({"points": {"distribution": "uniform", "count": 2000, "dimensions": 3}}),
     {"png?width=200", "png?width=200&eye=2,2,2"}},
    {"Equal points", TRIAL_JSON({"points": [[1, 2], [1, 2], [1, 2], [1, 2]]})},
    {"Neighbours on the Earth", "{" ANIMAL_TRACKS ", \"neighbors\": 2}"},
    {"A crowd and a far point",
     TRIAL_JSON({"neighbors": 1, "points": [[1e12, 0], [0, 0], [1, 0], [2, 1], [3, 3], [4, 6], [5, 1], [6, 4],
                 [7, 9], [8, 2], [9, 7], [0, 5], [1, 8], [2, 4], [3, 7], [4, 2], [5, 9], [6, 6], [7, 0], [8, 5]]})},
    {0},
};
// clang-format on
