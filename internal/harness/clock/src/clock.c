// A preloaded clock that runs at JITSTRESS_CLOCK_RATE from JITSTRESS_CLOCK_START, the
// run's start in nanoseconds of Unix time, so that all its processes agree.
//
// No wait ends early by this clock. Under a slow one, waits are stretched. Under a fast
// one they keep their real length, so that a watchdog does not fire and nothing spins.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define SECOND INT64_C(1000000000)
#define CENTURY (SECOND * 86400 * 36500)
#define CLOCKS 12

// NEXT declares next as the function that this one hides.
#define NEXT(name)                  \
    static __typeof__(name) *next;  \
    if (!next) next = (__typeof__(name) *)find_next(#name)

static double rate = 1;
// origins has what each clock showed at the start. Those of CPU time stay 0.
static int64_t origins[CLOCKS];

static void *find_next(const char *name) {
#ifdef __GLIBC__
    // Without a version, old releases of glibc give an older kind of condition variable.
    void *versioned = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
    if (versioned) return versioned;
#endif
    return dlsym(RTLD_NEXT, name);
}

static int64_t nanos(const struct timespec *t) {
    return t->tv_sec > CENTURY / SECOND ? CENTURY : t->tv_sec * SECOND + t->tv_nsec;
}

static struct timespec spec(int64_t n) { return (struct timespec){n / SECOND, n % SECOND}; }

static int64_t scaled(int64_t n, double by) { return n * by > CENTURY ? CENTURY : (int64_t)(n * by); }

// real_now asks the kernel, since an allocator may read the clock before dlsym can work.
static int64_t real_now(clockid_t id) {
    struct timespec t;
    return syscall(SYS_clock_gettime, id, &t) == 0 ? nanos(&t) : -1;
}

static int64_t shown(clockid_t id, int64_t real) {
    int64_t origin = id >= 0 && id < CLOCKS ? origins[id] : 0;
    return origin + scaled(real - origin, rate);
}

static int64_t real_length(int64_t length) { return length < 0 ? 0 : scaled(length, rate < 1 ? 1 / rate : 1); }

static struct timespec real_deadline(clockid_t id, const struct timespec *deadline) {
    int64_t now = real_now(id);
    return spec(now + real_length(nanos(deadline) - shown(id, now)));
}

__attribute__((constructor)) static void begin(void) {
    const char *asked = getenv("JITSTRESS_CLOCK_RATE"), *start = getenv("JITSTRESS_CLOCK_START");
    if (!asked || !start) return;
    int64_t since = real_now(CLOCK_REALTIME) - atoll(start);
    for (clockid_t id = 0; id < CLOCKS; id++) {
        if (id != CLOCK_PROCESS_CPUTIME_ID && id != CLOCK_THREAD_CPUTIME_ID) origins[id] = real_now(id) - since;
    }
    origins[CLOCK_REALTIME] = origins[CLOCK_REALTIME_COARSE] = atoll(start);
    origins[CLOCK_MONOTONIC_COARSE] = origins[CLOCK_MONOTONIC];
    rate = atof(asked);
}

int clock_gettime(clockid_t id, struct timespec *t) {
    // A coarse clock's lag would be magnified.
    int64_t now = real_now(id == CLOCK_REALTIME_COARSE ? CLOCK_REALTIME : id == CLOCK_MONOTONIC_COARSE ? CLOCK_MONOTONIC : id);
    if (now < 0) return -1;
    *t = spec(shown(id, now));
    return 0;
}

// The name hides the header's promise that t is never null, which callers do not keep.
int time_of_day(struct timeval *t, void *zone) __asm__("gettimeofday");
int time_of_day(struct timeval *t, void *zone) {
    int64_t now = shown(CLOCK_REALTIME, real_now(CLOCK_REALTIME));
    if (t) *t = (struct timeval){now / SECOND, now % SECOND / 1000};
    return zone ? (int)syscall(SYS_gettimeofday, NULL, zone) : 0;
}

time_t time(time_t *t) {
    time_t now = shown(CLOCK_REALTIME, real_now(CLOCK_REALTIME)) / SECOND;
    return t ? *t = now : now;
}

clock_t clock(void) { return scaled(real_now(CLOCK_PROCESS_CPUTIME_ID), rate) / (SECOND / CLOCKS_PER_SEC); }

int nanosleep(const struct timespec *length, struct timespec *left) {
    NEXT(nanosleep);
    struct timespec real = spec(real_length(nanos(length)));
    int result = next(&real, &real);
    if (result != 0 && left) *left = spec(scaled(nanos(&real), rate < 1 ? rate : 1));
    return result;
}

int clock_nanosleep(clockid_t id, int flags, const struct timespec *t, struct timespec *left) {
    NEXT(clock_nanosleep);
    struct timespec real = flags & TIMER_ABSTIME ? real_deadline(id, t) : spec(real_length(nanos(t)));
    int result = next(id, flags, &real, &real);
    if (result != 0 && left && !(flags & TIMER_ABSTIME)) *left = spec(scaled(nanos(&real), rate < 1 ? rate : 1));
    return result;
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *deadline) {
    NEXT(pthread_cond_timedwait);
    // A condition does not tell its clock, but only the calendar counts in decades.
    struct timespec real = real_deadline(nanos(deadline) > real_now(CLOCK_REALTIME) / 2 ? CLOCK_REALTIME : CLOCK_MONOTONIC, deadline);
    return next(condition, mutex, &real);
}

int sem_timedwait(sem_t *semaphore, const struct timespec *deadline) {
    NEXT(sem_timedwait);
    struct timespec real = real_deadline(CLOCK_REALTIME, deadline);
    return next(semaphore, &real);
}

#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 30
int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t id, const struct timespec *deadline) {
    NEXT(pthread_cond_clockwait);
    struct timespec real = real_deadline(id, deadline);
    return next(condition, mutex, id, &real);
}
#endif
