// The records of webhooks that are still to be delivered. They are columns of their jobs.
#include "server/store/records/private.h"

#include "api/io/allocate.h"
#include "server/system/clock.h"

// A plain test of `finished_at` could make the database go through every job that has ended.
#define IS_DUE "webhook_due IS NOT NULL AND webhook_due <= $1 AND COALESCE(finished_at, 0) > 0"

typedef struct {
    WebhookRef *due;
    int count;
} DueList;

static void add_due(void *user, const SqlValue *columns) {
    DueList *list = user;
    WebhookRef *ref = &list->due[list->count++];
    snprintf(ref->job, sizeof ref->job, "%s", columns[0].text);
    snprintf(ref->owner, sizeof ref->owner, "%s", columns[1].text);
}

StoreStatus records_due_webhooks(Records *records, int each_owner, WebhookRef due[STORE_BATCH], int *count) {
    int64_t now = clock_now();
    DueList list = {due, 0};
    Sql sql = sql_begin(records->database, SQL_READ);
    sql_query(&sql,
              "SELECT id, owner FROM (SELECT id, owner,"
              " ROW_NUMBER() OVER (PARTITION BY owner ORDER BY webhook_due, finished_at) AS place"
              " FROM jobs WHERE " IS_DUE ") due WHERE place <= $2 ORDER BY place LIMIT $3",
              SQL_VALUES(SQL_INT(now), SQL_INT(each_owner), SQL_INT(STORE_BATCH)), add_due, &list);
    *count = list.count;
    return records_end(&sql, STORE_OK);
}

static void read_webhook(void *user, const SqlValue *columns) {
    DueWebhook *webhook = user;
    records_read_job(&webhook->job, columns);
    webhook->url = copy_text(columns[JOB_COLUMN_COUNT].text);
    webhook->tries = columns[JOB_COLUMN_COUNT + 1].integer;
}

StoreStatus records_claim_webhook(Records *records, const char *job, int64_t until, DueWebhook *webhook) {
    int64_t now = clock_now();
    *webhook = (DueWebhook){0};
    Sql sql = sql_begin_concurrent(records->database, SQL_WRITE);
    bool found = sql_query(&sql,
                           "UPDATE jobs SET webhook_due = $3, webhook_tries = webhook_tries + 1"
                           " WHERE id = $2 AND " IS_DUE " RETURNING " JOB_COLUMNS ", webhook, webhook_tries",
                           SQL_VALUES(SQL_INT(now), SQL_TEXT(job), SQL_INT(until)), read_webhook, webhook);
    return records_end_with_job(&sql, found, &webhook->job);
}

StoreStatus records_schedule_webhook(Records *records, const char *job, int64_t time) {
    Sql sql = sql_begin_concurrent(records->database, SQL_WRITE);
    sql_run(&sql, "UPDATE jobs SET webhook_due = NULLIF($2, 0) WHERE id = $1 AND webhook_due IS NOT NULL",
            SQL_VALUES(SQL_TEXT(job), SQL_INT(time)));
    return records_end(&sql, STORE_OK);
}
