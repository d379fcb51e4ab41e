"""Checks geodesic jobs against PROJ. The argument is the program."""
import json
import subprocess
import sys
import tempfile

import numpy
from pyproj import Geod
from shapely.geometry import Point, shape

EARTH = Geod(ellps="WGS84")
RANDOM = numpy.random.default_rng(22)
# Longitude, latitude, radius in metres.
CAPS = [(10, 50, 30), (10, 50, 2e4), (180, -17, 3e5), (-179.9, 65, 2e6), (0, 90, 5e5), (33, -89.5, 2e5),
        (100, 5, 9.5e6), (-170, 60, 7e6)]


def run(kind, groups, **params):
    rows = [[*point, number] for number, points in enumerate(groups) for point in points.tolist()]
    request = {"type": kind, "params": {"points": rows, "group_by": 2, "geodesic": True, **params}}
    with tempfile.TemporaryDirectory() as folder:
        paths = [f"{folder}/result.{name}" for name in ("json", "geojson")]
        command = [sys.argv[1], "run", "-", "-o", paths[0], "-o", paths[1]]
        subprocess.run(command, input=json.dumps(request).encode(), stdout=subprocess.DEVNULL, check=True)
        return [json.load(open(path)) for path in paths]


def cap(lon, lat, radius, count=80):
    reach = radius * numpy.sqrt(RANDOM.random(count))
    return numpy.stack(EARTH.fwd([lon] * count, [lat] * count, RANDOM.uniform(0, 360, count), reach)[:2], 1)


def from_one(point, others):
    azimuths, _, distances = EARTH.inv(*numpy.broadcast_to(point, others.shape).T, *others.T)
    return azimuths, distances


def check_hull(points, hull, feature):
    ring = numpy.array(hull["vertices"])
    area, perimeter = EARTH.polygon_area_perimeter(*ring.T)
    assert abs(hull["area"] - area) < 1e-3 + 1e-9 * area, (hull["area"], area)
    assert abs(hull["perimeter"] - perimeter) < 1e-6 + 1e-10 * perimeter, (hull["perimeter"], perimeter)
    for start, end in zip(ring, numpy.roll(ring, -1, 0)):
        azimuths, distances = from_one(start, points)
        turns = numpy.radians(azimuths - EARTH.inv(*start, *end)[0])
        assert (numpy.sin(turns)[distances > 0] < 1e-9).all(), "a point is to the right of an edge"
    drawn = shape(feature["geometry"])
    assert drawn.is_valid and -180 <= drawn.bounds[0] and drawn.bounds[2] <= 180
    assert abs(EARTH.geometry_area_perimeter(drawn)[0] / area - 1) < 2e-3
    assert all(drawn.distance(Point(point)) < 0.01 for point in points if abs(point[1]) < 90)


def check_neighbors(groups, wanted):
    result, first = run("closest_pair", groups, neighbors=wanted)[0], 0
    for points, group in zip(groups, result["groups"]):
        least = numpy.inf
        for index, point in enumerate(points):
            distances = from_one(point, points)[1]
            nearest = [other for other in numpy.argsort(distances, kind="stable") if other != index][:wanted]
            assert result["neighbors"][first + index] == [first + other for other in nearest]
            assert numpy.allclose(result["distances"][first + index], distances[nearest], 1e-11, 1e-7), (point, points)
            least = min(least, distances[nearest[0]])
        assert abs(group["distance"] - least) < 1e-3
        first += len(points)


caps = [cap(*each) for each in CAPS]
corners = [numpy.array(each, float) for each in
           ([[170, 60], [-150, 60], [0, 90]], [[170, -5], [180, -5], [180, 5]], [[-180, -80], [60, -80], [-60, -80]])]
hulls, features = run("hull", caps + corners)
for each in zip(caps + corners, hulls["groups"], features["features"], strict=True):
    check_hull(*each)

opposites = [numpy.array([[0, lat], [180 - RANDOM.random() ** 4, -lat + miss * RANDOM.normal()]]).clip([0, -90], [180, 90])
             for lat in (0, 1e-3, 30, 60, 89) for miss in (0, 1e-9, 1e-3, 0.5, 5) for _ in range(4)]
check_neighbors(caps + [cap(0, 0, 2e7, 60), numpy.array([[180, 10], [-180, 10], [5, 90], [70, 90.0]])] + opposites, 32)
print("agreed")
