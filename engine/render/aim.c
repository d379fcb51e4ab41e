#include "engine/render/aim.h"

#include "engine/render/bearing.h"
#include "engine/render/frustum.h"
#include "engine/scene/measure.h"

#define EYE_FILL 0.88F // of the picture's width or height
#define SUN_FILL 0.8F  // which leaves the ground shadow room to blur
#define CLOSE_SUN_FILL 0.98F
#define SUN_TURN (-48.0) // from the eye's azimuth, so that the light comes over the left shoulder
#define SUN_ELEVATION 54.0
#define OUTDOOR_SUN_AZIMUTH (-38.0)
#define OUTDOOR_SUN_ELEVATION 41.0
#define LEAST_SPAN 1e-3F // of the scene's size, so that a line seen from its end does not divide by zero
// The near plane of a perspective, as a share of the far one. The depths' codes could span 2^32.
#define NEAR_SHARE 0x1p-24F
// An eye is moved in to this many times the scene's size. From there the scene is less than a sample wide.
#define FARTHEST_EYE 1e7
// Finer shadow maps are added if the first covers this many times the reach that should be sharp.
#define COARSE_SHADOWS 4
#define SMALL_PICTURE (700 * 700) // pixels

int aim_oversampling(const RenderView *view) {
    return view->width * view->height <= SMALL_PICTURE ? 3 : 2;
}

int aim_shadow_side(const RenderView *view) {
    int side = 3 * MAX(view->width, view->height) / 2;
    return CLAMP(side, 1024, 4096);
}

static Camera camera_from(Bearing bearing, int width, int height) {
    double sin_turn, cos_turn, sin_tilt, cos_tilt;
    math_sincos(bearing.azimuth * MATH_DEGREE, &sin_turn, &cos_turn);
    math_sincos(bearing.elevation * MATH_DEGREE, &sin_tilt, &cos_tilt);
    return (Camera){
        .axes = {{(float)cos_turn, 0, (float)-sin_turn},
                 {(float)(sin_tilt * sin_turn), (float)-cos_tilt, (float)(sin_tilt * cos_turn)},
                 {(float)(-cos_tilt * sin_turn), (float)-sin_tilt, (float)(-cos_tilt * cos_turn)}},
        .width = width,
        .height = height};
}

static Camera eye_from(const RenderView *view, Bearing bearing) {
    return camera_from(bearing, view->width * aim_oversampling(view), view->height * aim_oversampling(view));
}

// When the eye is below the scene, the sun is lowered too. Otherwise the eye would see only shade.
static Camera sun_for(const RenderView *view, Bearing eye, bool is_eye_below) {
    Bearing sun = {eye.azimuth + SUN_TURN, SUN_ELEVATION + (is_eye_below ? MIN(eye.elevation, 0.0) : 0)};
    if (view->is_outdoors)
        sun = (Bearing){OUTDOOR_SUN_AZIMUTH, OUTDOOR_SUN_ELEVATION};
    return camera_from(sun, aim_shadow_side(view), aim_shadow_side(view));
}

static float size_of(Box3 box) {
    float diagonal = box3_diagonal(box);
    return diagonal > 0 ? diagonal : 1;
}

static Box3 or_origin(Box3 box) {
    return box3_is_empty(box) ? (Box3){0} : box;
}

static Box3 range_of(const Camera *camera, const Vec3 *points, size_t count) {
    Box3 range = box3_empty();
    for (size_t i = 0; i < count; i++)
        range = box3_with(range, axes_measure(&camera->axes, points[i]));
    return or_origin(range);
}

static Box3 range_of_box(const Camera *camera, Box3 box) {
    Vec3 corners[8];
    for (int corner = 0; corner < 8; corner++)
        corners[corner] = box3_corner(box, corner);
    return range_of(camera, corners, COUNT_OF(corners));
}

// The ranges here and below are along the camera's axes. Depths get as much room again at each end.
static void fit_depths(Camera *camera, Box3 range) {
    float origin = vec3_dot(camera->origin, camera->axes.z);
    camera->near = range.low.z - origin - size_of(range);
    camera->far = range.high.z - origin + size_of(range);
}

static void fit_camera(Camera *camera, Box3 range, float fill) {
    Vec3 span = vec3_sub(range.high, range.low);
    float across = (float)camera->width / MAX(span.x, LEAST_SPAN * size_of(range));
    float down = (float)camera->height / MAX(span.y, LEAST_SPAN * size_of(range));
    camera->scale = fill * MIN(across, down);
    camera->origin = axes_combine(&camera->axes, box3_middle(range));
    fit_depths(camera, range);
}

