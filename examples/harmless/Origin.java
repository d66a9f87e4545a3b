/** Files each failure under the method that threw, which it takes from the stack trace. */
public class Origin {
    static int length(String name) {
        return name.length();
    }

    public static void main(String[] args) {
        String[] names = {"Ada", null, "Grace"};
        int filed = 0;
        for (int row = 0; row < 150_000; row++) {
            try {
                length(names[row % 3]);
            } catch (NullPointerException missing) {
                filed += missing.getStackTrace()[0].getMethodName().length();
            }
        }
        System.out.println("filed " + filed);
    }
}
