import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePathScanner;
import java.util.List;
import java.util.Locale;
import javax.lang.model.type.TypeMirror;

/** What the scanners that propose cuts share. */
abstract class Cuts extends TreePathScanner<Void, Void> {
    final Unit unit;
    final Model.Outline outline;

    Cuts(Unit unit, Model.Outline outline) {
        this.unit = unit;
        this.outline = outline;
    }

    void replace(String kind, Model.Span span, String text) {
        if (span != null) {
            add(kind, new Model.Edit(span, text));
        }
    }

    /** Leaves only a part of the current tree, between two texts. */
    void keep(String kind, String before, Model.Span part, String after) {
        var whole = unit.span(getCurrentPath().getLeaf());
        if (whole != null && part != null) {
            add(kind, new Model.Edit(whole.upTo(part), before), new Model.Edit(whole.after(part), after));
        }
    }

    void add(String kind, Model.Edit... edits) {
        outline.cuts().add(new Model.Cut(kind, depth(), List.of(edits)));
    }

    int depth() {
        int depth = 0;
        for (Tree around : getCurrentPath()) {
            depth += around instanceof StatementTree ? 1 : 0;
        }
        return depth;
    }

    void list(List<? extends Tree> elements) {
        if (elements != null && !unit.spans(elements).isEmpty()) {
            outline.lists().add(unit.spans(elements));
        }
    }

    /** The plainest values of a type. */
    static List<String> constants(TypeMirror type) {
        return switch (type.getKind()) {
            case BOOLEAN -> List.of("false", "true");
            case BYTE, SHORT, CHAR -> List.of("(" + type.getKind().name().toLowerCase(Locale.ROOT) + ") 0");
            case INT -> List.of("0", "1");
            case LONG -> List.of("0L", "1L");
            case FLOAT -> List.of("0f");
            case DOUBLE -> List.of("0.0");
            case ARRAY, TYPEVAR -> List.of("null");
            case DECLARED -> List.of(type.toString().equals("java.lang.String") ? "\"\"" : "null");
            default -> List.of();
        };
    }
}
