// Roads grow in rounds from many tips at once (after Boechat 2014; Parish and Müller 2001).
//
// A round has two phases. First each tip proposes its next segment, while the graph stays as it is. route.h,
// highway.h, collector.h and street.h say where the tip wants to go, and fit.h says what it may build. The
// tip then claims the cells of a fine grid under that segment, and the edge that it would split. It does so
// by writing its rank with an atomic minimum.
//
// In the second phase the tips that still hold all their claims build, and start new tips. The others try
// again in the next round. The winners are too far apart to affect each other, so the order in which they
// build does not matter.
#pragma once

#include "kernels/road/growth_state.h"

// The rounds of each stage.
KERNEL_DECLARE(road_run_routes, GrowthArgs);
KERNEL_DECLARE(road_run_highways, GrowthArgs);
KERNEL_DECLARE(road_run_collectors, GrowthArgs);
KERNEL_DECLARE(road_run_streets, GrowthArgs);

// For each ready tip, between the two phases: counts the edges that the winners would add.
KERNEL_DECLARE(road_tally_winners, GrowthArgs);
