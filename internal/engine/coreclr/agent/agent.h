// The agent gives single methods their own JIT settings on a stock CoreCLR, and
// measures the JIT and the GC. The runtime loads it as a profiler.
//
//   profiler.c   the entry point, the handshake and the profiler's callbacks
//   modes.c      reads the modes, and decides them with jitstress.h
//   names.c      the name that is hashed for a method
//   image.c      reads that name from an assembly
//   compile.c    stands between the runtime and its JIT
//   jit_info.c   stands between the JIT and the runtime
//   tier.c       what the JIT's flags say of a compilation
//   pool.c       private copies of the JIT, since its settings are global
//   host.c       answers a JIT's questions about its settings
//   gc.c         collections, pauses and the GC's flavour
//   crash.c      names the method whose compilation crashed
//   log.c        the records that jitstress reads
//   text.c       growing strings, and UTF-16
#ifndef AGENT_H
#define AGENT_H

#define _GNU_SOURCE
#include <stdbool.h>
#include <stddef.h>
#include <time.h>

#include "slots.h"

// text.c

// A text starts zeroed. Once appended to, it ends with a NUL.
struct text {
    char *bytes;
    size_t length, capacity;
};

void *must(void *allocated);
void text_append(struct text *text, const char *string);
void text_append_bytes(struct text *text, const char *bytes, size_t length);
void text_append_utf16(struct text *text, const uint16_t *string);
void text_free(struct text *text);
struct text path_in(const char *folder, const char *file);
uint16_t *utf16_from_utf8(const char *string);

// modes.c

enum { MAX_MODES = 1024 };

enum action {
    ACTION_MIN_OPTS = 1 << 0,
    ACTION_OPTIMIZE = 1 << 1,
    ACTION_INLINE_NOTHING = 1 << 2,
    ACTION_DONT_INLINE = 1 << 3,
    ACTION_REJECT_PRECOMPILED = 1 << 4,
    ACTION_SET_KNOBS = 1 << 5,
    // If any mode has the first of these, each method without it gets the second.
    ACTION_ADMIT = 1 << 6,
    ACTION_KEEP_UNOPTIMIZED = 1 << 7,
};

struct mode_set {
    uint64_t bits[MAX_MODES / 64];
};

static inline bool set_has(const struct mode_set *set, size_t mode) { return set->bits[mode / 64] >> mode % 64 & 1; }
static inline void set_add(struct mode_set *set, size_t mode) { set->bits[mode / 64] |= UINT64_C(1) << mode % 64; }

struct knob {
    const char *name, *value;
    size_t mode;
};

struct mode {
    const char *name;
    unsigned actions;
    struct mode_set masks;
};

// Fixed once the handshake is written.
struct catalog {
    struct mode *modes;
    struct knob *knobs;
    size_t mode_count, knob_count;
    unsigned actions; // of all modes
    bool lists_inlinees;
};
extern struct catalog catalog;

// What one method gets.
struct choice {
    struct mode_set modes;
    unsigned actions;
};

// Functions that return a string return a problem, or NULL for success.
const char *modes_load(const char *folder);
struct choice modes_choose(const struct text *method);

// names.c

void names_start(object *profiler_info);
// Works only during a callback. A dynamic method or a stub has no name.
void name_of(void *function, struct text *name);
hresult on_compilation_started(object *self, void *function);
hresult on_compilation_finished(object *self, void *function);
// Lends the name of a method that this thread is compiling.
struct text announced_name(void *function);

// image.c

enum { MAX_NESTING = 256 }; // bad metadata can nest a type in itself

// The method is a row of the image's table of methods.
bool image_method_name(const uint8_t *image, bool flat, uint32_t method, struct text *name);

// host.c

struct host {
    object base;
    const struct knob *knobs;
    size_t knob_count;
    struct mode_set modes; // whose knobs are set
    void (*on_read)(const char *name);
};

void host_keep_environment(void);
const char *environment_setting(const char *name);
extern const slot host_vtable[HOST_SLOTS];

// pool.c

struct jit_copy {
    object *jit;
    jit_startup_fn startup;
    struct host hosts[2];
    int host;
    struct jit_copy *next_idle;
};

void pool_start(const char *jit_path);
// Returns NULL, after logging why, if no copy can be made.
struct jit_copy *pool_take(const struct mode_set *modes);
void pool_return(struct jit_copy *copy);

// compile.c

// In nanoseconds. Elapsed time is what the runtime's own counter adds up. The
// thread's CPU time is fairer to one method, which may be descheduled.
struct times {
    uint64_t elapsed, cpu;
};

// A method that the JIT may inline, named while the runtime lends its metadata.
struct callee {
    void *function;
    struct text name;
    struct callee *next;
};

struct compilation {
    struct text method;
    struct choice choice;
    object *jit_info;
    const slot *runtime_vtable; // of jit_info, while it is intercepted
    uint64_t flags;             // as the JIT was given them
    uint32_t attribs;           // that the JIT reported back
    struct callee *callees;
    struct jit_copy *copy;
    struct compilation *outer; // compiling may run managed code, which is compiled in turn
    struct times started, nested;
};

const char *compile_start(const char *runtime_folder, unsigned major_version);
// The innermost compilation on this thread, or NULL.
struct compilation *current_compilation(void);

// jit_info.c

const char *jit_info_start(object *jit, unsigned major_version);
void jit_info_intercept(struct compilation *compilation);
void jit_info_restore(struct compilation *compilation);

// tier.c

// As the JIT's own listings name it.
const char *tier_name(const struct compilation *compilation);
bool tier_is_optimized(const struct compilation *compilation);
// Which runs of this code add to the method's profile: "calls", "loops" or "none".
const char *tier_profiling(const struct compilation *compilation);

// gc.c

hresult on_gc_finished(object *self);
hresult on_suspend_started(object *self, int reason);
hresult on_resume_started(object *self);
void gc_log_flavor(void);

// crash.c

void crash_start(void);

// log.c

bool log_open(const char *folder);
void log_fields(const char *kind, const char *first, const char *second);
void log_number(const char *kind, uint64_t number);
void log_applied(const struct text *method, const struct mode_set *modes, bool optimized);
void log_compiling(const struct compilation *compilation);
void log_compiled(const struct compilation *compilation, struct times spent, uint32_t code_bytes);
void log_inlined(const struct compilation *compilation, const struct text *callee);
void log_variables(void);
void log_crashed(const struct text *method);
uint64_t nanoseconds_on(clockid_t clock);

#endif
