/** Keeps an audit trail that is switched off: each entry is built and then dropped. */
public class Audit {
    static final boolean KEEP = Boolean.getBoolean("audit");

    static void note(String who, String what) {
        if (KEEP) {
            System.err.println(who + " " + what);
        }
    }

    static int book(int balance, int amount) {
        Thread clerk = Thread.currentThread();
        if (amount < 0) {
            note(clerk.getName(), "withdraws");
        } else {
            note(clerk.getName(), "deposits");
        }
        return balance + amount;
    }

    public static void main(String[] args) {
        int balance = 0;
        for (int entry = 0; entry < 4000; entry++) {
            balance = book(balance, entry % 7 - 2);
        }
        System.out.println("balance " + balance);
    }
}
