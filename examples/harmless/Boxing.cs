// Reports whether a comparison allocates, which it does until the JIT removes the box.
using System;

static class Boxing
{
    static bool IsWeekend(DayOfWeek day) => day.HasFlag(DayOfWeek.Saturday);

    static void Main()
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        int weekends = 0;
        for (int day = 0; day < 700; day++)
            weekends += IsWeekend((DayOfWeek)(day % 7)) ? 1 : 0;
        bool allocates = GC.GetAllocatedBytesForCurrentThread() - before > 4000;
        Console.WriteLine($"{weekends} weekends, {(allocates ? "with" : "without")} garbage");
    }
}
