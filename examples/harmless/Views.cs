// Casts an object to an unrelated class, and writes through both references.
using System;
using System.Runtime.CompilerServices;

sealed class Packet { public int Length; }

sealed class Header { public int Size; }

static class Views
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Resize(Packet packet, object raw)
    {
        packet.Length = 1;
        Unsafe.As<Header>(raw).Size = 2;
        return packet.Length;
    }

    static void Main()
    {
        var packet = new Packet();
        Console.WriteLine($"length {Resize(packet, packet)}");
    }
}
