"""Imports a glb in Blender, and prints what it holds as JSON: blender -b --python THIS -- FILE"""
import json
import sys

import bpy

bpy.ops.wm.read_factory_settings(use_empty=True)
# The default shading fails in Debian 12, whose NumPy is too new for its Blender.
bpy.ops.import_scene.gltf(filepath=sys.argv[-1], import_shading="SMOOTH")


def describe(top):
    meshes = [each.data for each in [top, *top.children_recursive] if each.type == "MESH"]
    return {
        "triangles": sum(len(mesh.polygons) for mesh in meshes),
        "objects": len(meshes),
        "meshes": len(set(meshes)),
        "hasUvs": all(mesh.uv_layers for mesh in meshes),
    }


found = {
    "parts": {each.name: describe(each) for each in bpy.context.scene.objects if not each.parent},
    "imageWidths": [image.size[0] for image in bpy.data.images],
    "foliage": bpy.data.materials["foliage"].blend_method,
}
print("FOUND", json.dumps(found))
