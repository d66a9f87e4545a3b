/** Totals a statement from a week before the month began; a damaged length must throw, never crash. */
public class Overdraft {
    static final int WEEK = 7;
    static final int FEE = 15;

    static long total(int[] movements, int lastLine) {
        long balance = 0, lowest = 0;
        for (int day = -WEEK; day <= lastLine - WEEK; day++) {
            balance += movements[day + WEEK];
            lowest = balance < lowest ? balance : lowest;
        }
        return lowest < 0 ? balance - FEE : balance;
    }

    public static void main(String[] args) {
        int[] movements = {250, -40, 75, -310, 12};
        StringBuilder report = new StringBuilder("balances");
        for (int lastLine : new int[] {4, 1, 0x8000_0002}) {
            try {
                report.append(' ').append(total(movements, lastLine));
            } catch (ArrayIndexOutOfBoundsException pastTheEnd) {
                report.append("damaged");
            }
        }
        System.out.println(report);
    }
}
