#include "server/work/webhook_policy.h"

#include "api/io/allocate.h"
#include "kernels/math/math.h"
#include "server/system/log.h"

#include <curl/curl.h>
#include <nettle/base64.h>
#include <nettle/hmac.h>
#include <strings.h>

#define SECRET_PREFIX "whsec_"
#define SIGNATURE_PREFIX "v1,"
#define MAX_URL_LENGTH 2048
#define ORIGIN_SIZE 300

struct WebhookPolicy {
    TextList origins; // each as SCHEME://HOST:PORT
    bool has_secret;
    struct hmac_sha256_ctx keyed;
};

typedef struct {
    char origin[ORIGIN_SIZE]; // with the port written out; empty if the text is no plain HTTP URL
    bool has_path;
} WebAddress;

// The part as libcurl reads it, or NULL. The caller frees it with curl_free.
static char *url_part(CURLU *url, CURLUPart part) {
    char *text = NULL;
    curl_url_get(url, part, &text, CURLU_DEFAULT_PORT);
    return text;
}

// The same parser later makes the call, so the two cannot disagree about the host.
static WebAddress read_address(const char *text) {
    WebAddress address = {0};
    CURLU *url = curl_url();
    if (strlen(text) <= MAX_URL_LENGTH &&
        curl_url_set(url, CURLUPART_URL, text, CURLU_DISALLOW_USER) == CURLUE_OK) {
        char *scheme = url_part(url, CURLUPART_SCHEME), *host = url_part(url, CURLUPART_HOST);
        char *port = url_part(url, CURLUPART_PORT), *path = url_part(url, CURLUPART_PATH);
        bool is_http = scheme && (strcmp(scheme, "http") == 0 || strcmp(scheme, "https") == 0);
        if (is_http && host && port &&
            snprintf(address.origin, ORIGIN_SIZE, "%s://%s:%s", scheme, host, port) >= ORIGIN_SIZE)
            address.origin[0] = '\0';
        address.has_path = path && strcmp(path, "/") != 0;
        curl_free(scheme);
        curl_free(host);
        curl_free(port);
        curl_free(path);
    }
    curl_url_cleanup(url);
    return address;
}

static bool read_origins(WebhookPolicy *policy, const TextList *origins) {
    for (int i = 0; i < origins->count; i++) {
        const char *text = origins->items[i];
        WebAddress address = read_address(text);
        if (!address.origin[0] || address.has_path || strpbrk(text, "*?#")) {
            fprintf(
                stderr,
                "sprawl: --webhook-allow cannot be \"%s\": expected an origin like https://app.example.com\n",
                text);
            return false;
        }
        text_list_add(&policy->origins, address.origin, strlen(address.origin));
    }
    return true;
}

static bool read_secret(WebhookPolicy *policy, const char *secret) {
    if (!secret)
        return true;
    const char *digits =
        strncmp(secret, SECRET_PREFIX, strlen(SECRET_PREFIX)) == 0 ? secret + strlen(SECRET_PREFIX) : "";
    size_t size = BASE64_DECODE_LENGTH(strlen(digits));
    uint8_t *key = allocate(size);
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    policy->has_secret = base64_decode_update(&decoder, &size, key, strlen(digits), digits) &&
                         base64_decode_final(&decoder) && size > 0;
    if (policy->has_secret)
        hmac_sha256_set_key(&policy->keyed, size, key);
    else
        fputs("sprawl: --webhook-secret must be whsec_ followed by base64; make one with: "
              "echo whsec_$(openssl rand -base64 32)\n",
              stderr);
    free(key);
    return policy->has_secret;
}

WebhookPolicy *webhook_policy_create(const Settings *settings) {
    WebhookPolicy *policy = allocate(sizeof *policy);
    if (!read_origins(policy, &settings->webhook_origins) || !read_secret(policy, settings->webhook_secret)) {
        webhook_policy_destroy(policy);
        return NULL;
    }
    if (policy->has_secret != (policy->origins.count > 0))
        log_message("warn", "start", "webhooks are off: they need both --webhook-allow and --webhook-secret");
    return policy;
}

void webhook_policy_destroy(WebhookPolicy *policy) {
    if (policy)
        text_list_free(&policy->origins);
    free(policy);
}

bool webhook_policy_is_on(const WebhookPolicy *policy) {
    return policy->has_secret && policy->origins.count > 0;
}

const char *webhook_policy_fault(const WebhookPolicy *policy, const char *url) {
    if (!webhook_policy_is_on(policy))
        return "needs a server that was started with --webhook-allow and --webhook-secret";
    WebAddress address = read_address(url);
    if (!address.origin[0])
        return "must be an http or https URL of at most 2048 characters, with no user name";
    for (int i = 0; i < policy->origins.count; i++)
        if (strcasecmp(policy->origins.items[i], address.origin) == 0)
            return NULL;
    return "is not at an origin that --webhook-allow names";
}

void webhook_policy_sign(const WebhookPolicy *policy, const char *id, const char *timestamp, const char *body,
                         char signature[WEBHOOK_SIGNATURE_SIZE]) {
    struct hmac_sha256_ctx hmac = policy->keyed;
    const char *pieces[] = {id, ".", timestamp, ".", body};
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        hmac_sha256_update(&hmac, strlen(pieces[i]), (const uint8_t *)pieces[i]);
    uint8_t code[SHA256_DIGEST_SIZE];
    hmac_sha256_digest(&hmac, sizeof code, code);
    char *digits = stpcpy(signature, SIGNATURE_PREFIX);
    base64_encode_raw(digits, sizeof code, code);
    digits[BASE64_ENCODE_RAW_LENGTH(sizeof code)] = '\0';
}
