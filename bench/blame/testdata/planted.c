// Fails 5% of its runs by itself, and 60% when the first mode is on App.m42.
#include "jitstress.h"
#include <stdio.h>
#include <sys/random.h>

int main(void) {
    jitstress js = {0};
    jitstress_from_env(&js);
    unsigned percent = 5;
    for (int i = 0; i < 100; i++) {
        char name[32];
        snprintf(name, sizeof name, "App.m%d", i);
        for (int mode = 0; mode < (int)js.mode_count; mode++)
            if (jitstress_on(&js, jitstress_method_of(&js, name), mode) && i == 42 && mode == 0) percent = 60;
    }
    unsigned luck;
    if (getrandom(&luck, sizeof luck, 0) < 0) return 2;
    return luck % 100 < percent;
}
