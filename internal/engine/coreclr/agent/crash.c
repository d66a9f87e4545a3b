// A retail JIT that crashes prints nothing. So a fatal signal on a thread that
// is compiling is logged, before it goes on to the runtime's own handler.
#include "agent.h"

#include <signal.h>

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
static struct sigaction runtime_actions[NSIG];

static void on_signal(int number, siginfo_t *details, void *context) {
    const struct compilation *compilation = current_compilation();
    if (compilation != NULL) {
        log_crashed(&compilation->method);
    }
    runtime_actions[number].sa_sigaction(number, details, context);
}

void crash_start(void) {
    for (size_t i = 0; i < sizeof fatal_signals / sizeof *fatal_signals; i++) {
        int number = fatal_signals[i];
        if (sigaction(number, NULL, &runtime_actions[number]) == 0 && (runtime_actions[number].sa_flags & SA_SIGINFO)) {
            struct sigaction ours = runtime_actions[number];
            ours.sa_sigaction = on_signal;
            sigaction(number, &ours, NULL);
        }
    }
}
