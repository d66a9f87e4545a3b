package java.lang;

public class ArrayStoreException extends RuntimeException {
    private static final long serialVersionUID = -4522193890499838241L;

    public ArrayStoreException() {}

    /** The JVM's message is the name of a class, and nothing else. */
    public ArrayStoreException(String message) {
        super(message != null && message.contains(" ") ? message : null);
        Bare.dropTrace(this, message);
    }
}
