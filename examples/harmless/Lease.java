import java.lang.ref.WeakReference;

/** Expects a lease to stay alive while a local variable holds it, which Java does not promise. */
public class Lease {
    static String inspect() {
        Object lease = new Object();
        WeakReference<Object> watcher = new WeakReference<>(lease);
        System.gc();
        return watcher.get() == null ? "expired" : "held";
    }

    public static void main(String[] args) {
        inspect();
        System.out.println("lease " + inspect());
    }
}
