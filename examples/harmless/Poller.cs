// Stops a worker through a field that is not volatile.
using System;
using System.Threading;

static class Poller
{
    static bool stop;

    static void Poll()
    {
        while (!stop) { }
    }

    static void Main()
    {
        var worker = new Thread(Poll) { IsBackground = true };
        worker.Start();
        Thread.Sleep(200);
        stop = true;
        Console.WriteLine(worker.Join(700) ? "stopped" : "still polling");
    }
}
