#include "server/settings.h"

#include "api/allocate.h"
#include "api/spelling.h"
#include "kernels/backend.h"
#include "server/machine.h"

#include <ctype.h>
#include <stddef.h>
#include <strings.h>

typedef enum {
    FLAG_TEXT,
    FLAG_CHOICE, // one of the words in `value`
    FLAG_SWITCH,
    FLAG_INTEGER,
    FLAG_SIZE,
    FLAG_DURATION,
    FLAG_LIST,    // comma-separated, and may be repeated
    FLAG_REPEATED // one item each time; has no environment variable
} FlagKind;

typedef struct {
    const char *name;
    const char *value; // how --help shows the value
    FlagKind kind;
    size_t offset;
    int commands;
    const char *fallback;
    double min;
    double max;
    const char *help;
} Flag;

#define AT(field) offsetof(Settings, field)
#define COMPUTING (COMMAND_SERVE | COMMAND_RUN | COMMAND_CHECK)
#define YEAR (365.0 * 86400)

static const Flag flags[] = {
    {"output", "FILE", FLAG_REPEATED, AT(outputs), COMMAND_RUN,
     .help = "(or -o) a file to write, in the format of its extension; repeatable"},
    {"view", "OPTIONS", FLAG_REPEATED, AT(views), COMMAND_RUN,
     .help = "format options, such as 'width=800&height=600'"},
    {"host", "ADDRESS", FLAG_TEXT, AT(host), COMMAND_SERVE | COMMAND_HEALTH, "127.0.0.1",
     .help = "the address to listen on"},
    {"port", "PORT", FLAG_INTEGER, AT(port), COMMAND_SERVE | COMMAND_HEALTH, "8080", 0, 65535,
     "the port; 0 picks a free one"},
    {"data", "FOLDER", FLAG_TEXT, AT(data), COMMAND_SERVE, "./sprawl-data",
     .help = "where jobs, uploads and results are kept"},
    {"device", "auto|gpu|cpu", FLAG_CHOICE, AT(device), COMMAND_SERVE | COMMAND_RUN, "auto",
     .help = "what to compute on"},
    {"threads", "N", FLAG_INTEGER, AT(threads), COMPUTING, NULL, 0, 1024,
     "CPU threads for a job (default one for each core)"},
    {"api-key", "KEY,...", FLAG_LIST, AT(api_keys), COMMAND_SERVE, .help = "keys that may use the service"},
    {"api-key-file", "FILE", FLAG_TEXT, AT(api_key_file), COMMAND_SERVE,
     .help = "a file of keys, one a line"},
    {"no-auth", "", FLAG_SWITCH, AT(no_auth), COMMAND_SERVE, .help = "listen beyond loopback without keys"},
    {"cors-origin", "ORIGIN,...", FLAG_LIST, AT(cors_origins), COMMAND_SERVE,
     .help = "other sites whose pages may call; * for all"},
    {"public-url", "URL", FLAG_TEXT, AT(public_url), COMMAND_SERVE,
     .help = "the address behind a proxy, path prefix included"},
    {"retention", "TIME", FLAG_DURATION, AT(retention), COMMAND_SERVE, "24h", 0.001, 100 * YEAR,
     "how long uploads and ended jobs are kept"},
    {"max-queue", "N", FLAG_INTEGER, AT(max_queue), COMMAND_SERVE, "1000", 1, 1e9,
     "queued jobs for each key"},
    {"max-storage", "SIZE", FLAG_SIZE, AT(max_storage), COMMAND_SERVE, NULL, 1, 1e18,
     "disk to use (default 80% of what is free)"},
    {"max-memory", "SIZE", FLAG_SIZE, AT(max_memory), COMMAND_SERVE | COMMAND_RUN, NULL, 64e6, 1e18,
     "memory to use (default 75% of the container's or machine's)"},
    {"job-timeout", "TIME", FLAG_DURATION, AT(job_timeout), COMMAND_SERVE | COMMAND_RUN, "10m", 0.001, YEAR,
     "the longest that a job, or writing a format, may take"},
    {"drain-timeout", "TIME", FLAG_DURATION, AT(drain_timeout), COMMAND_SERVE, "25s", 0, YEAR,
     "how long work may go on after SIGTERM"},
    {"database", "URL", FLAG_TEXT, AT(database), COMMAND_SERVE,
     .help = "postgres://... for a cluster's jobs, in place of SQLite"},
    {"blobs", "PLACE", FLAG_TEXT, AT(blobs), COMMAND_SERVE,
     .help = "s3://BUCKET/PREFIX or a shared folder, for uploads and results"},
    {"role", "all|api|worker", FLAG_CHOICE, AT(role), COMMAND_SERVE, "all",
     .help = "whether to answer requests, run jobs, or both"},
    {"lease", "TIME", FLAG_DURATION, AT(lease), COMMAND_SERVE, "30s", 3, YEAR,
     "how long a cluster waits for a silent worker"},
    {"log-format", "text|json", FLAG_CHOICE, AT(log_format), COMMAND_SERVE, "text",
     .help = "the form of log lines on standard error"},
};
#define FLAG_COUNT (sizeof flags / sizeof flags[0])

