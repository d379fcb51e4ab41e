#include "server/store/records/position.h"

#include "api/io/allocate.h"
#include "kernels/math/math.h"

static void add_line(void *user, const SqlValue *columns) {
    QueueLines *lines = user;
    lines->lines = reallocate(lines->lines, (size_t)(lines->count + 1) * sizeof *lines->lines);
    QueueLine *line = &lines->lines[lines->count++];
    snprintf(line->owner, sizeof line->owner, "%s", columns[0].text);
    line->length = columns[1].integer;
}

QueueLines queue_lines_read(Sql *sql) {
    QueueLines lines = {0};
    sql_query(sql,
              "SELECT owner, COUNT(*) FROM jobs queued WHERE status = 'queued' GROUP BY owner ORDER BY"
              " COALESCE((SELECT MAX(started_at) FROM jobs served WHERE served.owner = queued.owner"
              " AND served.started_at IS NOT NULL), 0), MIN(created_at)",
              SQL_NO_VALUES, add_line, &lines);
    return lines;
}

void queue_lines_free(QueueLines *lines) {
    free(lines->lines);
    *lines = (QueueLines){0};
}

int64_t queue_lines_position(const QueueLines *lines, const char *owner, int64_t rank) {
    int64_t position = rank;
    int64_t turns_before = rank; // a line whose turn comes after the owner's gets one fewer
    for (const QueueLine *line = lines->lines; line < lines->lines + lines->count; line++) {
        if (strcmp(line->owner, owner) == 0)
            turns_before = rank - 1;
        else
            position += MIN(line->length, turns_before);
    }
    return position;
}
