#include "agent.h"

bool tier_is_optimized(const struct compilation *compilation) {
    if (compilation->attribs & ATTRIB_SWITCHED_TO_MIN_OPT) {
        return false;
    }
    return (compilation->attribs & ATTRIB_SWITCHED_TO_OPTIMIZED) ||
           !(compilation->flags & (JIT_FLAG_TIER0 | JIT_FLAG_MIN_OPT | JIT_FLAG_DEBUG_CODE));
}

const char *tier_name(const struct compilation *compilation) {
    uint64_t flags = compilation->flags;
    bool instrumented = flags & JIT_FLAG_INSTRUMENT;
    if (!tier_is_optimized(compilation)) {
        return !(flags & JIT_FLAG_TIER0) ? "MinOpts" : instrumented ? "Instrumented Tier0" : "Tier0";
    }
    if (flags & JIT_FLAG_TIER0) {
        return "Tier0-FullOpts";
    }
    if (flags & JIT_FLAG_OSR) {
        return "Tier1-OSR";
    }
    return !(flags & JIT_FLAG_TIER1) ? "FullOpts" : instrumented ? "Instrumented Tier1" : "Tier1";
}

const char *tier_profiling(const struct compilation *compilation) {
    if (compilation->flags & JIT_FLAG_INSTRUMENT) {
        return "calls";
    }
    return compilation->flags & JIT_FLAG_INSTRUMENT_IF_LOOPS ? "loops" : "none";
}
