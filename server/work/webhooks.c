#include "server/work/webhooks.h"

#include "api/io/allocate.h"
#include "api/io/json.h"
#include "kernels/math/math.h"
#include "server/system/clock.h"
#include "server/system/log.h"
#include "server/system/metrics.h"
#include "server/system/pool.h"

#include <curl/curl.h>
#include <math.h>
#include <sys/queue.h>

#define MAX_CALLS 128
#define MAX_CALLS_PER_OWNER 32
#define CALL_SECONDS 15
// If this server dies during a call, another makes it after this long.
#define CLAIM_SECONDS (CALL_SECONDS + 5)
// The pause doubles from one second up to the longest, so the tries span about two hours.
#define MAX_TRIES 21
#define LONGEST_PAUSE_SECONDS 600
#define LOOK_INTERVAL_MS 500
#define HTTP_GONE 410

typedef struct Delivery {
    LIST_ENTRY(Delivery) link;
    DueWebhook webhook;
    char *body;
    struct curl_slist *headers;
    CURL *curl;
} Delivery;

struct Webhooks {
    WebhooksSetup setup;
    CURLM *multi;
    Pool *thread;
    atomic_bool has_news, is_stopping;
    LIST_HEAD(, Delivery) deliveries; // under way; only the thread touches them
};

Webhooks *webhooks_create(const WebhooksSetup *setup) {
    Webhooks *webhooks = allocate(sizeof *webhooks);
    webhooks->setup = *setup;
    if (!webhook_policy_is_on(setup->policy))
        return webhooks;
    curl_global_init(CURL_GLOBAL_DEFAULT);
    webhooks->multi = curl_multi_init();
    if (!webhooks->multi)
        out_of_memory();
    return webhooks;
}

void webhooks_destroy(Webhooks *webhooks) {
    if (webhooks && webhooks->multi) {
        curl_multi_cleanup(webhooks->multi);
        curl_global_cleanup();
    }
    free(webhooks);
}

static void add_header(Delivery *delivery, const char *name, const char *value) {
    char line[128];
    snprintf(line, sizeof line, "%s:%s%s", name, *value ? " " : "", value);
    delivery->headers = curl_slist_append(delivery->headers, line);
}

// The id is the same at every try, so that a receiver can tell a repeat. The time is that of this try.
static void add_headers(const WebhookPolicy *policy, Delivery *delivery) {
    char id[sizeof "msg_" + ID_LENGTH], timestamp[24], signature[WEBHOOK_SIGNATURE_SIZE];
    snprintf(id, sizeof id, "msg_%s", delivery->webhook.job.id);
    snprintf(timestamp, sizeof timestamp, "%lld", (long long)(clock_now() / MICROSECONDS));
    webhook_policy_sign(policy, id, timestamp, delivery->body, signature);
    add_header(delivery, "webhook-id", id);
    add_header(delivery, "webhook-timestamp", timestamp);
    add_header(delivery, "webhook-signature", signature);
    add_header(delivery, "Content-Type", "application/json");
    add_header(delivery, "Expect", ""); // or libcurl would wait for a "100 Continue" before a large body
}

static size_t discard_answer(char *bytes, size_t size, size_t count, void *user) {
    return size * count;
}

// libcurl follows no redirect unless it is told to.
static void begin_call(Webhooks *webhooks, Delivery *delivery) {
    delivery->body = webhooks->setup.describe(webhooks->setup.user, &delivery->webhook.job);
    add_headers(webhooks->setup.policy, delivery);
    CURL *curl = delivery->curl = curl_easy_init();
    if (!curl)
        out_of_memory();
    curl_easy_setopt(curl, CURLOPT_URL, delivery->webhook.url);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, delivery->body);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, delivery->headers);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "Sprawl/" SPRAWL_VERSION);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, discard_answer);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)CALL_SECONDS);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_PRIVATE, delivery);
    curl_multi_add_handle(webhooks->multi, curl);
}

// `next_try` is a time, or 0 for none.
static void end_delivery(Webhooks *webhooks, Delivery *delivery, int64_t next_try) {
    records_schedule_webhook(webhooks->setup.records, delivery->webhook.job.id, next_try);
    LIST_REMOVE(delivery, link);
    if (delivery->curl)
        curl_multi_remove_handle(webhooks->multi, delivery->curl);
    curl_easy_cleanup(delivery->curl);
    curl_slist_free_all(delivery->headers);
    job_clear(&delivery->webhook.job);
    free(delivery->webhook.url);
    free(delivery->body);
    free(delivery);
}

// The URL is left out of the log, since it may hold a secret of the receiver's.
static void report(const Delivery *delivery, const char *outcome, const char *detail) {
    metrics_add(METRIC_WEBHOOKS, 1, "outcome=\"%s\"", outcome);
    log_event(strcmp(outcome, "delivered") == 0 ? "info" : "warn", "webhook",
              json_pack("{ss sI ss ss}", "job", delivery->webhook.job.id, "try",
                        (json_int_t)delivery->webhook.tries, "outcome", outcome, "detail", detail));
}

