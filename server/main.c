#include "kernels/math/math.h"
#include "server/cli/commands.h"

#include <signal.h>
#include <string.h>

typedef struct {
    const char *name;
    Command command;
    const char *usage;
    int operands;
    int (*run)(const Settings *settings);
    const char *purpose;
} CommandEntry;

static const CommandEntry commands[] = {
    {"serve", COMMAND_SERVE, "[flags]", 0, command_serve, "Runs the HTTP service."},
    {"run", COMMAND_RUN, "REQUEST.json -o FILE [-o FILE...] [flags]", 1, command_run,
     "Runs one job with no server, and prints it as JSON. A request of - is read from standard input."},
    {"check", COMMAND_CHECK, "[flags]", 0, command_check,
     "Runs every job type's trials and examples on the GPU and on the CPU, and compares their digests, "
     "pictures and meshes."},
    {"health", COMMAND_HEALTH, "[flags]", 0, command_health,
     "Asks a server on this machine whether it is ready."},
    {"types", COMMAND_TYPES, "", 0, command_types,
     "Prints every job type's parameters, formats and examples, as /v1/types gives them."},
};
#define COMMANDS_END (commands + COUNT_OF(commands))

static void print_command(FILE *file, const CommandEntry *entry) {
    fprintf(file, "\nsprawl %s %s\n  %s\n\n", entry->name, entry->usage, entry->purpose);
    settings_print_flags(file, entry->command);
}

// Of one command, or with NULL of all.
static void print_help(FILE *file, const CommandEntry *only) {
    fputs("Usage: sprawl COMMAND [flags]\n       sprawl --help | --version\n\nJob types:", file);
    for (const JobType *const *type = job_types; *type; type++)
        fprintf(file, " %s", (*type)->name);
    fputc('\n', file);
    for (const CommandEntry *entry = commands; entry < COMMANDS_END; entry++)
        if (!only || entry == only)
            print_command(file, entry);
    fputs("\nA flag is also an environment variable (--api-key is SPRAWL_API_KEY); the flag wins.\n"
          "Exit status: 0 for success, 1 for a failure, 2 for a bad call or request.\n",
          file);
}

static int run_command(const CommandEntry *entry, int count, char **arguments) {
    Settings settings;
    int status = EXIT_USAGE;
    if (settings_read(&settings, entry->command, count, arguments)) {
        if (settings.help) {
            print_help(stdout, entry);
            status = 0;
        } else if (settings.operands.count == entry->operands) {
            status = entry->run(&settings);
        } else {
            fprintf(stderr, "sprawl: usage: sprawl %s %s\n", entry->name, entry->usage);
        }
    }
    settings_free(&settings);
    return status;
}

int main(int count, char **arguments) {
    signal(SIGXFSZ, SIG_IGN); // a limit on file size is then a full disk like any other
    if (count < 2) {
        print_help(stderr, NULL);
        return EXIT_USAGE;
    }
    const char *word = arguments[1];
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_help(stdout, NULL);
        return 0;
    }
    if (strcmp(word, "--version") == 0 || strcmp(word, "-V") == 0) {
        puts("sprawl " SPRAWL_VERSION);
        return 0;
    }
    for (const CommandEntry *entry = commands; entry < COMMANDS_END; entry++)
        if (strcmp(word, entry->name) == 0)
            return run_command(entry, count - 2, arguments + 2);
    fprintf(stderr, "sprawl: there is no command \"%s\"; see sprawl --help\n", word);
    return EXIT_USAGE;
}
