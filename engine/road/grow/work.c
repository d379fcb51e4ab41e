#include "engine/road/grow/work.h"

bool road_has_existing_streets(const RoadWork *work) {
    const ExistingRoads *existing = &work->inputs->existing;
    bool is_job = road_has_earlier_job(work);
    size_t count = is_job ? existing->city.edge_count : existing->segment_count;
    for (size_t i = 0; i < count; i++)
        if (!((is_job ? existing->city.flags[i] : existing->segments[i].flags) & EDGE_HIGHWAY))
            return true;
    return false;
}

bool road_has_exits(const RoadWork *work) {
    Pattern pattern = work->rules.pattern;
    return !work->places_are_given && (pattern == PATTERN_MIXED || pattern == PATTERN_NATURAL) &&
           !work->ground.maps[MAP_RASTER].pixels && !work->ground.maps[MAP_RADIAL].pixels;
}
