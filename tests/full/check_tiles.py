"""Makes large rasters of a small scene, and judges their segments with NumPy. It prints what it found as JSON."""
import json
import struct
import sys

import numpy
from osgeo import gdal

gdal.UseExceptions()


def mirror(source, path, width, height, type_name, *options):
    """Floats become fractions, with a corner that has no data."""
    scene = gdal.Open(source).ReadAsArray()
    bands, rows, columns = scene.shape
    samples = numpy.pad(scene, [(0, 0), (0, int(height) - rows), (0, int(width) - columns)], "symmetric")
    if type_name.startswith("Float"):
        samples = samples / 255
        samples[:, -150:, :130] = numpy.nan
    sample_type = gdal.GetDataTypeByName(type_name)
    raster = gdal.GetDriverByName("GTiff").Create(path, int(width), int(height), bands, sample_type, list(options))
    for band in range(bands):
        raster.GetRasterBand(band + 1).WriteArray(samples[band])


def turn(source, path, orientation):
    """Stores doubles as a TIFF with that orientation and a strip for each row, which GDAL cannot write."""
    upright = gdal.Open(source).ReadAsArray().transpose(1, 2, 0)
    stored = numpy.rot90(upright, {"1": 0, "3": 2, "6": 1}[orientation]).astype("<f8")
    rows, columns, bands = stored.shape
    row_size, offsets_at = stored[0].nbytes, 8 + stored.nbytes
    lists = numpy.array([8 + row_size * numpy.arange(rows), [row_size] * rows], "<u4")
    tags = [(256, 1, columns), (257, 1, rows), (258, 1, 64), (262, 1, 1), (273, rows, offsets_at),
            (274, 1, int(orientation)), (277, 1, bands), (278, 1, 1), (279, rows, offsets_at + 4 * rows), (339, 1, 3)]
    with open(path, "wb") as file:
        file.write(struct.pack("<2sHI", b"II", 42, offsets_at + lists.nbytes) + stored.tobytes() + lists.tobytes())
        file.write(struct.pack("<H", len(tags)))
        file.writelines(struct.pack("<HHII", tag, 4, count, value) for tag, count, value in tags)
        file.write(bytes(4))


def extremes(labels, values):
    low, high = numpy.full(labels.max() + 1, numpy.inf), numpy.full(labels.max() + 1, -numpy.inf)
    numpy.minimum.at(low, labels, values)
    numpy.maximum.at(high, labels, values)
    return low, high


def measure(path, labels_path):
    labels = numpy.load(labels_path)
    samples, labels = gdal.Open(path).ReadAsArray()[:, labels >= 0], labels[labels >= 0]
    areas = numpy.bincount(labels)
    means = [numpy.bincount(labels, band) / areas for band in samples]
    squares = [numpy.bincount(labels, (band - mean[labels]) ** 2) for band, mean in zip(samples, means)]
    minima, maxima = zip(*(extremes(labels, band) for band in samples))
    found = dict(means=means, stddevs=numpy.sqrt(squares / areas), minima=minima, maxima=maxima)
    return {name: numpy.transpose(values).ravel().tolist() for name, values in found.items()}


def heterogeneity(sums, perimeter, box):
    """With the default weights, for 8 bits. `sums` has the area, then each band's sum, then its squares."""
    area, (totals, squares) = sums[0], numpy.split(sums[1:], 2)
    color = numpy.sqrt(area * squares - totals**2).mean(axis=0)
    around = 2 * (box[1] - box[0] + 1).sum(axis=0)
    return 0.9 * color + 0.05 * perimeter * numpy.sqrt(area) + 0.05 * area * perimeter / around


def cheapest_merge(samples, labels):
    flat = labels.ravel()
    terms = [numpy.ones(labels.shape), *samples, *samples**2]
    sums = numpy.array([numpy.bincount(flat, term.ravel()) for term in terms])
    box = numpy.stack([extremes(flat, place.ravel()) for place in numpy.indices(labels.shape)], axis=1)
    sides = numpy.sort([numpy.r_[labels[1:].flat, labels[:, 1:].flat], numpy.r_[labels[:-1].flat, labels[:, :-1].flat]], 0)
    is_inner = sides[0] == sides[1]
    perimeter = 4 * sums[0] - 2 * numpy.bincount(sides[0, is_inner], minlength=sums.shape[1])
    (a, b), border = numpy.unique(sides[:, ~is_inner], axis=1, return_counts=True)
    both = numpy.minimum(box[0][:, a], box[0][:, b]), numpy.maximum(box[1][:, a], box[1][:, b])
    own = heterogeneity(sums, perimeter, box)
    return (heterogeneity(sums[:, a] + sums[:, b], perimeter[a] + perimeter[b] - 2 * border, both) - own[a] - own[b]).min()


def judge(path, labels_path, tile_size):
    """`seams` is the share of borders along the tiles' edges over that along other rows and columns."""
    labels = numpy.load(labels_path)
    shares = [(lines[1:] != lines[:-1]).mean(axis=1) for lines in (labels, labels.T)]
    is_seam = numpy.concatenate([numpy.arange(1, len(each) + 1) % int(tile_size) == 0 for each in shares])
    shares = numpy.concatenate(shares)
    return dict(seams=shares[is_seam].mean() / shares[~is_seam].mean(),
                cheapest=cheapest_merge(gdal.Open(path).ReadAsArray().astype(float), labels))


print(json.dumps(dict(mirror=mirror, turn=turn, measure=measure, judge=judge)[sys.argv[1]](*sys.argv[2:])))