static void fail_try(Webhooks *webhooks, Delivery *delivery, const char *detail, bool may_retry) {
    int64_t tries = delivery->webhook.tries;
    bool retries = may_retry && tries < MAX_TRIES;
    double pause = MIN(exp2((double)tries - 1), LONGEST_PAUSE_SECONDS);
    report(delivery, retries ? "failed" : "given_up", detail);
    end_delivery(webhooks, delivery, retries ? clock_now() + (int64_t)(pause * MICROSECONDS) : 0);
}

// A receiver that has answered 2xx has the job, even if the rest of its answer never comes.
static void judge_call(Webhooks *webhooks, Delivery *delivery, CURLcode outcome) {
    long status = 0;
    curl_easy_getinfo(delivery->curl, CURLINFO_RESPONSE_CODE, &status);
    char answer[32];
    snprintf(answer, sizeof answer, "answered %ld", status);
    if (status / 100 == 2) {
        report(delivery, "delivered", answer);
        end_delivery(webhooks, delivery, 0);
    } else {
        fail_try(webhooks, delivery, status ? answer : curl_easy_strerror(outcome), status != HTTP_GONE);
    }
}

static void collect_ended_calls(Webhooks *webhooks) {
    int left;
    for (const CURLMsg *message; (message = curl_multi_info_read(webhooks->multi, &left));) {
        void *delivery = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &delivery);
        judge_call(webhooks, delivery, message->data.result);
        webhooks->has_news = true; // another may have been waiting for room
    }
}

static bool has_room(const Webhooks *webhooks, const char *owner) {
    int all = 0, owned = 0;
    const Delivery *delivery;
    LIST_FOREACH (delivery, &webhooks->deliveries, link) {
        all++;
        owned += strcmp(delivery->webhook.job.owner, owner) == 0;
    }
    return all < MAX_CALLS && owned < MAX_CALLS_PER_OWNER;
}

static void begin_delivery(Webhooks *webhooks, const char *job) {
    DueWebhook webhook;
    int64_t until = clock_now() + (int64_t)CLAIM_SECONDS * MICROSECONDS;
    if (records_claim_webhook(webhooks->setup.records, job, until, &webhook) != STORE_OK) {
        free(webhook.url);
        return;
    }
    Delivery *delivery = allocate(sizeof *delivery);
    delivery->webhook = webhook;
    LIST_INSERT_HEAD(&webhooks->deliveries, delivery, link);
    // The allowed origins may have changed since the job was submitted.
    const char *fault = webhook_policy_fault(webhooks->setup.policy, webhook.url);
    if (fault)
        fail_try(webhooks, delivery, fault, true);
    else
        begin_call(webhooks, delivery);
}

static void begin_due_deliveries(Webhooks *webhooks) {
    WebhookRef due[STORE_BATCH];
    int count;
    if (records_due_webhooks(webhooks->setup.records, MAX_CALLS_PER_OWNER, due, &count) != STORE_OK)
        return;
    for (int i = 0; i < count && !webhooks->is_stopping; i++)
        if (has_room(webhooks, due[i].owner))
            begin_delivery(webhooks, due[i].job);
}

static void deliver(void *argument) {
    Webhooks *webhooks = argument;
    double look_at_ms = 0;
    while (!webhooks->is_stopping) {
        if (atomic_exchange(&webhooks->has_news, false) || clock_ms() >= look_at_ms) {
            look_at_ms = clock_ms() + LOOK_INTERVAL_MS;
            begin_due_deliveries(webhooks);
        }
        int running;
        curl_multi_perform(webhooks->multi, &running);
        collect_ended_calls(webhooks);
        curl_multi_poll(webhooks->multi, NULL, 0, webhooks->has_news ? 0 : LOOK_INTERVAL_MS, NULL);
    }
    for (Delivery *delivery = LIST_FIRST(&webhooks->deliveries), *next; delivery; delivery = next) {
        next = LIST_NEXT(delivery, link);
        end_delivery(webhooks, delivery, clock_now());
    }
}

void webhooks_start(Webhooks *webhooks) {
    if (!webhooks->multi)
        return;
    webhooks->thread = pool_create("webhooks", 1);
    pool_add(webhooks->thread, deliver, webhooks);
}

void webhooks_wake(Webhooks *webhooks) {
    webhooks->has_news = true;
    if (webhooks->multi)
        curl_multi_wakeup(webhooks->multi);
}

void webhooks_stop(Webhooks *webhooks) {
    webhooks->is_stopping = true;
    webhooks_wake(webhooks);
    pool_destroy(webhooks->thread);
    webhooks->thread = NULL;
}
