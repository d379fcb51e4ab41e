"""Checks a segment job's tables with GeoPandas, GEOS and NumPy. Each command prints what it found as JSON."""
import json
import sys
import warnings

import geopandas
import numpy
import pandas
import pyproj
from osgeo import gdal, ogr, osr
from shapely.geometry import box
from shapely.ops import unary_union

gdal.UseExceptions()
warnings.simplefilter("ignore")


def read(path):
    """The rows in the order of their ids. A CSV file has no types, so GDAL is asked to find them."""
    options = dict(AUTODETECT_TYPE="YES", KEEP_GEOM_COLUMNS="NO") if path.endswith(".csv") else {}
    return geopandas.read_file(path, **options).sort_values("id").reset_index(drop=True)


def recompute(samples, labels, indices):
    """The columns that follow from an image and its labels alone."""
    padded = numpy.pad(labels, 1, constant_values=-1)
    around = numpy.stack([padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]])
    rows = []
    for label in range(labels.max() + 1):
        y, x = numpy.nonzero(labels == label)
        values, beside = samples[:, y, x].astype(float), around[:, y, x]
        perimeter = (beside != label).sum()
        # A pixel is a square, whose own second moment is a twelfth.
        short, long = numpy.linalg.eigvalsh(numpy.cov([x, y], bias=True) + numpy.eye(2) / 12)
        row = dict(id=label, area=len(x), perimeter=perimeter, compactness=4 * numpy.pi * len(x) / perimeter**2,
                   elongation=(long / short) ** 0.5, neighbors=len(set(beside.flat) - {label, -1}),
                   centroid_x=x.mean() + 0.5, centroid_y=y.mean() + 0.5)
        for stem, measure in dict(mean=numpy.mean, stddev=numpy.std, min=numpy.min, max=numpy.max).items():
            row.update({f"{stem}_{band + 1}": value for band, value in enumerate(measure(values, axis=1))})
        for name, bands in indices.items():
            one, other = (row[f"mean_{band}"] for band in bands)
            row[name] = (one - other) / (one + other)
        rows.append(row)
    return pandas.DataFrame(rows)


def burn(path, image):
    """Each pixel's id, by the polygon that its centre is in."""
    grid = gdal.GetDriverByName("MEM").Create("", image.RasterXSize, image.RasterYSize, 1, gdal.GDT_Int32)
    grid.SetGeoTransform(image.GetGeoTransform())
    grid.SetProjection(image.GetProjection())
    grid.GetRasterBand(1).Fill(-1)
    source = ogr.Open(path)
    gdal.RasterizeLayer(grid, [1], source.GetLayer(0), options=["ATTRIBUTE=id"])
    return grid.ReadAsArray()


def flatten(path):
    """The regions of a JSON or GeoJSON file, with a column for each band."""
    with open(path) as file:
        document = json.load(file)
    table = pandas.DataFrame(document.get("regions") or [each["properties"] for each in document["features"]])
    for stem in "mean", "stddev", "min", "max":
        for band, column in enumerate(zip(*table.pop(stem))):
            table[f"{stem}_{band + 1}"] = column
    return table.drop(columns=["bbox", "centroid"], errors="ignore").dropna(axis=1, how="all")


def features(image, labels, next_labels, indices, paths):
    """Compares every column of each file with its value by NumPy, and the polygons with the labels."""
    image, labels = gdal.Open(image), numpy.load(labels)
    wanted = recompute(image.ReadAsArray(), labels, indices)
    left, width, _, top, _, height = image.GetGeoTransform()
    wanted["centroid_x"] = left + width * wanted.centroid_x
    wanted["centroid_y"] = top + height * wanted.centroid_y
    wanted["area_m2"] = wanted["area"] * abs(width * height)
    if next_labels:
        pairs = numpy.unique(numpy.stack([labels, numpy.load(next_labels)])[:, labels >= 0], axis=1)
        wanted["parent"] = pairs[1]
    found = {}
    for path in paths:
        is_json = path.endswith("json")
        table = flatten(path) if is_json else read(path)
        for name in table.columns.drop("geometry", errors="ignore"):
            assert pandas.api.types.is_numeric_dtype(table[name]), (path, name)
            numpy.testing.assert_allclose(table[name], wanted[name], 1e-9, 1e-9, err_msg=f"{path} {name}")
        if not is_json:
            assert (burn(path, image) == labels).all(), path
            assert table.is_valid.all() and all(each.exterior.is_ccw for each in table.geometry), path
        if path.endswith(("gpkg", "fgb")):
            assert osr.SpatialReference(table.crs.to_wkt()).IsSame(osr.SpatialReference(image.GetProjection()))
        found[path.rsplit(".")[-1]] = sorted(set(wanted.columns) - set(table.columns))
    return found


def rings(polygon):
    return [polygon.exterior, *polygon.interiors]


def sides(polygon):
    return [side for ring in rings(polygon) for corners in [list(ring.coords)] for side in zip(corners, corners[1:])]


def coverage(exact, simplified):
    """Measures simplified polygons against the exact ones."""
    exact, simplified = list(read(exact).geometry), list(read(simplified).geometry)
    owners = {side: id for id, polygon in enumerate(simplified) for side in sides(polygon)}
    exact_owners = {side: id for id, polygon in enumerate(exact) for side in sides(polygon)}
    touching = lambda by: {(id, by.get(side[::-1])) for side, id in by.items()}
    whole = unary_union(simplified)
    frame = box(*unary_union(exact).bounds)
    return dict(
        invalid=sum(not each.is_valid or not each.exterior.is_ccw for each in simplified),
        changed_holes=sum(len(one.interiors) != len(other.interiors) for one, other in zip(exact, simplified)),
        changed_neighbors=len(touching(owners) ^ touching(exact_owners)),
        overlap=abs(sum(each.area for each in simplified) - whole.area) / frame.area,
        uncovered=frame.symmetric_difference(whole).area / frame.area,
        moved=max(one.boundary.hausdorff_distance(other.boundary) for one, other in zip(exact, simplified)),
        vertices=len(owners) / len(exact_owners),
    )


def ground(path):
    """The least and the greatest ratio of area_m2 to the polygon's area on the ellipsoid."""
    table = read(path)
    earth = pyproj.Geod(ellps="WGS84")
    step = (table.total_bounds[2] - table.total_bounds[0]) / 1000
    dense = [ogr.CreateGeometryFromWkb(each.wkb) for each in table.geometry]
    for each in dense:
        each.Segmentize(step)
    degrees = geopandas.GeoSeries.from_wkt([each.ExportToWkt() for each in dense], crs=table.crs).to_crs(4326)
    ratios = table.area_m2 / [abs(earth.geometry_area_perimeter(each)[0]) for each in degrees]
    return [ratios.min(skipna=False), ratios.max(skipna=False)]


def water(path, green, infrared):
    """How the polygons agree with the pixels that are water by their own index."""
    image = gdal.Open(green)
    one, other = image.ReadAsArray().astype(float), gdal.Open(infrared).ReadAsArray().astype(float)
    is_wet, is_picked = (one - other) / (one + other) > 0.3, burn(path, image) >= 0
    return dict(agreement=(is_wet & is_picked).sum() / (is_wet | is_picked).sum(), share=is_picked.mean(),
                epsg=read(path).crs.to_epsg())


commands = dict(features=features, coverage=coverage, ground=ground, water=water)
print(json.dumps([commands[name](*arguments) for name, *arguments in json.load(sys.stdin)]))
