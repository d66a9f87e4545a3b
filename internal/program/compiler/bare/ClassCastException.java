package java.lang;

public class ClassCastException extends RuntimeException {
    private static final long serialVersionUID = -9223365651070458532L;

    public ClassCastException() {}

    public ClassCastException(String message) {
        super(Bare.message(message, " cannot be cast to class "));
        Bare.dropTrace(this, message);
    }
}
