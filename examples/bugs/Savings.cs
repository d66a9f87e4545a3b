// Lists the yearly cost of ever larger plans, and must refuse a cost that overflows. Prints "too large".
// Strength reduction replaces the checked product with a running sum, which checks nothing.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

static class Savings
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Price(List<int> costs, int seats, int plans)
    {
        for (int plan = 0; plan < plans; plan++, seats++)
        {
            int monthly = seats * 40;
            if (checked(monthly * 12) != 0)
                costs.Add(checked(monthly * 12));
        }
    }

    static void Main()
    {
        var costs = new List<int>();
        try
        {
            Price(costs, 4_473_920, 9);
            Console.WriteLine($"dearest {costs[^1]}");
        }
        catch (OverflowException)
        {
            Console.WriteLine("too large");
        }
    }
}
