import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Reports whether measuring a route makes garbage, which it does until escape analysis removes the points. */
public class Garbage {
    record Point(int x, int y) {}

    static int distance(int x, int y) {
        Point to = new Point(x, y);
        return Math.abs(to.x()) + Math.abs(to.y());
    }

    public static void main(String[] args) {
        ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long route = 0, before = 0;
        for (int step = 0; step < 3000; step++) {
            if (step == 2000) {
                before = thread.getCurrentThreadAllocatedBytes();
            }
            route += distance(step, -3);
        }
        boolean garbage = thread.getCurrentThreadAllocatedBytes() - before > 8000;
        System.out.println("route " + route + (garbage ? " with garbage" : " without garbage"));
    }
}
