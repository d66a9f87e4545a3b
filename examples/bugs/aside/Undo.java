/** Applies payments to a row of accounts, and rolls back one that overdraws the payer. */
public class Undo {
    static final int ACCOUNTS = 16;

    static boolean pay(long[] balances, long amount) {
        long[] saved = new long[ACCOUNTS];
        System.arraycopy(balances, 0, saved, 0, ACCOUNTS);
        balances[0] -= amount;
        balances[9] += amount;
        if (balances[0] >= 0) {
            return true;
        }
        System.arraycopy(saved, 0, balances, 0, ACCOUNTS);
        return false;
    }

    public static void main(String[] args) {
        long[] balances = new long[ACCOUNTS];
        balances[0] = 2000 * 25;
        int paid = 0;
        while (pay(balances, 25)) {
            paid++;
        }
        System.out.println("paid " + paid + ", left " + balances[0]);
    }
}
