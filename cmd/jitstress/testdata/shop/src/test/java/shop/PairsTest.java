package shop;
import org.junit.jupiter.api.*;
@DisplayName("Packed pairs") class PairsTest {
    static void repeatPair(int[] w) { for (int at = 2; at < 640; at++) w[at] = w[at - 2]; }
    @Test @DisplayName("unpacks") void unpack() {
        for (int n = 1; n <= 4000; n++) { int[] w = new int[640]; w[0] = n; repeatPair(w); Assertions.assertEquals(n, w[638]); }
    }
    @Test void pads() { Assertions.assertEquals(" a", org.apache.commons.lang3.StringUtils.leftPad("a", 2)); }
}
