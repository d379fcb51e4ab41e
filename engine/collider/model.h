// A collider's result as a scene or a picture, with a colour for each part.
#pragma once

#include "engine/collider/collider.h"
#include "engine/render/view.h"
#include "engine/scene/scene.h"

typedef enum {
    NAMES_PLAIN,
    NAMES_GODOT,
    NAMES_UNREAL,
} ColliderNames;

// In host memory.
Scene collider_scene(Context *context, const Result *result, ColliderNames names);

// A perspective is in the mesh's own coordinates.
Picture collider_picture(Context *context, const Result *result, RenderView view);

// What either takes from the arena, beside the renderer's and the writer's own.
size_t collider_model_memory(const Result *result);
