import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.WhileLoopTree;
import com.sun.source.util.TreeScanner;
import java.util.List;

/** Says where lines begin, and how deep. The scanner's argument is the depth of the current line. */
final class Breaks extends TreeScanner<Void, Integer> {
    private final Unit unit;
    private final List<Model.Break> breaks;

    Breaks(Unit unit, List<Model.Break> breaks) {
        this.unit = unit;
        this.breaks = breaks;
    }

    @Override
    public Void visitCompilationUnit(CompilationUnitTree tree, Integer depth) {
        lines(tree.getImports(), 0);
        lines(tree.getTypeDecls(), 0);
        return null;
    }

    @Override
    public Void visitClass(ClassTree tree, Integer depth) {
        // A record's components are members too, but stand in its header.
        braced(tree, tree.getMembers().stream().filter(member -> tree.getKind() != Tree.Kind.RECORD || !isComponent(member)).toList(), depth);
        return null;
    }

    private boolean isComponent(Tree member) {
        return member.getKind() == Tree.Kind.VARIABLE && (unit.span(member) == null || !unit.text(unit.span(member)).endsWith(";"));
    }

    @Override
    public Void visitBlock(BlockTree tree, Integer depth) {
        braced(tree, tree.getStatements(), depth);
        return null;
    }

    @Override
    public Void visitSwitch(SwitchTree tree, Integer depth) {
        braced(tree, tree.getCases(), depth);
        return null;
    }

    @Override
    public Void visitSwitchExpression(SwitchExpressionTree tree, Integer depth) {
        braced(tree, tree.getCases(), depth);
        return null;
    }

    @Override
    public Void visitCase(CaseTree tree, Integer depth) {
        if (tree.getStatements() == null || tree.getStatements().size() == 1) {
            return super.visitCase(tree, depth);
        }
        lines(tree.getStatements(), depth + 1);
        return null;
    }

    @Override
    public Void visitIf(IfTree tree, Integer depth) {
        scan(tree.getCondition(), depth);
        body(tree.getThenStatement(), depth);
        if (tree.getElseStatement() != null && !(tree.getThenStatement() instanceof BlockTree)) {
            breakAt(unit.span(tree.getThenStatement()).end(), depth);
        }
        return scan(tree.getElseStatement(), depth);
    }

    @Override
    public Void visitForLoop(ForLoopTree tree, Integer depth) {
        return body(tree.getStatement(), depth);
    }

    @Override
    public Void visitEnhancedForLoop(EnhancedForLoopTree tree, Integer depth) {
        return body(tree.getStatement(), depth);
    }

    @Override
    public Void visitWhileLoop(WhileLoopTree tree, Integer depth) {
        return body(tree.getStatement(), depth);
    }

    /** A simple statement stays on the line of its loop or condition. */
    private Void body(StatementTree body, int depth) {
        switch (body.getKind()) {
            case BLOCK, EXPRESSION_STATEMENT, EMPTY_STATEMENT, RETURN, BREAK, CONTINUE, THROW -> scan(body, depth);
            default -> lines(List.of(body), depth + 1);
        }
        return null;
    }

    private void braced(Tree tree, List<? extends Tree> children, int depth) {
        lines(children, depth + 1);
        if (unit.span(tree) != null && !unit.spans(children).isEmpty()) {
            breakAt(unit.span(tree).end() - 1, depth);
        }
    }

    private void lines(List<? extends Tree> children, int depth) {
        unit.spans(children).forEach(child -> breakAt(child.start(), depth));
        scan(children, depth);
    }

    private void breakAt(int offset, int depth) {
        breaks.add(new Model.Break(unit.span(offset, offset), depth));
    }
}
