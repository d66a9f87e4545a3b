/** A test with a time limit of its own, which only compiled code meets. */
public class Deadline {
    static final long LIMIT_NANOS = 500_000_000;

    static int mix(int state) {
        for (int round = 0; round < 1000; round++) {
            state = Integer.rotateLeft(state, 5) + Math.max(round, 7);
        }
        return state;
    }

    public static void main(String[] args) {
        long start = System.nanoTime();
        int state = 1;
        for (int block = 0; block < 50_000; block++) {
            state = mix(state);
            if (System.nanoTime() - start > LIMIT_NANOS) {
                throw new AssertionError("timed out");
            }
        }
        System.out.println("state " + state);
    }
}
