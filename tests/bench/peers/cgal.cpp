// CGAL's convex hulls, with exact predicates.
#include "tests/bench/peers/peer.h"

#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Polygon_2_algorithms.h>
#include <CGAL/Surface_mesh.h>
#include <CGAL/convex_hull_2.h>
#include <CGAL/convex_hull_3.h>

#include <vector>

using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;

static void hull_in_plane(const PeerPoints &input) {
    std::vector<Kernel::Point_2> points, hull;
    points.reserve(input.count);
    for (const double *at = input.coordinates; points.size() < input.count; at += 2)
        points.emplace_back(at[0], at[1]);
    free(input.coordinates);
    double began = peer_clock_ms();
    CGAL::convex_hull_2(points.begin(), points.end(), std::back_inserter(hull));
    double ms = peer_clock_ms() - began;
    printf("{\"ms\": %f, \"vertices\": %zu, \"area\": %.17g}\n", ms, hull.size(),
           CGAL::polygon_area_2(hull.begin(), hull.end(), Kernel()));
}

static void hull_in_space(const PeerPoints &input) {
    std::vector<Kernel::Point_3> points;
    points.reserve(input.count);
    for (const double *at = input.coordinates; points.size() < input.count; at += 3)
        points.emplace_back(at[0], at[1], at[2]);
    free(input.coordinates);
    CGAL::Surface_mesh<Kernel::Point_3> hull;
    double began = peer_clock_ms();
    CGAL::convex_hull_3(points.begin(), points.end(), hull);
    double ms = peer_clock_ms() - began;
    printf("{\"ms\": %f, \"vertices\": %u, \"faces\": %u}\n", ms, hull.number_of_vertices(),
           hull.number_of_faces());
}

int main() {
    PeerPoints points = peer_read_points();
    if (points.dimensions == 2)
        hull_in_plane(points);
    else
        hull_in_space(points);
    return 0;
}
