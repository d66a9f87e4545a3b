// Logs the method that threw. An inlined method has no frame, so its caller is named instead.
using System;
using System.Diagnostics;

static class Frames
{
    static int Share(int amount, int people) => amount / people;

    static void Main(string[] guests)
    {
        try
        {
            Console.WriteLine(Share(90, guests.Length));
        }
        catch (DivideByZeroException problem)
        {
            Console.WriteLine($"failed in {new StackTrace(problem).GetFrame(0).GetMethod().Name}");
        }
    }
}
