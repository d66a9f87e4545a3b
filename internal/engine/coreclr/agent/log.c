// All processes of a run append to one log. A record is one line of fields
// between tabs, written by one system call, so that records do not mix and a
// crash loses none. log.go reads them and lists their kinds.
#include "agent.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

static int log_file = -1;
static char process_id[24];
static struct text seal_path;

// jitstress trusts the log only while the file "seal" is there. Removing a file
// works on a full disk, where no record could say that others were lost.
static void break_seal(void) { unlink(seal_path.bytes); }

bool log_open(const char *folder) {
    struct text path = path_in(folder, "agent.log");
    log_file = open(path.bytes, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    text_free(&path);
    snprintf(process_id, sizeof process_id, "%ld", (long)getpid());
    seal_path = path_in(folder, "seal");
    if (log_file < 0) {
        break_seal();
    }
    return log_file >= 0;
}

uint64_t nanoseconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void add_field(struct text *record, const char *field) {
    text_append(record, "\t");
    while (field != NULL && *field != '\0') {
        size_t plain = strcspn(field, "\t\n\r\\");
        text_append_bytes(record, field, plain);
        field += plain;
        if (*field != '\0') {
            text_append(record, *field == '\t' ? "\\t" : *field == '\n' ? "\\n" : *field == '\r' ? "\\r" : "\\\\");
            field++;
        }
    }
}

static void add_number(struct text *record, uint64_t number) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, number);
    add_field(record, digits);
}

static struct text begin(const char *kind) {
    struct text record = {0};
    text_append(&record, process_id);
    add_field(&record, kind);
    return record;
}

static void finish(struct text *record) {
    static bool warned;
    text_append(record, "\n");
    int callers_errno = errno;
    ssize_t written = write(log_file, record->bytes, record->length);
    if (written != (ssize_t)record->length && !__atomic_exchange_n(&warned, true, __ATOMIC_RELAXED)) {
        fprintf(stderr, "jitstress agent: cannot write its log: %s\n", strerror(written < 0 ? errno : ENOSPC));
        break_seal();
    }
    errno = callers_errno;
    text_free(record);
}

void log_fields(const char *kind, const char *first, const char *second) {
    struct text record = begin(kind);
    add_field(&record, first);
    if (second != NULL) {
        add_field(&record, second);
    }
    finish(&record);
}

void log_number(const char *kind, uint64_t number) {
    struct text record = begin(kind);
    add_number(&record, number);
    finish(&record);
}

void log_applied(const struct text *method, const struct mode_set *modes, bool optimized) {
    struct text record = begin("applied");
    add_field(&record, method->bytes);
    add_field(&record, optimized ? "optimized" : "unoptimized");
    for (size_t i = 0; i < catalog.mode_count; i++) {
        if (set_has(modes, i)) {
            add_field(&record, catalog.modes[i].name);
        }
    }
    finish(&record);
}

static struct text begin_at_tier(const char *kind, const struct text *method, const struct compilation *compilation) {
    struct text record = begin(kind);
    add_field(&record, method->bytes);
    add_field(&record, tier_name(compilation));
    return record;
}

void log_compiling(const struct compilation *compilation) {
    struct text record = begin_at_tier("compiling", &compilation->method, compilation);
    finish(&record);
}

void log_inlined(const struct compilation *compilation, const struct text *callee) {
    struct text record = begin_at_tier("inlined", callee, compilation);
    finish(&record);
}

void log_compiled(const struct compilation *compilation, struct times spent, uint32_t code_bytes) {
    struct text record = begin_at_tier("compiled", &compilation->method, compilation);
    add_field(&record, tier_profiling(compilation));
    add_number(&record, spent.elapsed);
    add_number(&record, spent.cpu);
    add_number(&record, code_bytes);
    finish(&record);
}

// Only the variables that jitstress asks about are logged, since others may hold secrets.
void log_variables(void) {
    const char *asked = getenv("JITSTRESS_AGENT_WATCH");
    char *names = must(strdup(asked != NULL ? asked : "")), *rest = names;
    for (const char *name = strsep(&rest, "="); name != NULL; name = strsep(&rest, "=")) {
        const char *value = getenv(name);
        if (value != NULL) {
            log_fields("variable", name, value);
        }
    }
    free(names);
}

// A signal handler calls this, so it cannot allocate, and cuts the name short
// where another record would escape it.
void log_crashed(const struct text *method) {
    static char kind[] = "\tcrashed\t", end[] = "\n";
    struct iovec parts[] = {
        {process_id, strlen(process_id)},
        {kind, strlen(kind)},
        {method->bytes, method->length > 0 ? strcspn(method->bytes, "\t\n\r\\") : 0},
        {end, strlen(end)},
    };
    ssize_t written = writev(log_file, parts, sizeof parts / sizeof *parts);
    (void)written; // the process is dying, and has no one left to tell
}
