"""Runs CoACD with its defaults on the OBJ file on standard input. Its parts are described on standard error."""
import json
import os
import sys
import time

os.environ["CONDA_PREFIX"] = sys.prefix  # where the package looks for its library

import coacd
import numpy


def volume(vertices, faces):
    return abs(numpy.linalg.det(vertices[faces]).sum()) / 6


rows = [line.split() for line in sys.stdin]
vertices = numpy.array([row[1:4] for row in rows if row[:1] == ["v"]], float)
faces = numpy.array([[int(word.split("/")[0]) - 1 for word in row[1:4]] for row in rows if row[:1] == ["f"]])
coacd.set_log_level("off")
began = time.process_time()
parts = coacd.run_coacd(coacd.Mesh(vertices, faces))
ms = 1000 * (time.process_time() - began)
ratio = sum(volume(*part) for part in parts) / volume(vertices, faces)
most = max(len(corners) for corners, _ in parts)
print(f"  CoACD: {len(parts)} parts of up to {most} vertices, {ratio:.3f} times the mesh's volume", file=sys.stderr)
print(json.dumps({"ms": ms}))
