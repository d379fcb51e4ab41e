"""Measures a city against the real roads that it was given, with pyosmium and Shapely.

    existing_roads.py STREETS.osm.pbf CITY.json WEST,SOUTH,EAST,NORTH [SITE.geojson]

It prints the figures as JSON. Lengths are in metres.
"""
import json
import sys
import warnings

import igraph
import osmium
from shapely.geometry import LineString, Point, Polygon, box
from shapely.strtree import STRtree

warnings.simplefilter("ignore")  # Shapely 1.8 warns that STRtree will change

CLASSES = {name: name for name in "motorway trunk primary secondary tertiary unclassified residential".split()}
CLASSES.update({name + "_link": name for name in CLASSES}, living_street="residential", road="residential")
SEARCH = 0.5  # how far from a point its road is looked for
LEAST_OVERLAP = 0.05  # of a building and a road, which is more than rounding gives


class Index:
    def __init__(self, shapes):
        self.shapes = shapes
        self.numbers = {id(shape): number for number, shape in enumerate(shapes)}
        self.tree = STRtree(shapes)

    def near(self, shape, reach=0):
        west, south, east, north = shape.bounds
        found = self.tree.query(box(west - reach, south - reach, east + reach, north + reach))
        return [self.numbers[id(each)] if hasattr(each, "bounds") else each for each in found]


def read_ways(path, to_metres):
    ways = []

    class Reader(osmium.SimpleHandler):
        def way(self, way):
            points = [to_metres(node.lon, node.lat) for node in way.nodes if node.location.valid()]
            if way.tags.get("highway") in CLASSES and way.tags.get("area") != "yes" and len(points) > 1:
                ways.append((points, (CLASSES[way.tags["highway"]], way.tags.get("name", "").strip() or None)))

    Reader().apply_file(path, locations=True)
    return ways


def measure_keeping(ways, world, edges, lines):
    """Goes by the ends and the middle of each piece of a way. Where ways overlap, one's labels may stand for both."""
    old = [number for number, edge in enumerate(edges) if edge["existing"]]
    index = Index([lines[number] for number in old])
    pieces = [(LineString(pair).intersection(world), labels) for points, labels in ways for pair in zip(points, points[1:])]
    pieces = [(piece, labels) for piece, labels in pieces if piece.length > 0]
    given = Index([piece for piece, _ in pieces])
    farthest, mislabelled = 0, []
    for piece, labels in pieces:
        middle = piece.interpolate(0.5, normalized=True)
        for point in (Point(piece.coords[0]), Point(piece.coords[-1]), middle):
            gaps = {old[near]: index.shapes[near].distance(point) for near in index.near(point, SEARCH)}
            farthest = max(farthest, min(gaps.values(), default=SEARCH))
        shown = {(edges[number]["class"], edges[number]["name"]) for number, gap in gaps.items() if gap < 0.05}
        if labels not in shown:
            rivals = {pieces[near][1] for near in given.near(middle, 0.05) if given.shapes[near].distance(middle) < 0.02}
            if not rivals & shown:
                mislabelled.append([labels, middle.coords[0]])
    return {
        "farthest": farthest,
        "mislabelled": mislabelled,
        "givenLength": sum(piece.length for piece, _ in pieces),
        "keptLength": sum(lines[number].length for number in old),
    }


def count_crossings(edges, lines, index):
    """Pairs of edges that touch anywhere but at a node of both."""
    count = 0
    for number, (edge, line) in enumerate(zip(edges, lines)):
        for near in index.near(line):
            if near > number and line.intersects(lines[near]):
                shares_node = {edge["source"], edge["target"]} & {edges[near]["source"], edges[near]["target"]}
                count += not shares_node or line.intersection(lines[near]).length > 0
    return count


def measure_new_roads(nodes, edges, lines, site):
    ends = [(edge["source"], edge["target"]) for edge in edges]
    component = igraph.Graph(len(nodes), ends).components().membership
    old_components = {component[edge["source"]] for edge in edges if edge["existing"]}
    closed = {node["id"] for node in nodes if not node["junction"]}
    closed.update(node for edge, pair in zip(edges, ends) if edge["class"] == "motorway" for node in pair)
    new = [number for number, edge in enumerate(edges) if not edge["existing"]]
    return {
        "components": len(set(component)),
        "newLength": sum(lines[number].length for number in new),
        "unreached": sum(component[ends[number][0]] not in old_components for number in new),
        "wrongJoins": sum(bool(closed & set(ends[number])) for number in new),
        "offSite": sum(not site.covers(lines[number]) for number in new),
    }


def count_bad_blocks(city, points):
    def is_sound(block):
        shape = Polygon([points[node] for node in block["nodes"]], [[points[node] for node in hole] for hole in block["holes"]])
        return shape.is_valid and abs(shape.area - block["area"]) < 0.02

    return sum(not is_sound(block) for block in city["blocks"])


def count_buildings_on_roads(city, lines, index):
    edges = city["edges"]
    reach = max(edge["width"] for edge in edges) / 2
    footprints = [Polygon(building["footprint"]) for building in city["buildings"]]
    return sum(
        any(shape.distance(lines[near]) < edges[near]["width"] / 2 - LEAST_OVERLAP for near in index.near(shape, reach))
        for shape in footprints
    )


def main(streets, city_path, bounds, site_path=None):
    with open(city_path, encoding="utf-8") as file:
        city = json.load(file)
    west, south, east, north = map(float, bounds.split(","))
    width, height = city["graph"]["width"], city["graph"]["height"]

    def to_metres(lon, lat):
        return ((lon - west) / (east - west) * width, (lat - south) / (north - south) * height)

    site = world = box(0, 0, width, height)
    if site_path:
        with open(site_path, encoding="utf-8") as file:
            site = Polygon([to_metres(*point) for point in json.load(file)["features"][0]["geometry"]["coordinates"][0]])
    points = [(node["x"], node["y"]) for node in city["nodes"]]
    edges = city["edges"]
    lines = [LineString([points[edge["source"]], points[edge["target"]]]) for edge in edges]
    # Whole centimetres are exact as doubles, so nearly parallel edges are judged rightly.
    exact = [LineString([(round(100 * x), round(100 * y)) for x, y in line.coords]) for line in lines]
    figures = {
        **measure_keeping(read_ways(streets, to_metres), world, edges, lines),
        **measure_new_roads(city["nodes"], edges, lines, site),
        "crossings": count_crossings(edges, exact, Index(exact)),
        "badBlocks": count_bad_blocks(city, points),
        "buildingsOnRoads": count_buildings_on_roads(city, lines, Index(lines)),
        "buildingsOffSite": sum(not site.covers(Polygon(each["footprint"])) for each in city["buildings"]),
    }
    print(json.dumps(figures))


main(*sys.argv[1:])
