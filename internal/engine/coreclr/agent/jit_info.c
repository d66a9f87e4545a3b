// The JIT asks the runtime about a method through an ICorJitInfo. That object
// gets a copy of its virtual table with up to three methods replaced.
#include "agent.h"

#include <pthread.h>
#include <setjmp.h>
#include <string.h>

static int get_flags_slot, set_attribs_slot, report_inlining_slot;

// The slot of getJitFlags moves with each release, but it is the first thing
// that compileMethod calls. So the JIT is handed an object whose every method
// jumps back here with its own number.
static jmp_buf measured;

#define FOR_16(each, high)                                                                          \
    each(high##0) each(high##1) each(high##2) each(high##3) each(high##4) each(high##5) each(high##6) \
    each(high##7) each(high##8) each(high##9) each(high##A) each(high##B) each(high##C) each(high##D) \
    each(high##E) each(high##F)
#define FOR_256(each)                                                                                 \
    FOR_16(each, 0x0) FOR_16(each, 0x1) FOR_16(each, 0x2) FOR_16(each, 0x3) FOR_16(each, 0x4)         \
    FOR_16(each, 0x5) FOR_16(each, 0x6) FOR_16(each, 0x7) FOR_16(each, 0x8) FOR_16(each, 0x9)         \
    FOR_16(each, 0xA) FOR_16(each, 0xB) FOR_16(each, 0xC) FOR_16(each, 0xD) FOR_16(each, 0xE)         \
    FOR_16(each, 0xF)
#define DEFINE_TRAP(number)                  \
    static void trap_##number(void) {        \
        get_flags_slot = number;             \
        longjmp(measured, 1);                \
    }
#define LIST_TRAP(number) trap_##number,

FOR_256(DEFINE_TRAP)
static const slot traps[JIT_INFO_SLOTS] = {FOR_256(LIST_TRAP)};

const char *jit_info_start(object *jit, unsigned major_version) {
    set_attribs_slot = major_version == 8 ? JIT_INFO_SET_METHOD_ATTRIBS_8 : JIT_INFO_SET_METHOD_ATTRIBS_9;
    report_inlining_slot = major_version == 8 ? JIT_INFO_REPORT_INLINING_8 : JIT_INFO_REPORT_INLINING_9;
    static object trapped = {traps};
    if (setjmp(measured) == 0) {
        ((compile_method_fn)jit->vtable[JIT_COMPILE_METHOD])(jit, &trapped, NULL, UINT32_MAX, NULL, NULL);
        return "its JIT does not ask for flags as RyuJIT does";
    }
    return NULL;
}

static uint32_t intercept_get_flags(object *jit_info, uint64_t *flags, uint32_t size) {
    struct compilation *compilation = current_compilation();
    uint32_t filled = METHOD(compilation->runtime_vtable, get_flags_slot, uint32_t, uint64_t *, uint32_t)(jit_info, flags, size);
    const uint64_t tiering = JIT_FLAG_TIER0 | JIT_FLAG_INSTRUMENT | JIT_FLAG_INSTRUMENT_IF_LOOPS;
    if (compilation->choice.actions & ACTION_MIN_OPTS) {
        // Tier-0 loops would ask for on-stack replacement, which MinOpts gets wrong.
        *flags = (*flags & ~tiering) | JIT_FLAG_MIN_OPT;
    } else if (compilation->choice.actions & ACTION_KEEP_UNOPTIMIZED) {
        // It goes on collecting its profile, which the callers that inline it may need.
        *flags = (*flags & ~(uint64_t)(JIT_FLAG_TIER0 | JIT_FLAG_INSTRUMENT_IF_LOOPS)) | JIT_FLAG_MIN_OPT;
    } else if ((compilation->choice.actions & ACTION_OPTIMIZE) && (*flags & JIT_FLAG_TIER0)) {
        *flags &= ~tiering;
    }
    // Logged here, where the tier is known, and before the JIT can crash or hang.
    compilation->flags = *flags;
    log_compiling(compilation);
    if (compilation->choice.actions & ~ACTION_KEEP_UNOPTIMIZED) {
        log_applied(&compilation->method, &compilation->choice.modes, tier_is_optimized(compilation));
    }
    return filled;
}

// A JIT that turns a callee down for good tells the runtime, which then keeps it
// from all callers. That would spread one method's stress to the others.
static void intercept_set_attribs(object *jit_info, void *method, uint32_t attribs) {
    struct compilation *compilation = current_compilation();
    compilation->attribs |= attribs;
    if (compilation->choice.actions & ~ACTION_ADMIT) {
        attribs &= ~(uint32_t)ATTRIB_BAD_INLINEE;
    }
    if (attribs != 0) {
        METHOD(compilation->runtime_vtable, set_attribs_slot, void, void *, uint32_t)(jit_info, method, attribs);
    }
}

static void intercept_report_inlining(object *jit_info, void *caller, void *function, int result, const char *reason) {
    const struct compilation *compilation = current_compilation();
    const struct callee *callee = result == INLINE_PASS ? compilation->callees : NULL;
    while (callee != NULL && callee->function != function) {
        callee = callee->next;
    }
    if (callee != NULL) {
        log_inlined(compilation, &callee->name);
    }
    METHOD(compilation->runtime_vtable, report_inlining_slot, void, void *, void *, int, const char *)(jit_info, caller, function, result, reason);
}

void jit_info_intercept(struct compilation *compilation) {
    // One class of the runtime's makes all such objects, so one table serves.
    static slot table[VTABLE_PREFIX + JIT_INFO_SLOTS];
    static const slot *copied_from;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

    const slot *runtime_vtable = compilation->jit_info->vtable;
    pthread_mutex_lock(&lock);
    if (copied_from == NULL) {
        memcpy(table, runtime_vtable - VTABLE_PREFIX, sizeof table);
        table[VTABLE_PREFIX + get_flags_slot] = (slot)intercept_get_flags;
        table[VTABLE_PREFIX + set_attribs_slot] = (slot)intercept_set_attribs;
        if (catalog.lists_inlinees) {
            table[VTABLE_PREFIX + report_inlining_slot] = (slot)intercept_report_inlining;
        }
        copied_from = runtime_vtable;
    }
    pthread_mutex_unlock(&lock);

    if (runtime_vtable != copied_from) {
        log_fields("failed", "the runtime called the JIT in an unknown way", compilation->method.bytes);
        return;
    }
    compilation->runtime_vtable = runtime_vtable;
    compilation->jit_info->vtable = table + VTABLE_PREFIX;
}

void jit_info_restore(struct compilation *compilation) {
    if (compilation->runtime_vtable != NULL) {
        compilation->jit_info->vtable = compilation->runtime_vtable;
    }
}