static Bearing bearing_of(Context *context, const Perspective *perspective, Vec3 middle) {
    double back[3];
    for (int axis = 0; axis < 3; axis++)
        back[axis] =
            perspective->eye[axis] -
            (isnan(perspective->look_at[axis]) ? vec3_along(middle, axis) : perspective->look_at[axis]);
    return bearing_of_eye(context, back);
}

// Sets the eye, and the direction of the first sun.
static RenderAim aim_in_perspective(Context *context, const RenderView *view, Box3 world) {
    const double *eye = view->perspective.eye;
    Bearing bearing = bearing_of(context, &view->perspective, box3_middle(world));
    RenderAim aim = {eye_from(view, bearing), {sun_for(view, bearing, eye[1] < world.low.y)}, 1};
    double farthest = FARTHEST_EYE * size_of(world), sine, cosine;
    aim.eye.origin =
        vec3((float)CLAMP(eye[0], -farthest, farthest), (float)CLAMP(eye[1], -farthest, farthest),
             (float)CLAMP(eye[2], -farthest, farthest));
    math_sincos(view->perspective.fov / 2 * MATH_DEGREE, &sine, &cosine);
    aim.eye.scale = (float)(0.5 * aim.eye.height * cosine / sine);
    aim.eye.has_perspective = true;
    aim.eye.far = vec3_length(vec3_sub(aim.eye.origin, box3_middle(world))) + size_of(world);
    aim.eye.near = NEAR_SHARE * aim.eye.far;
    return aim;
}

// The same without perspective. The eye has only its direction so far.
static RenderAim aim_from_afar(const RenderView *view) {
    Bearing bearing = {view->azimuth, view->elevation};
    return (RenderAim){eye_from(view, bearing), {sun_for(view, bearing, true)}, 1};
}

// What is near the eye looks large, so it gets shadow maps of its own. Each covers a ball ahead of the eye,
// and their sizes grow by equal factors up to that of the first map, which then comes last.
static void add_finer_suns(RenderAim *aim, float sharp_reach) {
    Camera whole = aim->suns[0];
    float whole_reach = (float)whole.width / whole.scale;
    if (whole_reach < COARSE_SHADOWS * sharp_reach)
        return;
    aim->sun_count = MAX_SHADOW_MAPS;
    aim->suns[MAX_SHADOW_MAPS - 1] = whole;
    for (int i = 0; i < MAX_SHADOW_MAPS - 1; i++) {
        float reach = sharp_reach * (float)math_pow(whole_reach / sharp_reach, i / (MAX_SHADOW_MAPS - 1.0));
        Vec3 centre = axes_measure(&whole.axes, vec3_step(aim->eye.origin, aim->eye.axes.z, 0.45F * reach));
        centre.z = vec3_dot(whole.origin, whole.axes.z);
        aim->suns[i] = whole;
        aim->suns[i].origin = axes_combine(&whole.axes, centre);
        aim->suns[i].scale = (float)whole.width / reach;
    }
}

RenderAim aim_at_outline(Context *context, const RenderView *view, const Vec3 *outline, size_t count) {
    Box3 world = or_origin(measure_points(context, outline, count, WORLD_AXES));
    bool has_perspective = view->perspective.fov > 0;
    RenderAim aim = has_perspective ? aim_in_perspective(context, view, world) : aim_from_afar(view);
    aim.seen = world;
    fit_camera(&aim.suns[0], or_origin(measure_points(context, outline, count, aim.suns[0].axes)), SUN_FILL);
    if (has_perspective)
        add_finer_suns(&aim, MAX(aim.eye.far - size_of(world), size_of(world) / 8));
    else
        fit_camera(&aim.eye, or_origin(measure_points(context, outline, count, aim.eye.axes)), EYE_FILL);
    return aim;
}

RenderAim aim_within(Context *context, const RenderView *view, Box3 world, Box3 focus, float sharp_reach) {
    bool has_perspective = view->perspective.fov > 0;
    RenderAim aim = has_perspective ? aim_in_perspective(context, view, world) : aim_from_afar(view);
    if (!has_perspective)
        fit_camera(&aim.eye, range_of_box(&aim.eye, focus), EYE_FILL);
    SeenCorners seen = frustum_clip_box(&aim.eye, world);
    aim.seen = box3_empty();
    for (size_t i = 0; i < seen.count; i++)
        aim.seen = box3_with(aim.seen, seen.points[i]);
    Camera *sun = &aim.suns[0];
    fit_camera(sun, range_of(sun, seen.points, seen.count), CLOSE_SUN_FILL);
    fit_depths(sun, range_of_box(sun, or_origin(aim.seen)));
    if (has_perspective)
        add_finer_suns(&aim, sharp_reach);
    else
        fit_depths(&aim.eye, range_of(&aim.eye, seen.points, seen.count));
    return aim;
}
