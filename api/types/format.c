#include "api/types/format.h"

void format_write_drawing(const WriteCall *call, const Drawing *drawing) {
    if (context_ok(call->context))
        call->format->vector_writer(call->sink, drawing);
}
