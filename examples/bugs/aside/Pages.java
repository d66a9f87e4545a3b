/** Counts the pages of a 32-bit address space that lie below a limit; addresses are unsigned. */
public class Pages {
    static final int PAGE = 1 << 22;
    static int touched;

    static int below(int address, int limit) {
        int pages = 0;
        while (true) {
            touched++;
            if (Integer.compareUnsigned(address, limit) >= 0) {
                return pages;
            }
            pages++;
            address += PAGE;
        }
    }

    public static void main(String[] args) {
        long pages = 0;
        for (int process = 0; process < 400; process++) {
            pages += below(process << 12, process < 398 ? 0x1000_0000 : 0xC000_0000);
        }
        System.out.println("pages " + pages);
    }
}
