package java.lang;

/**
 * The classes beside this one stand in for the five exceptions that the JVM throws by itself. They
 * have no message and no stack trace then, as when C2 takes its fast path for throwing them.
 * One that a program constructs keeps both.
 */
final class Bare {
    private Bare() {}

    /** Drops a message that has the JVM's own words in it. */
    static String message(String message, String words) {
        return message != null && message.contains(words) ? null : message;
    }

    /** Drops the trace of an exception whose message was dropped. */
    static void dropTrace(Throwable thrown, String message) {
        if (message != null && thrown.getMessage() == null) {
            thrown.setStackTrace(new StackTraceElement[0]);
        }
    }
}
