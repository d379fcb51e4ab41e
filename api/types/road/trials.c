#include "api/types/road/trials.h"

// clang-format off
const Trial road_trials[] = {
    {"A small town",
     TRIAL_JSON({"seed": 5, "world_width": 900, "landscape": "river", "buildings": true}),
     {"png?width=200",
      "png?width=200&zoom=6",
      "png?width=96&azimuth=30",
      "png?width=96&azimuth=30&zoom=4",
      "png?width=65&channel=height",
      "png?width=65&channel=buildings",
      "png?width=65&channel=trees",
      "glb?max_triangles=2000",
      "glb?bbox=400,400,500,500",
      "glb?bbox=400,400,500,500&detail=streets&parts=collision",
      "png?width=64&detail=streets&eye=450,450,30&look_at=480,450,0&fov=20",
      "tiles/3d/0/0/0.glb",
      "tiles/3d/4/7/7.glb"}},
    {"The town, regrown round a pond",
     TRIAL_JSON({"seed": 6, "buildings": true, "existing_roads": {"job": "previous"},
                 "site": {"polygons": [[[200, 200], [600, 200], [600, 600], [200, 600]]]},
                 "edits": [{"map": "water", "value": 1, "points": [[300, 300]], "radius": 40},
                           {"map": "population", "value": 1, "points": [[500, 500]], "radius": 80}]})},
    {"Drawn roads that cross",
     TRIAL_JSON({"world_width": 900, "landscape": "plain", "existing_roads": {"lines": [
                     {"points": [[0, 300], [900, 510]]}, {"points": [[330, 0], [500, 900]]}]}})},
    {"Given people, and few edges",
     TRIAL_JSON({"world_width": 700, "landscape": "lake", "max_edges": 30,
                 "population_density_map": {"polygons": [[[0, 0], [700, 0], [700, 700], [0, 700]]]}})},
    {"Two shores and no bridge",
     TRIAL_JSON({"world_width": 900, "landscape": "plain", "max_bridge_length": 0, "urban_share": 1,
                 "spawn_points": [[200, 450], [490, 450]],
                 "water_bodies_map": {"polygons": [[[400, 0], [500, 0], [500, 900], [400, 900]]]}})},
    {0},
};
// clang-format on
