import java.util.Arrays;

/** Counts cars in each lane of a road, and reports one lane whenever the counters are cleared. */
public class Meter {
    static int busiest(int lanes, int[] cars, int watched) {
        short[] passed = new short[lanes];
        int reported = 0;
        for (int lane : cars) {
            passed[lane] += 3;
            reported += passed[watched];
            Arrays.fill(passed, (short) 0);
        }
        return reported;
    }

    public static void main(String[] args) {
        int[] cars = {2, 5, 2, 0, 7, 2};
        long checksum = 0;
        for (int minute = 0; minute < 9000; minute++) {
            checksum += busiest(10, cars, minute % 8);
        }
        System.out.println("checksum " + checksum);
    }
}
