/** Polls a link until a frame's deadline, and then reads the frame's header back; a jumbo frame is rare. */
public class Header {
    static final int LENGTH = 0, STATE = 2, SEQUENCE = 3;
    static volatile int sequence;

    static int send(int length) {
        byte[] header = {0, 0, 0, 1};
        int number = sequence++;
        header[LENGTH] = (byte) length;
        header[LENGTH + 1] = (byte) (length >> 8);
        int polls = 0;
        while (polls < 120) {
            header[STATE] = 'W';
            polls++;
            if (length > 9000) {
                number++;
            }
        }
        return number + ((header[LENGTH + 1] & 0xFF) << 8 | header[LENGTH] & 0xFF) + header[STATE] * header[SEQUENCE];
    }

    public static void main(String[] args) {
        long checksum = 0;
        for (int left = 300; left >= 0; left--) {
            checksum += send(left == 0 ? 9216 : 64 + left);
        }
        System.out.println("checksum " + checksum);
    }
}
