package java.lang;

public class ArithmeticException extends RuntimeException {
    private static final long serialVersionUID = 2256477558314496007L;

    public ArithmeticException() {}

    public ArithmeticException(String message) {
        super(Bare.message(message, "/ by zero"));
        Bare.dropTrace(this, message);
    }
}
