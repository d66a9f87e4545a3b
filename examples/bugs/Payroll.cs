// Pays each week's hours at a grade's rate, with a share of the bonus. Prints "unknown grade".
// Optimised code hoists the division out of the loop, so it throws before the lookup can.
using System;

sealed class Payroll(long bonus, long staff)
{
    static readonly int[] HourlyRates = { 16, 19, 24 };

    long[] Payslips(int[] rates, int grade, int[] weeks)
    {
        var slips = new long[weeks.Length];
        (long pool, long heads) = (bonus, staff);
        for (int week = 0; week < weeks.Length; week++)
            slips[week] = rates[grade] * weeks[week] + pool / heads;
        return slips;
    }

    static void Main()
    {
        var closedBranch = new Payroll(12_000, 0);
        try
        {
            Console.WriteLine(string.Join(" ", closedBranch.Payslips(HourlyRates, 7, [38, 40, 35, 12])));
        }
        catch (Exception problem)
        {
            Console.WriteLine(problem is IndexOutOfRangeException ? "unknown grade" : "no staff");
        }
    }
}
