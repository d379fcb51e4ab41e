// The stages that existing roads, a site and edits add to road_generate. Each does nothing without them.
#pragma once

#include "engine/road/grow/stages.h"
#include "engine/road/land/territories.h"

// paint.c
void road_paint_ground(RoadWork *work);
void road_clear_woods_for_people(RoadWork *work, Raster woods);
// A black map of about so many metres to a pixel, with all within `spread` metres of a stroke white.
Raster road_area_of_edits(RoadWork *work, double pixel, float spread);
// A copy whose pixels are cut up to be about so many metres wide. A map that is absent becomes a black one.
Raster road_refine_map(RoadWork *work, Raster map, double pixel, bool is_smooth);

// people.c. Where the first says so, the second stands in for road_settle_places.
bool road_steers_places(const RoadWork *work);
void road_settle_steered_places(RoadWork *work);
void road_draw_people_to_lines(RoadWork *work);
void road_found_painted_places(RoadWork *work);

// site.c
void road_lay_site(RoadWork *work);
bool road_is_off_site(const RoadWork *work, Spot at); // the user's, if there is one
// The point of the user's site that is nearest its middle.
Spot road_site_centre(const RoadWork *work);

// existing.c
void road_take_existing(RoadWork *work);
void road_store_existing(RoadWork *work, const Faces *faces);

// weld.c. Frees the graph that it is given, and returns it planar and sorted. Nodes know nothing of their
// edges yet.
Graph road_weld(RoadWork *work, Graph graph);

// earlier_roads.c. What stays of an earlier job's graph. It notes the cut highways in the work.
Graph road_keep_earlier_roads(RoadWork *work);

// earlier_lots.c
typedef struct {
    const uint32_t *blocks; // in host memory: as `lot_blocks` of KeptLotArgs
    Raster vacant;          // the site of new lots
} KeptLots;

void road_keep_earlier_uses(RoadWork *work, const Faces *faces, uint8_t *block_uses);
KeptLots road_keep_earlier_lots(RoadWork *work, const Faces *faces, EdgeGrid grid, uint8_t *block_uses);
// Moves the lists to host memory, and puts the lots that stay and their buildings at the end.
void road_append_kept_lots(RoadWork *work, KeptLots kept, Parcels *parcels);
