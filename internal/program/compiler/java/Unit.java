import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import com.sun.tools.javac.parser.ScannerFactory;
import com.sun.tools.javac.parser.Tokens;
import com.sun.tools.javac.util.Context;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** One parsed file. */
final class Unit {
    private static final ScannerFactory SCANNERS = ScannerFactory.instance(new Context());

    final CompilationUnitTree tree;
    final Trees trees;
    final Elements elements;
    final Types types;
    private final Javac.Source source;

    Unit(JavacTask task, CompilationUnitTree tree, Javac.Source source) {
        this.tree = tree;
        this.source = source;
        trees = Trees.instance(task);
        elements = task.getElements();
        types = task.getTypes();
    }

    /** Returns null for a tree that javac made up, such as a default constructor. */
    Model.Span span(Tree node) {
        if (node == null) {
            return null;
        }
        int start = (int) trees.getSourcePositions().getStartPosition(tree, node);
        int end = (int) trees.getSourcePositions().getEndPosition(tree, node);
        return start < 0 || end <= start ? null : span(start, end);
    }

    Model.Span span(int start, int end) {
        return new Model.Span(source.index, start, end);
    }

    List<Model.Span> spans(List<? extends Tree> nodes) {
        return nodes.stream().map(this::span).filter(span -> span != null).toList();
    }

    String text(Model.Span span) {
        return source.text.substring(span.start(), span.end());
    }

    String textBefore(Model.Span span, int length) {
        return source.text.substring(Math.max(0, span.start() - length), span.start());
    }

    List<Model.Span> tokens() {
        var tokens = new ArrayList<Model.Span>();
        var scanner = SCANNERS.newScanner(source.text, false);
        for (scanner.nextToken(); scanner.token().kind != Tokens.TokenKind.EOF; scanner.nextToken()) {
            tokens.add(span(scanner.token().pos, scanner.token().endPos));
        }
        return tokens;
    }

    /** What a block holds, apart from a constructor's call of another, which must stay first. */
    Model.Span contents(BlockTree block) {
        var whole = span(block);
        if (whole == null) {
            return null;
        }
        var inside = span(whole.start() + text(whole).indexOf('{') + 1, whole.end() - 1);
        var first = block.getStatements().isEmpty() ? null : block.getStatements().get(0);
        return span(first) != null && callsConstructor(first) ? inside.after(span(first)) : inside;
    }

    static boolean callsConstructor(Tree statement) {
        return statement instanceof ExpressionStatementTree expression
                && expression.getExpression() instanceof MethodInvocationTree call
                && List.of("super", "this").contains(call.getMethodSelect().toString());
    }

    /** Whether a statement is one of a list, so that it can go without a trace. */
    static boolean isListed(TreePath statement) {
        Tree parent = statement.getParentPath().getLeaf();
        return parent instanceof BlockTree || parent instanceof CaseTree label && label.getStatements() != null;
    }
}
