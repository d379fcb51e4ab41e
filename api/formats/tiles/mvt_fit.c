#include "api/formats/tiles/mvt_fit.h"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>
#include <string.h>

#define LEAST_RING 3 // points

static GEOSGeometry *make_ring(GEOSContextHandle_t geos, TilePath path) {
    memcpy(path.points + 2 * path.count, path.points, 2 * sizeof *path.points);
    GEOSCoordSequence *points =
        GEOSCoordSeq_copyFromBuffer_r(geos, path.points, (unsigned)path.count + 1, false, false);
    return points ? GEOSGeom_createLinearRing_r(geos, points) : NULL;
}

static GEOSGeometry *make_polygon(const MvtFitter *fitter, const TilePath *paths, size_t count) {
    Context *context = fitter->commands->context;
    GEOSGeometry **rings = context_alloc_host(context, count, sizeof(void *));
    size_t made = 0;
    for (size_t at = 0; at < count && rings; at++)
        if (paths[at].count >= LEAST_RING && (made > 0 || at == 0) &&
            (rings[made] = make_ring(fitter->geos, paths[at])))
            made++;
    GEOSGeometry *polygon =
        made > 0 ? GEOSGeom_createPolygon_r(fitter->geos, rings[0], rings + 1, (unsigned)made - 1)
                 : GEOSGeom_createEmptyPolygon_r(fitter->geos);
    context_free(context, (void *)rings);
    return polygon;
}

static GEOSGeometry *make_line(GEOSContextHandle_t geos, TilePath path) {
    GEOSCoordSequence *points =
        GEOSCoordSeq_copyFromBuffer_r(geos, path.points, (unsigned)path.count, false, false);
    return points ? GEOSGeom_createLineString_r(geos, points) : NULL;
}

// Each of these steps takes over `shape`, which is NULL after a failure.

static GEOSGeometry *replace(GEOSContextHandle_t geos, GEOSGeometry *shape, GEOSGeometry *next) {
    GEOSGeom_destroy_r(geos, shape);
    return next;
}

static GEOSGeometry *cut(const MvtFitter *fitter, GEOSGeometry *shape) {
    return shape ? replace(fitter->geos, shape,
                           GEOSClipByRect_r(fitter->geos, shape, fitter->low, fitter->low, fitter->high,
                                            fitter->high))
                 : NULL;
}

static GEOSGeometry *round_to_units(GEOSContextHandle_t geos, GEOSGeometry *shape, int flags) {
    return shape ? replace(geos, shape, GEOSGeom_setPrecision_r(geos, shape, 1, flags)) : NULL;
}

static GEOSGeometry *untangle(GEOSContextHandle_t geos, GEOSGeometry *shape) {
    GEOSMakeValidParams *params = GEOSMakeValidParams_create_r(geos);
    GEOSMakeValidParams_setMethod_r(geos, params, GEOS_MAKE_VALID_STRUCTURE);
    GEOSMakeValidParams_setKeepCollapsed_r(geos, params, false);
    GEOSGeometry *valid = GEOSMakeValidWithParams_r(geos, shape, params);
    GEOSMakeValidParams_destroy_r(geos, params);
    return replace(geos, shape, valid);
}

// Rounding point by point is quick, and seldom does harm. Rounding that keeps a polygon valid is slow.
static GEOSGeometry *round_polygon(GEOSContextHandle_t geos, GEOSGeometry *shape) {
    shape = round_to_units(geos, shape, GEOS_PREC_NO_TOPO);
    if (!shape || GEOSisValid_r(geos, shape) == 1)
        return shape;
    return round_to_units(geos, untangle(geos, shape), GEOS_PREC_VALID_OUTPUT);
}

static bool add_path(MvtFitter *fitter, const GEOSGeometry *line, GeometryKind kind, bool is_hole) {
    const GEOSCoordSequence *points = GEOSGeom_getCoordSeq_r(fitter->geos, line);
    unsigned count = 0;
    GEOSCoordSeq_getSize_r(fitter->geos, points, &count);
    if (count > fitter->room) {
        fitter->room = 2 * (size_t)count;
        fitter->points =
            context_resize(fitter->commands->context, fitter->points, 0, fitter->room, 2 * sizeof(double));
    }
    if (!fitter->points || !GEOSCoordSeq_copyToBuffer_r(fitter->geos, points, fitter->points, false, false))
        return false;
    TilePath path = {fitter->points, count};
    tile_path_round(&path, kind);
    return mvt_commands_add(fitter->commands, path, kind, is_hole);
}

// Parts of another kind, such as the line along which a polygon touches the buffer, are left out.
static void add_parts(MvtFitter *fitter, const GEOSGeometry *shape, GeometryKind kind) {
    GEOSContextHandle_t geos = fitter->geos;
    int type = GEOSGeomTypeId_r(geos, shape);
    if (type >= GEOS_MULTIPOINT) {
        for (int part = 0; part < GEOSGetNumGeometries_r(geos, shape); part++)
            add_parts(fitter, GEOSGetGeometryN_r(geos, shape, part), kind);
    } else if (type == GEOS_LINESTRING && kind == GEOMETRY_LINE) {
        add_path(fitter, shape, kind, false);
    } else if (type == GEOS_POLYGON && add_path(fitter, GEOSGetExteriorRing_r(geos, shape), kind, false)) {
        for (int hole = 0; hole < GEOSGetNumInteriorRings_r(geos, shape); hole++)
            add_path(fitter, GEOSGetInteriorRingN_r(geos, shape, hole), kind, true);
    }
}

static GEOSGeometry *fit_polygon(const MvtFitter *fitter, const TilePath *paths, size_t count,
                                 bool needs_cutting) {
    GEOSGeometry *shape = make_polygon(fitter, paths, count);
    if (shape && needs_cutting && GEOSisValid_r(fitter->geos, shape) != 1)
        shape = untangle(fitter->geos, shape); // the quick cut is only for valid polygons
    return round_polygon(fitter->geos, needs_cutting ? cut(fitter, shape) : shape);
}

void mvt_fit(MvtFitter *fitter, const TilePath *paths, size_t count, GeometryKind kind, bool needs_cutting) {
    if (!fitter->geos)
        fitter->geos = GEOS_init_r();
    GEOSGeometry *shape = kind == GEOMETRY_POLYGON ? fit_polygon(fitter, paths, count, needs_cutting)
                                                   : cut(fitter, make_line(fitter->geos, paths[0]));
    if (!shape) {
        context_fail(fitter->commands->context, STATUS_INTERNAL, "GEOS cannot fit a shape to the tile");
        return;
    }
    add_parts(fitter, shape, kind);
    GEOSGeom_destroy_r(fitter->geos, shape);
}

void mvt_fitter_close(MvtFitter *fitter) {
    if (fitter->geos)
        GEOS_finish_r(fitter->geos);
}
