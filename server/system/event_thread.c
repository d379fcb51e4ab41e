#include "server/system/event_thread.h"

#include <assert.h>
#include <stdbool.h>

static _Thread_local bool is_event_thread;

void event_thread_mark(void) {
    is_event_thread = true;
}

void event_thread_forbid(void) {
    assert(!is_event_thread);
}
