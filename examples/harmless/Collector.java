import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/** Prints a start-up banner that names the garbage collectors. */
public class Collector {
    public static void main(String[] args) {
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            System.out.println("collector " + collector.getName());
        }
    }
}
