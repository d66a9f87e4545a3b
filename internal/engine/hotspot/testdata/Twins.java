/** Two identical methods, and some with names that the JVM's option parser stumbles over. */
public class Twins {
    static int step(int x) { return x * 31 + 7; }

    static int left(int x) { return step(x) ^ step(x >> 1); }

    static int right(int x) { return step(x) ^ step(x >> 1); }

    static int print(int x) { return x + 1; }

    static int größe(int x) { return x + 2; }

    public static void main(String[] args) {
        java.util.function.IntUnaryOperator lambda = x -> x + 3;
        int sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += left(i) + right(i) + print(i) + größe(i) + lambda.applyAsInt(i);
        }
        System.out.println(sum);
        System.gc();
    }
}
