/** Measures a document that is nested very deeply, and gives up if the stack runs out. */
public class Nesting {
    static int depth(int levels) {
        return levels == 0 ? 0 : 1 + depth(levels - 1);
    }

    public static void main(String[] args) throws InterruptedException {
        Runnable measure = () -> {
            try {
                System.out.println("depth " + depth(3500));
            } catch (StackOverflowError tooDeep) {
                System.out.println("too deep");
            }
        };
        for (int small = 0; small < 2000; small++) {
            depth(1000);
        }
        Thread worker = new Thread(null, measure, "worker", 256 * 1024);
        worker.start();
        worker.join();
    }
}
