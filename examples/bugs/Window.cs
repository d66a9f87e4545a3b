// Slides a window of two readings one place along a record of three. Prints "sum 21".
// Optimised code copies the overlapping structs field by field, and reads a field that it has just overwritten.
using System;
using System.Runtime.InteropServices;

struct Two
{
    public int Newer, Older;
}

[StructLayout(LayoutKind.Explicit)]
struct Three
{
    [FieldOffset(0)] public Two Front;
    [FieldOffset(4)] public Two Back;
}

static class Window
{
    static int Push(int newer, int older, int reading)
    {
        Three record = default;
        record.Front = new Two { Newer = newer, Older = older };
        record.Back = record.Front;
        record.Front.Newer = reading;
        return record.Front.Newer + record.Back.Newer + record.Back.Older;
    }

    static void Main() => Console.WriteLine($"sum {Push(7, 4, 10)}");
}
