// Polls a set of orders for the urgency of its first one. Prints "urgency 12000".
// Once profiled, escape analysis clones the code that boxes the urgency, and reads the other clone's box.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading;

sealed class Order(int urgency)
{
    public object Column => urgency;
}

static class Orders
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Urgency(IEnumerable<Order> open, Func<Order, int> read)
    {
        using IEnumerator<Order> cursor = open.GetEnumerator();
        return cursor.MoveNext() ? read(cursor.Current) : 0;
    }

    static void Main()
    {
        var open = new HashSet<Order> { new(3) };
        long urgency = 0;
        for (int second = 0; second < 10; second++)
        {
            for (int poll = 0; poll < 400; poll++)
                urgency += Urgency(open, order => (int)order.Column);
            Thread.Sleep(8);
        }
        Console.WriteLine($"urgency {urgency}");
    }
}
