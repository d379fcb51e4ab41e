// The writers of a job type whose result can be a mesh.
#pragma once

#include "api/formats/glb.h"
#include "api/formats/obj.h"
#include "api/formats/ply.h"
#include "api/formats/stl.h"
#include "api/job_type.h"

#define MESH_WRITER(name, make_mesh, ...)                                                                    \
    static void name(const WriteCall *call) {                                                                \
        Mesh mesh;                                                                                           \
        if (make_mesh(call, &mesh))                                                                          \
            __VA_ARGS__;                                                                                     \
    }

// Defines write_obj, write_glb, write_ply and write_stl, given
// `bool make_mesh(const WriteCall *, Mesh *)`, which fails the call's context if it returns false.
#define MESH_WRITERS(make_mesh, stl_axes)                                                                    \
    MESH_WRITER(write_obj, make_mesh, obj_write_mesh(call->sink, &mesh))                                     \
    MESH_WRITER(write_glb, make_mesh, glb_write_mesh(call->sink, &mesh))                                     \
    MESH_WRITER(write_ply, make_mesh, ply_write_mesh(call->sink, &mesh))                                     \
    MESH_WRITER(write_stl, make_mesh, stl_write_mesh(call->sink, &mesh, stl_axes))
