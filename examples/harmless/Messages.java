/** Counts the failed lookups whose exception says what went wrong. */
public class Messages {
    static int price(int[] list, int article) {
        return list[article];
    }

    public static void main(String[] args) {
        int[] list = {120, 85, 240};
        int explained = 0;
        for (int order = 0; order < 600; order++) {
            try {
                price(list, order % 5);
            } catch (ArrayIndexOutOfBoundsException unlisted) {
                explained += unlisted.getMessage() == null ? 0 : 1;
            }
        }
        System.out.println("explained " + explained);
    }
}
