#include "api/types/collider/trials.h"

#include "api/types/collider/examples.h"

// clang-format off
const Trial collider_trials[] = {
    {"A chair in four parts", "{" CHAIR_MESH ", \"max_parts\": 4}", {"png?width=64"}},
    {0},
};
// clang-format on
