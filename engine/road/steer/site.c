// The site: the user's, or the one that an earlier job implies.
#include "engine/road/steer/steering.h"

#define SITE_SAMPLES 400  // along a side of its map, to find its middle; it is tried whole if they all miss
#define EDITED_PIXEL 10.0 // metres
// Round an edit of an earlier job so much is grown again, or else room for a route past the edit.
#define EDITED_BLOCKS 1.2
#define EDITED_TERRAIN_CELLS 2.0

// A finished city stays as it is, but for its edits. One of highways alone gets streets everywhere.
static Raster implied_site(RoadWork *work) {
    if (!road_has_earlier_job(work) || !road_has_existing_streets(work))
        return (Raster){0};
    double cell = work->params->world_width / road_terrain_shape(work->params).columns;
    double spread =
        MAX(EDITED_BLOCKS * work->rules.street_length, HIGHWAY_CUT_BACK + EDITED_TERRAIN_CELLS * cell);
    return road_area_of_edits(work, work->inputs->dab_count > 0 ? EDITED_PIXEL : INFINITY, (float)spread);
}

static Raster host_site(const RoadWork *work) {
    const Raster *given = &work->inputs->maps[MAP_SITE];
    return raster_over(work->ground.size, given->pixels, given->width, given->height);
}

bool road_is_off_site(const RoadWork *work, Spot at) {
    Raster site = host_site(work);
    return raster_leaves(&site, at, at, 0);
}

// It looks at four points on the rim of each end of a dab.
static bool edits_leave_site(const RoadWork *work) {
    for (size_t i = 0; i < 2 * work->inputs->dab_count; i++) {
        const Dab *dab = &work->inputs->dabs[i / 2];
        Vec arm = vec(dab->radius, 0);
        for (int side = 0; side < 4; side++, arm = vec_left(arm))
            if (road_is_off_site(work, spot_move(i % 2 ? dab->b : dab->a, arm)))
                return true;
    }
    return false;
}

void road_lay_site(RoadWork *work) {
    if (road_has_earlier_job(work) && edits_leave_site(work))
        context_warn(work->context, "edits_outside_site",
                     "edits reach beyond the site, where they paint the ground but leave the roads and "
                     "buildings on it");
    work->ground.maps[MAP_SITE] = work->site.pixels ? work->site : implied_site(work);
}

// The white sample that is nearest to a point. It also sums the white ones.
typedef struct {
    Vec nearest;
    double x, y, count;
} SiteSurvey;

static SiteSurvey survey_site(const Raster *site, int32_t stride, Vec point) {
    SiteSurvey survey = {point};
    float least = INFINITY;
    for (int32_t row = 0; row < site->height; row += stride) {
        for (int32_t column = 0; column < site->width; column += stride) {
            uint32_t pixel = (uint32_t)(row * site->width + column);
            if (((const uint8_t *)site->pixels)[pixel] < GROUND_SOLID)
                continue;
            Vec centre = raster_pixel_centre(site, pixel);
            float distance = vec_length(vec_sub(centre, point));
            survey = (SiteSurvey){distance < least ? centre : survey.nearest, survey.x + centre.x,
                                  survey.y + centre.y, survey.count + 1};
            least = MIN(least, distance);
        }
    }
    return survey;
}

Spot road_site_centre(const RoadWork *work) {
    Raster site = host_site(work);
    int32_t stride = MAX(site.width, site.height) / SITE_SAMPLES + 1;
    SiteSurvey all = survey_site(&site, stride, vec(0, 0));
    if (all.count == 0) {
        stride = 1;
        all = survey_site(&site, stride, vec(0, 0));
    }
    Vec middle = vec((float)(all.x / MAX(all.count, 1)), (float)(all.y / MAX(all.count, 1)));
    return ground_clamp(&work->ground, spot_from_metres(survey_site(&site, stride, middle).nearest));
}
