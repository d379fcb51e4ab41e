#include "server/system/settings.h"

#include "api/io/allocate.h"
#include "api/request/spelling.h"
#include "kernels/math/math.h"
#include "kernels/runtime/backend.h"
#include "server/system/machine.h"

#include <ctype.h>
#include <getopt.h>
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
#define DAY 86400.0
#define YEAR (365 * DAY)

static const Flag flags[] = {
    {"output", "FILE", FLAG_REPEATED, AT(outputs), COMMAND_RUN,
     .help = "(or -o) a file to write, in the format of its extension; repeatable"},
    {"view", "OPTIONS", FLAG_REPEATED, AT(views), COMMAND_RUN,
     .help = "format options, such as 'width=800&height=600'"},
    {"quick", "", FLAG_SWITCH, AT(quick), COMMAND_CHECK,
     .help = "only the small trials, which launch every kernel, and not the examples"},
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
    {"cpu-jobs", "N", FLAG_INTEGER, AT(cpu_jobs), COMMAND_SERVE, NULL, 1, 1024,
     "jobs that may compute on the CPU at once (default one for each core, and 2 at least)"},
    {"api-key", "KEY,...", FLAG_LIST, AT(api_keys), COMMAND_SERVE, .help = "keys that may use the service"},
    {"api-key-file", "FILE", FLAG_TEXT, AT(api_key_file), COMMAND_SERVE,
     .help = "a file of keys, one a line"},
    {"no-auth", "", FLAG_SWITCH, AT(no_auth), COMMAND_SERVE, .help = "listen beyond loopback without keys"},
    {"cors-origin", "ORIGIN,...", FLAG_LIST, AT(cors_origins), COMMAND_SERVE,
     .help = "other sites whose pages may call; * for all"},
    {"public-url", "URL", FLAG_TEXT, AT(public_url), COMMAND_SERVE,
     .help = "the address behind a proxy, path prefix included"},
    {"webhook-allow", "ORIGIN,...", FLAG_LIST, AT(webhook_origins), COMMAND_SERVE,
     .help = "the only origins that a job's webhook may be at"},
    {"webhook-secret", "KEY", FLAG_TEXT, AT(webhook_secret), COMMAND_SERVE,
     .help = "the whsec_... key that signs webhooks"},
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
#define FLAG_COUNT COUNT_OF(flags)
#define OUTPUT_FLAG (&flags[0]) // which -o stands for
#define NAME_SIZE 64

// The '-' has getopt_long return operands in their turn, and the ':' leaves the messages to us.
#define SHORT_OPTIONS "-:ho:"
#define OPERAND_CODE 1
#define FIRST_FLAG_CODE 256 // above the code of any short option

typedef struct {
    const char *suffix;
    double factor;
} Unit;

static const Unit no_units[] = {{"", 1}, {NULL, 0}};
static const Unit time_units[] = {{"", 1},     {"ms", 1e-3}, {"s", 1},     {"m", 60},
                                  {"min", 60}, {"h", 3600},  {"d", 86400}, {NULL, 0}};
// A letter alone, as in 512M, stands for a power of 1024, as it does for Docker and systemd.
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
        fprintf(stderr, "a time such as 500ms, 30s, 10m, 24h or 7d, from %gs to %.0fd\n", flag->min,
                flag->max / DAY);
    else
        fprintf(stderr, "%s\n", flag->kind == FLAG_SWITCH ? "true or false" : flag->value);
    return false;
}

static bool is_flag_of(const Flag *flag, Command command) {
    return flag->commands & (int)command;
}

// `word` is such as "--thread=4".
static bool refuse_unknown_flag(Command command, const char *word) {
    if (word[1] != '-') {
        fprintf(stderr, "sprawl: unknown flag %s; see --help\n", word);
        return false;
    }
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word + 2, "="), word + 2);
    Spelling spelling = spelling_start(name);
    for (size_t i = 0; i < FLAG_COUNT; i++)
        if (is_flag_of(&flags[i], command))
            spelling_offer(&spelling, flags[i].name);
    if (spelling.best)
        fprintf(stderr, "sprawl: unknown flag --%s; did you mean --%s?\n", name, spelling.best);
    else
        fprintf(stderr, "sprawl: this command has no flag --%s; see --help\n", name);
    return false;
}

