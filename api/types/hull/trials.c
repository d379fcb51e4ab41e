#include "api/types/hull/trials.h"

#include "api/types/points/examples.h"

// clang-format off
const Trial hull_trials[] = {
    {"Points in the plane",
     TRIAL_JSON({"points": {"distribution": "normal", "count": 40000}}),
     {"png?width=128"}},
    {"Points in space",
     TRIAL_JSON({"points": {"distribution": "ball", "count": 500, "dimensions": 3}}),
     {"png?width=64"}},
    {"A huge flat hull in space",
     TRIAL_JSON({"points": [[0, 0, 0], [4e200, 0, 0], [4e200, 3e200, 0], [0, 3e200, 0], [1e200, 1e200, 0]]})},
    {"Groups on the Earth", "{" ANIMAL_TRACKS "}", {"png?width=128"}},
    {"Groups in space", "{" FLOCKS_IN_SPACE "}"},
    {0},
};
// clang-format on
