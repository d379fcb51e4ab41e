// Qhull's convex hull. It merges facets that are flat within rounding, so only its measures are compared.
#include "tests/bench/peers/peer.h"

#include <libqhull_r/qhull_ra.h>
#include <stdbool.h>

int main(void) {
    PeerPoints points = peer_read_points();
    static qhT qh;
    char options[] = "qhull";
    qh_zero(&qh, stderr);
    double began = peer_clock_ms();
    int failure = qh_new_qhull(&qh, points.dimensions, (int)points.count, points.coordinates, False, options,
                               NULL, stderr);
    double ms = peer_clock_ms() - began;
    if (!failure) {
        qh_getarea(&qh, qh.facet_list);
        bool is_flat = points.dimensions == 2;
        printf("{\"ms\": %f, \"%s\": %.17g, \"%s\": %.17g}\n", ms, is_flat ? "perimeter" : "area", qh.totarea,
               is_flat ? "area" : "volume", qh.totvol);
    }
    free(points.coordinates);
    return failure;
}
