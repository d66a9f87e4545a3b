/** Works out how many bits each identifier of a page needs, as a bit-packing encoder does. */
public class Widths {
    static void leadingZeros(int[] ids, int[] zeros) {
        for (int at = 0; at < ids.length; at++) {
            zeros[at] = Integer.numberOfLeadingZeros(ids[at]);
        }
    }

    public static void main(String[] args) {
        int[] ids = new int[256];
        for (int at = 0; at < ids.length; at++) {
            ids[at] = (1 << at % 31) - 1;
        }
        int[] zeros = new int[ids.length];
        long bits = 0;
        for (int page = 0; page < 4000; page++) {
            leadingZeros(ids, zeros);
            bits += 32 - zeros[page % zeros.length];
        }
        System.out.println("bits " + bits);
    }
}
