// Moves a cursor, and asks whether it is now where the move said it would be. Prints "arrived 3".
// Unoptimised code boxes the cursor for Equals before the argument has moved it.
using System;

struct Cell
{
    public int Row;
}

sealed class Cursor
{
    Cell at;

    object Down(int rows)
    {
        at.Row += rows;
        return at;
    }

    bool Arrives(int rows) => at.Equals(Down(rows));

    static void Main()
    {
        var cursor = new Cursor();
        int arrived = 0;
        foreach (int rows in new[] { 2, 0, 5 })
            arrived += cursor.Arrives(rows) ? 1 : 0;
        Console.WriteLine($"arrived {arrived}");
    }
}
