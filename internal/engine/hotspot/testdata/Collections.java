import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/** Makes garbage, and prints what the JVM itself says of its collections. */
public class Collections {
    static Object[] kept = new Object[200_000];

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            String java = System.getProperty("java.home") + "/bin/java";
            String classes = System.getProperty("java.class.path");
            new ProcessBuilder(java, "-XX:+UseSerialGC", "-Xmn4m", "-cp", classes, "Collections").inheritIO().start().waitFor();
            return;
        }
        for (int round = 0; round < 3; round++) {
            for (int i = 0; i < kept.length; i++) kept[i] = new byte[48];
            System.gc();
        }
        long collections = 0, pauses = 0, pausedMillis = 0;
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            // A concurrent collector has one bean for its cycles and another for their pauses.
            if (!bean.getName().endsWith("Pauses") && !bean.getName().equals("G1 Concurrent GC")) {
                collections += bean.getCollectionCount();
            }
            if (!bean.getName().endsWith("Cycles")) {
                pauses += bean.getCollectionCount();
                pausedMillis += bean.getCollectionTime();
            }
        }
        long allocated = ((com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
        System.out.printf("%d %d %d %d%n", collections, pauses, pausedMillis, allocated);
    }
}
