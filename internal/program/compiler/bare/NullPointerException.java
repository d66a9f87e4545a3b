package java.lang;

public class NullPointerException extends RuntimeException {
    private static final long serialVersionUID = 5162710183389028792L;

    public NullPointerException() {
        Bare.dropTrace(this, getExtendedNPEMessage());
    }

    public NullPointerException(String message) {
        super(message);
    }

    /** The JVM has a message only for an exception that it threw itself. */
    private native String getExtendedNPEMessage();
}
