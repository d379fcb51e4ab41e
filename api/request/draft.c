#include "api/request/draft.h"

Draft draft_open(Context *context, const View *view, const Result *result, const ResultLabel *label,
                 const void *params) {
    return draft_open_with_atlas(context, view, result, label, params, NULL);
}

Draft draft_open_with_atlas(Context *context, const View *view, const Result *result,
                            const ResultLabel *label, const void *params, const void *atlas) {
    Draft draft = {{context, result, params, view->options, view->format, &view->links, atlas}, label};
    if (view->format->make_atlas && !atlas && context_ok(context))
        draft.call.atlas = view->format->make_atlas(&draft.call);
    if (view->format->load && context_ok(context))
        draft.call.loaded = view->format->load(&draft.call);
    draft.mark = context_mark(context);
    return draft;
}

double draft_cpu_ms(const Draft *draft) {
    const WriteCall *call = &draft->call;
    return call->format->cpu_ms ? call->format->cpu_ms(call->result, call->options) : 0;
}

static Picture fetch_picture(Context *context, Picture picture) {
    picture.pixels =
        context_fetch(context, picture.pixels, 4 * (size_t)picture.width * (size_t)picture.height);
    return picture;
}

void draft_make(Draft *draft, const Backend *backend) {
    const WriteCall *call = &draft->call;
    Context *context = call->context;
    const Backend *before = context->backend;
    context_switch_backend(context, backend);
    if (call->format->picture && context_ok(context))
        draft->picture = fetch_picture(context, call->format->picture(call));
    if (call->format->scene && context_ok(context)) {
        draft->scene = call->format->scene(call);
        if (scene_check_size(context, scene_triangle_count(&draft->scene)))
            scene_fetch(context, &draft->scene);
    }
    context_switch_backend(context, before);
}

bool draft_forgive_gpu(Draft *draft) {
    Context *context = draft->call.context;
    if (context->status != STATUS_OUT_OF_MEMORY && context->status != STATUS_DEVICE_LOST)
        return false;
    context_release(context, draft->mark);
    context->status = STATUS_OK;
    return true;
}

bool draft_write(Draft *draft, Sink *sink) {
    const Format *format = draft->call.format;
    draft->call.sink = sink;
    draft->call.picture = &draft->picture;
    if (!context_ok(sink->context))
        return false;
    if (format_is_as_stored(format, draft->call.options))
        safetensors_write(sink, draft->call.result, draft->label);
    else if (format->raster_writer)
        format->raster_writer(sink, &draft->picture);
    else if (format->scene)
        format->mesh_writer(sink, &draft->scene,
                            (const void *)((const char *)draft->call.options + format->file_options_at));
    else
        format->write(&draft->call);
    return sink_flush(sink);
}

bool view_write(const View *view, const Result *result, const ResultLabel *label, const void *params,
                const Backend *gpu, Sink *sink) {
    Draft draft = draft_open(sink->context, view, result, label, params);
    draft_make(&draft, gpu && draft_cpu_ms(&draft) > 0 ? gpu : sink->context->backend);
    return draft_write(&draft, sink);
}
