// Asks whether a badge's number has its top bit set and is below a limit. Prints "visitors 2".
// Optimised code takes the limit for non-negative because another path slices a span by it.
using System;

static class Rota
{
    static int Visitors(ReadOnlySpan<int> badges, int limit, bool staffOnly)
    {
        if (staffOnly)
            return badges.Slice(0, limit)[0];
        int visitors = 0;
        foreach (int badge in badges)
            if ((uint)badge < (uint)limit && badge < 0)
                visitors++;
        return visitors;
    }

    static void Main() => Console.WriteLine($"visitors {Visitors([17, -900, 40, -35], -1, false)}");
}
