// A grown coral as a scene or a picture, made on either back end.
#pragma once

#include "engine/coral/model/shape.h"
#include "engine/render/render.h"

// Its arrays are in the back end's memory.
Scene coral_scene(Context *context, const CoralShape *shape);

// Framed on the whole coral whatever the count, so that pictures of its growth share one camera.
Picture coral_picture(Context *context, const CoralShape *shape, const RenderView *view);
