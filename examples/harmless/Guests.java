import java.util.HashSet;
import java.util.Set;

/** Lists a party's guests in the order of a set, which goes by their identity hashes. */
public class Guests {
    static final class Guest {
        final char initial;

        Guest(char initial) {
            this.initial = initial;
        }
    }

    public static void main(String[] args) {
        Set<Guest> party = new HashSet<>();
        for (char initial = 'A'; initial <= 'L'; initial++) {
            party.add(new Guest(initial));
        }
        StringBuilder seating = new StringBuilder();
        for (Guest guest : party) {
            seating.append(guest.initial);
        }
        System.out.println(seating);
    }
}