// Fills in getopt_long's table, which ends with a row of zeros.
static void list_options(Command command, struct option options[FLAG_COUNT + 2]) {
    *options++ = (struct option){"help", no_argument, NULL, 'h'};
    for (size_t i = 0; i < FLAG_COUNT; i++) {
        int argument = flags[i].kind == FLAG_SWITCH ? optional_argument : required_argument;
        if (is_flag_of(&flags[i], command))
            *options++ = (struct option){flags[i].name, argument, NULL, FIRST_FLAG_CODE + (int)i};
    }
    *options = (struct option){0};
}

// Returns the flag that getopt_long found in `word`, or NULL. getopt_long also takes abbreviations. We refuse
// them, since a flag that is added later could change what one means.
static const Flag *flag_of_code(Command command, int code, const char *word) {
    if (code == 'o')
        return is_flag_of(OUTPUT_FLAG, command) ? OUTPUT_FLAG : NULL;
    const Flag *flag = code >= FIRST_FLAG_CODE ? &flags[code - FIRST_FLAG_CODE] : NULL;
    return flag && strcspn(word + 2, "=") == strlen(flag->name) ? flag : NULL;
}

static bool read_flag(Settings *settings, Command command, int code, const char *word, bool *given) {
    bool lacks_value = code == ':';
    const Flag *flag = flag_of_code(command, lacks_value ? optopt : code, word);
    if (!flag)
        return refuse_unknown_flag(command, word);
    char source[NAME_SIZE];
    snprintf(source, sizeof source, "--%s", flag->name);
    if (lacks_value) {
        fprintf(stderr, "sprawl: %s needs a value: %s\n", source, flag->value);
        return false;
    }
    given[flag - flags] = true;
    return set_flag(settings, flag, source, optarg ? optarg : "true");
}

// `words` begins with a word that is not read, as a program's arguments do.
static bool read_words(Settings *settings, Command command, int count, char **words, bool *given) {
    struct option options[FLAG_COUNT + 2];
    list_options(command, options);
    optind = 0; // makes getopt_long start afresh
    for (int at = 1, code; (code = getopt_long(count, words, SHORT_OPTIONS, options, NULL)) != -1;
         at = optind) {
        if (code == 'h') {
            settings->help = true;
            return true;
        }
        if (code == OPERAND_CODE)
            text_list_add(&settings->operands, optarg, strlen(optarg));
        else if (!read_flag(settings, command, code, words[at], given))
            return false;
    }
    for (int at = optind; at < count; at++) // those after "--"
        text_list_add(&settings->operands, words[at], strlen(words[at]));
    return true;
}

static bool read_variable_or_default(Settings *settings, Command command, const Flag *flag) {
    char variable[NAME_SIZE];
    snprintf(variable, sizeof variable, "SPRAWL_%s", flag->name);
    for (char *c = variable; *c; c++)
        *c = (char)(*c == '-' ? '_' : toupper(*c));
    bool applies = is_flag_of(flag, command) && flag->kind != FLAG_REPEATED;
    const char *text = applies ? getenv(variable) : NULL;
    // Kubernetes sets SPRAWL_PORT=tcp://... in every pod beside a Service named sprawl.
    if (!text || !*text || strncmp(text, "tcp://", 6) == 0)
        text = flag->fallback;
    return !text || set_flag(settings, flag, variable, text);
}

bool settings_read(Settings *settings, Command command, int count, char **arguments) {
    *settings = (Settings){0};
    bool given[FLAG_COUNT] = {false};
    char **words = allocate((size_t)(count + 2) * sizeof *words);
    words[0] = "sprawl";
    memcpy(words + 1, arguments, (size_t)count * sizeof *words);
    bool is_read = read_words(settings, command, count + 1, words, given);
    free(words);
    if (!is_read || settings->help)
        return is_read;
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
        if (!is_flag_of(flag, command))
            continue;
        char usage[64];
        snprintf(usage, sizeof usage, "--%s %s", flag->name, flag->value);
        fprintf(file, "  %-25s %s", usage, flag->help);
        if (flag->fallback)
            fprintf(file, " (default %s)", flag->fallback);
        fputc('\n', file);
    }
}
