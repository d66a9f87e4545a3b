/** Fingerprints a rule drawn in one of four styles of line; a style that does not exist must throw. */
public class Ruler {
    static final String STYLES = "\u2500\u2501\u2550\u254C";

    static int fingerprint(int style, int width, int indent) {
        int hash = indent * ' ' + width;
        for (int column = 0; column < width; column++) {
            hash = hash * 31 + STYLES.charAt(style);
        }
        return hash ^ hash >>> 16;
    }

    public static void main(String[] args) {
        long checksum = 0;
        for (int line = 1; line <= 1000; line++) {
            try {
                checksum += fingerprint(line == 1000 ? 900_000_000 : line % 4, 6, line % 3);
            } catch (IndexOutOfBoundsException unknown) {
                checksum = -checksum;
            }
        }
        System.out.println("checksum " + checksum);
    }
}