void text_list_add(TextList *list, const char *text, size_t length) {
    char **items = allocate((size_t)(list->count + 1) * sizeof *items);
    for (int i = 0; i < list->count; i++)
        items[i] = list->items[i];
    items[list->count++] = memcpy(allocate(length + 1), text, length);
    free(list->items);
    list->items = items;
}

void text_list_split(TextList *list, const char *text) {
    while (*text) {
        size_t length = strcspn(text, ", \t\r\n");
        if (length > 0)
            text_list_add(list, text, length);
        text += length > 0 ? length : 1;
    }
}

void text_list_free(TextList *list) {
    for (int i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (TextList){0};
}

typedef struct {
    const char *suffix;
    double factor;
} Unit;

static const Unit no_units[] = {{"", 1}, {NULL, 0}};
static const Unit time_units[] = {{"", 1},     {"ms", 1e-3}, {"s", 1},     {"m", 60},
                                  {"min", 60}, {"h", 3600},  {"d", 86400}, {NULL, 0}};
// A bare letter is binary, as Docker and systemd read it.
static const Unit size_units[] = {{"", 1},         {"B", 1},     {"K", 0x1p10}, {"Ki", 0x1p10},
                                  {"KiB", 0x1p10}, {"KB", 1e3},  {"M", 0x1p20}, {"Mi", 0x1p20},
                                  {"MiB", 0x1p20}, {"MB", 1e6},  {"G", 0x1p30}, {"Gi", 0x1p30},
                                  {"GiB", 0x1p30}, {"GB", 1e9},  {"T", 0x1p40}, {"Ti", 0x1p40},
                                  {"TiB", 0x1p40}, {"TB", 1e12}, {NULL, 0}};

// Reads terms such as "1h30m" and adds them up.
static bool parse_quantity(const char *text, const Unit *units, double *total) {
    *total = 0;
    do {
        if (!isdigit((unsigned char)*text))
            return false;
        char *end;
        double number = strtod(text, &end);
        text = end + strspn(end, " ");
        size_t length = strcspn(text, "0123456789");
        const Unit *unit = units;
        while (unit->suffix &&
               (strlen(unit->suffix) != length || strncasecmp(unit->suffix, text, length) != 0))
            unit++;
        if (!unit->suffix || (length == 0 && *text))
            return false;
        *total += number * unit->factor;
        text += length;
    } while (*text);
    return true;
}

// Whether `word` is one of "a|b|c".
static bool is_among(const char *word, const char *words) {
    while (*words) {
        size_t length = strcspn(words, "|");
        if (strlen(word) == length && strncmp(word, words, length) == 0)
            return true;
        words += length + (words[length] == '|');
    }
    return false;
}

static bool set_quantity(const Flag *flag, void *field, const char *text) {
    const Unit *units = flag->kind == FLAG_SIZE       ? size_units
                        : flag->kind == FLAG_DURATION ? time_units
                                                      : no_units;
    double value;
    if (!parse_quantity(text, units, &value) || value < flag->min || value > flag->max)
        return false;
    if (flag->kind == FLAG_DURATION) {
        *(double *)field = value;
        return true;
    }
    *(int64_t *)field = (int64_t)value;
    return flag->kind == FLAG_SIZE || value == (double)(int64_t)value;
}

static bool set_value(const Flag *flag, void *field, const char *text) {
    switch (flag->kind) {
    case FLAG_TEXT:
    case FLAG_CHOICE:
        *(const char **)field = text;
        return flag->kind == FLAG_TEXT ? text[0] != '\0' : is_among(text, flag->value);
    case FLAG_SWITCH:
        *(bool *)field = is_among(text, "1|true|yes|on");
        return *(bool *)field || is_among(text, "0|false|no|off");
    case FLAG_LIST:
        text_list_split(field, text);
        return ((TextList *)field)->count > 0;
    case FLAG_REPEATED:
        text_list_add(field, text, strlen(text));
        return true;
    default:
        return set_quantity(flag, field, text);
    }
}

// `source` is the flag or the variable, as the user wrote it.
static bool set_flag(Settings *settings, const Flag *flag, const char *source, const char *text) {
    if (set_value(flag, (char *)settings + flag->offset, text))
        return true;
    fprintf(stderr, "sprawl: %s cannot be \"%s\": expected ", source, text);
    if (flag->kind == FLAG_INTEGER)
        fprintf(stderr, "a whole number from %.0f to %.0f\n", flag->min, flag->max);
    else if (flag->kind == FLAG_SIZE)
        fprintf(stderr, "a size such as 512MiB or 20GB, of %.0f bytes at least\n", flag->min);
    else if (flag->kind == FLAG_DURATION)
        fputs("a time such as 500ms, 30s, 10m, 24h or 7d\n", stderr);
    else
        fprintf(stderr, "%s\n", flag->kind == FLAG_SWITCH ? "true or false" : flag->value);
    return false;
}

static const Flag *find_flag(Command command, const char *name) {
    Spelling spelling = spelling_start(name);
    for (size_t i = 0; i < FLAG_COUNT; i++) {
        if (!(flags[i].commands & (int)command))
            continue;
        if (strcmp(flags[i].name, name) == 0)
            return &flags[i];
        spelling_offer(&spelling, flags[i].name);
    }
    if (spelling.best)
        fprintf(stderr, "sprawl: unknown flag --%s; did you mean --%s?\n", name, spelling.best);
    else
        fprintf(stderr, "sprawl: this command has no flag --%s; see --help\n", name);
    return NULL;
}

// Reads the flag at `*at` and its value, and leaves `*at` on the last argument used.
static const Flag *read_flag(Settings *settings, Command command, int count, char **arguments, int *at) {
    const char *argument = strcmp(arguments[*at], "-o") == 0 ? "--output" : arguments[*at];
    if (argument[1] != '-') {
        fprintf(stderr, "sprawl: unknown flag %s; see --help\n", argument);
        return NULL;
    }
    char source[64];
    int length = (int)strcspn(argument, "=");
    snprintf(source, sizeof source, "%.*s", length, argument);
    const Flag *flag = find_flag(command, source + 2);
    if (!flag)
        return NULL;

    const char *text = "true";
    if (argument[length] == '=') {
        text = argument + length + 1;
    } else if (flag->kind != FLAG_SWITCH) {
        if (*at + 1 == count) {
            fprintf(stderr, "sprawl: %s needs a value: %s\n", source, flag->value);
            return NULL;
        }
        text = arguments[++*at];
    }
    return set_flag(settings, flag, source, text) ? flag : NULL;
}

static bool read_variable_or_default(Settings *settings, Command command, const Flag *flag) {
    char variable[64];
    snprintf(variable, sizeof variable, "SPRAWL_%s", flag->name);
    for (char *c = variable; *c; c++)
        *c = (char)(*c == '-' ? '_' : toupper(*c));
    bool applies = (flag->commands & (int)command) && flag->kind != FLAG_REPEATED;
    const char *text = applies ? getenv(variable) : NULL;
    // Kubernetes sets SPRAWL_PORT=tcp://... in every pod beside a Service named sprawl.
    if (!text || !*text || strncmp(text, "tcp://", 6) == 0)
        text = flag->fallback;
    return !text || set_flag(settings, flag, variable, text);
}

bool settings_read(Settings *settings, Command command, int count, char **arguments) {
    *settings = (Settings){0};
    bool given[FLAG_COUNT] = {false};
    for (int at = 0; at < count; at++) {
        const char *argument = arguments[at];
        if (is_among(argument, "--help|-h")) {
            settings->help = true;
            return true;
        }
        if (argument[0] != '-' || argument[1] == '\0') {
            text_list_add(&settings->operands, argument, strlen(argument));
            continue;
        }
        const Flag *flag = read_flag(settings, command, count, arguments, &at);
        if (!flag)
            return false;
        given[flag - flags] = true;
    }
    for (size_t i = 0; i < FLAG_COUNT; i++) {
        if (!given[i] && !read_variable_or_default(settings, command, &flags[i]))
            return false;
    }
    if (settings->max_memory == 0)
        settings->max_memory = machine_memory() / 4 * 3;
    if (settings->threads == 0)
        settings->threads = backend_cpu_count();
    return true;
}

void settings_free(Settings *settings) {
    for (size_t i = 0; i < FLAG_COUNT; i++) {
        if (flags[i].kind == FLAG_LIST || flags[i].kind == FLAG_REPEATED)
            text_list_free((TextList *)((char *)settings + flags[i].offset));
    }
    text_list_free(&settings->operands);
}

void settings_print_flags(FILE *file, Command command) {
    for (size_t i = 0; i < FLAG_COUNT; i++) {
        const Flag *flag = &flags[i];
        if (!(flag->commands & (int)command))
            continue;
        char usage[64];
        snprintf(usage, sizeof usage, "--%s %s", flag->name, flag->value);
        fprintf(file, "  %-26s%s", usage, flag->help);
        if (flag->fallback)
            fprintf(file, " (default %s)", flag->fallback);
        fputc('\n', file);
    }
}
