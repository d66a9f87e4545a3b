// Sums a list's weights, and reports how far it got if the scale is missing. Prints "stopped at parcel 1".
// Optimised code hoists the load that faults above the store that the handler reads.
using System;

sealed class Scale
{
    public int Tare = 3;
}

static class Retry
{
    static string Weigh(int[] parcels, Scale scale)
    {
        int reached = 0, total = 0;
        try
        {
            for (int at = 0; at < parcels.Length; at++)
            {
                reached = at + 1;
                total += scale.Tare * 7;
            }
            return $"total {total}";
        }
        catch (NullReferenceException)
        {
            return $"stopped at parcel {reached}";
        }
    }

    static void Main() => Console.WriteLine(Weigh([40, 12, 9], null));
}
