// Where webhooks may go, and how they are signed: --webhook-allow and --webhook-secret.
#pragma once

#include "server/system/settings.h"

#define WEBHOOK_SIGNATURE_SIZE 48

typedef struct WebhookPolicy WebhookPolicy;

// Returns NULL after saying on standard error what is wrong with the settings.
WebhookPolicy *webhook_policy_create(const Settings *settings);
void webhook_policy_destroy(WebhookPolicy *policy); // takes NULL

// Whether both settings are given.
bool webhook_policy_is_on(const WebhookPolicy *policy);

// Returns NULL if the server may call `url`, or else the rest of the sentence "webhook ...".
const char *webhook_policy_fault(const WebhookPolicy *policy, const char *url);

// The value of the header webhook-signature, as https://www.standardwebhooks.com prescribes it.
void webhook_policy_sign(const WebhookPolicy *policy, const char *id, const char *timestamp, const char *body,
                         char signature[WEBHOOK_SIGNATURE_SIZE]);
