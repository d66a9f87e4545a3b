/** Counts the bits in which each received word differs from the word that was sent. */
public class Parity {
    static short[] flipped(short[] sent, short[] received) {
        short[] counts = new short[sent.length];
        for (int word = 0; word < counts.length; word++) {
            counts[word] = (short) Integer.bitCount(sent[word] ^ received[word]);
        }
        return counts;
    }

    public static void main(String[] args) {
        short[] sent = new short[128], received = new short[128];
        for (int word = 0; word < sent.length; word++) {
            sent[word] = (short) (word * 37);
            received[word] = (short) (sent[word] ^ (word % 9 == 0 ? 0x8001 : 0));
        }
        long errors = 0;
        for (int frame = 0; frame < 300; frame++) {
            errors += flipped(sent, received)[frame % sent.length];
        }
        System.out.println("errors " + errors);
    }
}
