// Only the window that the camera sees is modelled. In perspective it ends where houses are a few pixels
// high, and the plain model stands in for what lies beyond.
#include "engine/road/street_model/picture.h"

#include "engine/render/render.h"
#include "engine/road/street_model/materials.h"
#include "engine/road/street_model/model.h"
#include "kernels/street_model/samples.h"

// All of these are metres.
#define LEAST_REACH 1500.0 // of the window from the eye
#define MOST_REACH 9000.0
#define SHADOW_MARGIN 120 // what stands this near to the view may cast a shadow into it
#define TALLEST_BUILDING 300
#define TALLEST_TREE 40
#define DEEPEST_BED 5
#define LEAST_SHARP_REACH 60

// These are so many times the eye's height.
#define REACH_IN_HEIGHTS 15
#define SHARP_HEIGHTS 4

static bool has_perspective(const CityView *view) {
    return view->render.perspective.fov > 0;
}

static Box3 box_of_world(const City *city) {
    double range[2];
    city_height_range(city, range);
    return (Box3){
        model_point(0, city->height, range[0] - DEEPEST_BED),
        model_point(city->width, 0, range[1] + (city->buildings.count ? TALLEST_BUILDING : TALLEST_TREE))};
}

static double map_height(const City *city, const double point[2]) {
    return ground_elevation(&city->ground, vec((float)point[0], (float)point[1]));
}

// The eye and the point that it looks at, on the map, and the heights that each stands on.
typedef struct {
    double points[2][3];
    double footings[2];
} Stance;

static Stance stance_on_maps(const City *city, const CityView *view) {
    const Perspective *perspective = &view->render.perspective;
    double middle[] = {(view->low[0] + view->high[0]) / 2, (view->low[1] + view->high[1]) / 2, 0};
    Stance stance;
    memcpy(stance.points[0], has_perspective(view) ? perspective->eye : middle, sizeof middle);
    memcpy(stance.points[1], isnan(perspective->look_at[0]) ? middle : perspective->look_at, sizeof middle);
    for (int at = 0; at < 2; at++)
        stance.footings[at] = map_height(city, stance.points[at]);
    return stance;
}

// Within the window they stand on the graded ground, or on a road or a bridge.
static void stand_on_model(Context *context, const StreetWorld *world, Stance *stance) {
    FootingArgs args = {*world, .heights = CONTEXT_NEW(context, float, 2)};
    for (int at = 0; at < 2; at++)
        memcpy(args.points[at], stance->points[at], sizeof args.points[at]);
    street_find_footings(context, 2, &args);
    float heights[2];
    context_download(context, heights, args.heights, sizeof heights);
    for (int at = 0; at < 2; at++)
        if (world_holds(world, stance->points[at][0], stance->points[at][1]))
            stance->footings[at] = heights[at];
}

static RenderAim aim_from(Context *context, const CityView *view, const Stance *stance, Box3 world) {
    RenderView render = view->render;
    double *placed[] = {render.perspective.eye, render.perspective.look_at};
    for (int at = 0; at < 2 && has_perspective(view); at++) {
        const double *point = stance->points[at];
        memcpy(placed[at], (double[]){point[0], point[2] + stance->footings[at], 0 - point[1]},
               3 * sizeof(double));
    }
    Box3 focus = {model_point(view->low[0], view->high[1], stance->footings[1]),
                  model_point(view->high[0], view->low[1], stance->footings[1])};
    double sharp_reach = CLAMP(SHARP_HEIGHTS * stance->points[0][2], LEAST_SHARP_REACH,
                               box3_diagonal(world) + LEAST_SHARP_REACH);
    return aim_within(context, &render, world, focus, (float)sharp_reach);
}

static Extent extent_of_box(Box3 box) {
    return box3_is_empty(box) ? (Extent){0} : (Extent){{box.low.x, -box.high.z}, {box.high.x, -box.low.z}};
}

// A narrow field of view shows what is far as if it were near.
static Extent reach_of_eye(const City *city, const CityView *view) {
    const double usual_fov = 50;
    const Perspective *perspective = &view->render.perspective;
    if (!has_perspective(view))
        return city_extent(city);
    double reach =
        MAX(LEAST_REACH * MAX(usual_fov / perspective->fov, 1), REACH_IN_HEIGHTS * perspective->eye[2]);
    Extent eye = extent_within(extent_around(perspective->eye[0], perspective->eye[1]), city_extent(city));
    return extent_within(extent_widen(eye, MIN(reach, MOST_REACH)), city_extent(city));
}

static Extent window_in_view(Context *context, const City *city, const CityView *view, Box3 world) {
    Extent reach = reach_of_eye(city, view);
    Box3 near = {model_point(reach.low[0], reach.high[1], world.low.y),
                 model_point(reach.high[0], reach.low[1], world.high.y)};
    Stance stance = stance_on_maps(city, view);
    return extent_within(
        extent_widen(extent_of_box(aim_from(context, view, &stance, near).seen), SHADOW_MARGIN), reach);
}

Picture street_render(Context *context, const City *city, const CityView *view) {
    Box3 box = box_of_world(city);
    Extent window = window_in_view(context, city, view, box);
    StreetWorld world = street_world(context, city, window);
    if (!context_ok(context))
        return (Picture){0};
    Stance stance = stance_on_maps(city, view);
    stand_on_model(context, &world, &stance);
    RenderAim aim = aim_from(context, view, &stance, box);
    Scene scene = street_scene_of_world(context, &world, MODEL_VISIBLE_PARTS, NULL);
    if (!context_ok(context))
        return (Picture){0};
    Renderer renderer = render_open(context, &view->render, &aim);
    // What stands highest is drawn first, so that less of what it hides is shaded in vain.
    for (size_t part = scene.part_count; part-- > 0;)
        render_draw(&renderer, &scene.parts[part]);
    if (has_perspective(view))
        city_draw_beyond(&renderer, city, window, extent_of_box(aim.seen),
                         materials_get(context, &(Materials){city->seed}, MATERIAL_WATER));
    return render_finish(&renderer);
}

// A context that is thrown away takes the complaints about a camera, which the picture itself will make.
static Extent foresee_window(const City *city, const CityView *view) {
    Context context;
    context_open(&context, backend_cpu(), 1);
    Extent window = window_in_view(&context, city, view, box_of_world(city));
    context_close(&context);
    return window;
}

size_t street_render_memory(const City *city, const CityView *view) {
    return city_render_memory(city, view) +
           street_scene_memory(city, foresee_window(city, view), MODEL_VISIBLE_PARTS);
}

double street_render_cpu_ms(const City *city, const CityView *view) {
    Extent window = foresee_window(city, view);
    return street_scene_cpu_ms(city, window, MODEL_VISIBLE_PARTS) +
           render_cpu_ms(&view->render, street_scene_triangles(city, window, MODEL_VISIBLE_PARTS));
}
