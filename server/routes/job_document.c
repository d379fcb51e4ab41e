// Written piece by piece, with the stored JSON spliced in as text: a poll parses nothing.
#include "server/routes/job_document.h"

#include "api/request/view.h"
#include "kernels/math/math.h"
#include "server/system/clock.h"
#include "server/work/jobs/job_end.h"

#include <stdlib.h>

static void write_time(Sink *sink, const char *key, int64_t time) {
    char text[TIMESTAMP_SIZE];
    if (time == 0) {
        sink_printf(sink, ",\"%s\":null", key);
    } else {
        clock_format(time, text);
        sink_printf(sink, ",\"%s\":\"%s\"", key, text);
    }
}

void job_document_begin(Sink *sink, const Job *job, const Progress *progress) {
    sink_printf(sink, "{\"id\":\"%s\",\"type\":\"%s\",\"label\":", job->id, job->type);
    if (job->label)
        sink_json_string(sink, job->label);
    else
        sink_text(sink, "null");
    sink_text(sink, ",\"params\":");
    sink_text(sink, job->params);
    sink_printf(sink, ",\"status\":\"%s\",\"queue_position\":", job_status_names[job->status]);
    if (job->queue_position > 0)
        sink_integer(sink, job->queue_position);
    else
        sink_text(sink, "null");
    write_time(sink, "created_at", job->created_at);
    write_time(sink, "started_at", job->started_at);
    write_time(sink, "finished_at", job->finished_at);
    write_time(sink, "expires_at", job->expires_at);

    char *plain = job->outcome ? NULL : job_plain_outcome(job, progress, NULL);
    const char *outcome = job->outcome ? job->outcome : plain;
    sink_char(sink, ',');
    sink_write(sink, outcome + 1, strlen(outcome) - 2); // its keys, without its braces
    free(plain);
}

void job_link_write(Sink *sink, const Job *job, const char *base, const char *path, const char *token) {
    const char *pieces[] = {base, "/v1/jobs/", job->id, path, *token ? "?token=" : "", token};
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        sink_text(sink, pieces[i]);
}

static void add_reading_link(Sink *sink, const Job *job, const LinkStyle *links, const char *name,
                             const char *folder, const char *file) {
    char path[64];
    stpcpy(stpcpy(path, folder), file); // both are the program's own, and short
    sink_printf(sink, "\",\"%s\":\"", name);
    job_link_write(sink, job, links->base, path, links->read_token);
}

void job_document_end(Sink *sink, const Job *job, const LinkStyle *links) {
    sink_text(sink, ",\"links\":{\"self\":\"");
    job_link_write(sink, job, links->base, "", links->read_token);
    sink_text(sink, "\",\"events\":\"");
    job_link_write(sink, job, links->base, "/events", links->read_token);
    sink_text(sink, "\",\"cancel\":\"");
    job_link_write(sink, job, links->base, "/cancel", links->cancel_token);
    const JobType *type = job_type_find(job->type);
    const Format *format;
    for (size_t i = 0; type && (format = type_format(type, i)); i++)
        add_reading_link(sink, job, links, format->name, "/result.", format->name);
    for (const TileFile *file = type ? type->tiles : NULL; file && file->pattern; file++)
        if (file->link)
            add_reading_link(sink, job, links, file->link, "/tiles/", file->pattern);
    sink_text(sink, "\"}}");
}
