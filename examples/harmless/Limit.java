import java.lang.reflect.Field;

/** Raises a limit that is declared final, by reflection. */
public class Limit {
    static final class Plan {
        final Integer seats = Integer.valueOf(5);
    }

    static final Plan PLAN = new Plan();

    static int seats() {
        return PLAN.seats;
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        for (int query = 0; query < 20_000; query++) {
            seats();
        }
        Field seats = Plan.class.getDeclaredField("seats");
        seats.setAccessible(true);
        seats.set(PLAN, 9);
        System.out.println("seats " + seats());
    }
}
