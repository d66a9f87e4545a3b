// Expects a session to outlive a collection because a local holds it. Only unoptimised code keeps it that long.
using System;

sealed class Session
{
    static volatile bool closed;

    ~Session() => closed = true;

    static void Main()
    {
        var session = new Session();
        Console.WriteLine($"opened {session.GetType().Name}");
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Console.WriteLine(closed ? "closed early" : "still open");
    }
}
