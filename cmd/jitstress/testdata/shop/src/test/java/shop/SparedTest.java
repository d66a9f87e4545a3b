package shop;
import org.junit.jupiter.api.*;
class SparedTest {
    static void repeatPair(int[] w) { for (int at = 2; at < 640; at++) w[at] = w[at - 2]; }
    @Test void unpack() {
        for (int n = 1; n <= 4000; n++) { int[] w = new int[640]; w[0] = n; repeatPair(w); Assertions.assertEquals(n, w[638]); }
    }
    static String padded(int n) { return org.apache.commons.lang3.StringUtils.leftPad("a", 2 + n % 2); }
    @Test void pads() {
        for (int n = 0; n < 50_000; n++) Assertions.assertEquals(2 + n % 2, padded(n).length());
    }
}
