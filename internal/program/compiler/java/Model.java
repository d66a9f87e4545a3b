import java.util.ArrayList;
import java.util.List;

/** The answers, as package source defines them. */
final class Model {
    record Span(int file, int start, int end) {
        Span upTo(Span inner) { return new Span(file, start, inner.start); }
        Span after(Span inner) { return new Span(file, inner.end, end); }
        Span through(Span last) { return new Span(file, start, last.end); }
        Span inside() { return new Span(file, start + 1, end - 1); }
    }

    record Problem(Span span, String message) {}

    record Failure(List<Problem> errors) {}

    record Built(List<String> classes, List<String> methods) {}

    record Edit(Span span, String text) {}

    record Cut(String kind, int depth, List<Edit> edits) {}

    record Declaration(String kind, String name, Span span, boolean root, boolean bound, List<Integer> overrides,
            String type, Span value, Span body, List<Integer> parameters) {}

    record Use(int of, Span span, String qualifier, boolean write, Span value, Span statement) {}

    record Call(int of, Span span, Span receiver, List<Span> arguments, Span statement) {}

    record Outline(List<Declaration> declarations, List<Use> uses, List<Call> calls, List<Cut> cuts,
            List<Span> blocks, List<List<Span>> lists, List<Edit> flatten) {
        Outline() {
            this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>(),
                    new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        }
    }

    record Break(Span span, int depth) {}

    record Layout(List<Span> tokens, List<Break> breaks) {}
}
