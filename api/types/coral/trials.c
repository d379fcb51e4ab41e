#include "api/types/coral/trials.h"

// clang-format off
const Trial coral_trials[] = {
    {"A small bush",
     TRIAL_JSON({"form": "branching", "particles": 300}),
     {"png?width=64",
      "png?width=64&style=cubes",
      "glb?style=voxels&max_triangles=1000",
      "glb?surface=polyps&max_triangles=1000",
      "stl?size=50&min_thickness=3&base=true"}},
    {"A reef of two colonies",
     TRIAL_JSON({"form": "reef", "particles": 500, "seeds": 2}),
     {"png?width=64&style=voxels"}},
    {0},
};
// clang-format on
