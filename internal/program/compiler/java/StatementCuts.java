import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.DoWhileLoopTree;
import com.sun.source.tree.EnhancedForLoopTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.IfTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.SwitchTree;
import com.sun.source.tree.SynchronizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.tree.WhileLoopTree;
import com.sun.source.util.TreePath;
import java.util.List;
import java.util.regex.Pattern;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;

/** Proposes cuts of bodies, statements, branches and modifiers. */
final class StatementCuts extends Cuts {
    private static final Pattern MODIFIER =
            Pattern.compile("\\b(public|protected|private|final|synchronized|volatile|transient|strictfp)\\b");

    StatementCuts(Unit unit, Model.Outline outline) {
        super(unit, outline);
    }

    @Override
    public Void visitClass(ClassTree tree, Void unused) {
        clause("extends", tree.getExtendsClause() == null ? List.of() : List.of(tree.getExtendsClause()));
        clause(tree.getKind() == Tree.Kind.INTERFACE ? "extends" : "implements", tree.getImplementsClause());
        clause("permits", tree.getPermitsClause());
        list(tree.getMembers().stream().filter(this::isEnumConstant).toList());
        declarators(tree.getMembers());
        return super.visitClass(tree, unused);
    }

    private boolean isEnumConstant(Tree member) {
        return member instanceof VariableTree
                && unit.trees.getElement(new TreePath(getCurrentPath(), member)).getKind() == ElementKind.ENUM_CONSTANT;
    }

    /** Removes a keyword with the types that follow it, or one of several types. */
    private void clause(String keyword, List<? extends Tree> types) {
        var spans = unit.spans(types);
        if (spans.isEmpty()) {
            return;
        }
        String before = unit.textBefore(spans.get(0), 40);
        if (before.stripTrailing().endsWith(keyword)) {
            int start = spans.get(0).start() - before.length() + before.lastIndexOf(keyword);
            replace("clause", unit.span(start, spans.get(spans.size() - 1).end()), "");
        }
        if (spans.size() > 1) {
            list(types);
        }
    }

    /** Removes b from "int a, b;". Each variable's span ends with its comma or semicolon. */
    private void declarators(List<? extends Tree> siblings) {
        var spans = unit.spans(siblings);
        for (int i = 1; i < spans.size(); i++) {
            if (spans.get(i).start() == spans.get(i - 1).start() && spans.get(i).end() > spans.get(i - 1).end()) {
                replace("clause", unit.span(spans.get(i - 1).end() - 1, spans.get(i).end() - 1), "");
            }
        }
    }

    @Override
    public Void visitModifiers(ModifiersTree tree, Void unused) {
        var span = unit.span(tree);
        boolean entry = getCurrentPath().getParentPath().getLeaf() instanceof MethodTree method && method.getName().contentEquals("main");
        if (span != null && !entry) {
            unit.spans(tree.getAnnotations()).forEach(annotation -> replace("modifier", annotation, ""));
            MODIFIER.matcher(unit.text(span)).results()
                    .forEach(word -> replace("modifier", unit.span(span.start() + word.start(), span.start() + word.end()), ""));
        }
        return null;
    }

    @Override
    public Void visitMethod(MethodTree tree, Void unused) {
        if (unit.span(tree) == null) {
            return null;
        }
        clause("throws", tree.getThrows());
        if (tree.getBody() != null) {
            var results = constants(((ExecutableElement) unit.trees.getElement(getCurrentPath())).getReturnType());
            replace("body", unit.contents(tree.getBody()), results.isEmpty() ? "" : " return " + results.get(0) + "; ");
            if (!results.isEmpty()) {
                makeVoid(tree);
            }
        }
        return super.visitMethod(tree, unused);
    }

    private void makeVoid(MethodTree method) {
        var statements = method.getBody().getStatements();
        var type = unit.span(method.getReturnType());
        if (type != null && !statements.isEmpty() && statements.get(statements.size() - 1) instanceof ReturnTree last) {
            add("branch", new Model.Edit(type, "void"), new Model.Edit(unit.span(last), ""));
        }
    }

    @Override
    public Void visitBlock(BlockTree tree, Void unused) {
        if (unit.span(tree) == null) {
            return null;
        }
        outline.blocks().add(unit.contents(tree));
        if (Unit.isListed(getCurrentPath())) {
            keep("branch", "", unit.contents(tree), "");
        }
        Tree parent = getCurrentPath().getParentPath().getLeaf();
        if (tree.getStatements().size() == 1 && takesAnyStatement(parent) && !(tree.getStatements().get(0) instanceof VariableTree)) {
            keep("braces", "", unit.contents(tree), "");
        }
        statements(tree.getStatements(), parent instanceof MethodTree);
        return super.visitBlock(tree, unused);
    }

    private static boolean takesAnyStatement(Tree parent) {
        return parent instanceof IfTree || parent instanceof ForLoopTree || parent instanceof EnhancedForLoopTree || parent instanceof WhileLoopTree;
    }

    @Override
    public Void visitCase(CaseTree tree, Void unused) {
        replace("statement", unit.span(tree), "");
        var spans = tree.getStatements() == null ? List.<Model.Span>of() : unit.spans(tree.getStatements());
        if (!spans.isEmpty()) {
            outline.blocks().add(spans.get(0).through(spans.get(spans.size() - 1)));
            statements(tree.getStatements(), false);
        }
        return super.visitCase(tree, unused);
    }

    private void statements(List<? extends StatementTree> statements, boolean ofMethod) {
        declarators(statements);
        for (StatementTree statement : statements) {
            var span = unit.span(statement);
            boolean result = ofMethod && statement instanceof ReturnTree last && last.getExpression() != null;
            if (span != null && !result && !unit.text(span).endsWith(",")) {
                // A block is a statement too, so those of a case lie one deeper than the case.
                int depth = depth() + (getCurrentPath().getLeaf() instanceof CaseTree ? 1 : 0);
                outline.cuts().add(new Model.Cut("statement", depth, List.of(new Model.Edit(span, ""))));
            }
        }
    }

    @Override
    public Void visitIf(IfTree tree, Void unused) {
        unwrap(tree.getThenStatement());
        if (tree.getElseStatement() != null) {
            unwrap(tree.getElseStatement());
            replace("branch", unit.span(tree).after(unit.span(tree.getThenStatement())), "");
        }
        return super.visitIf(tree, unused);
    }

    @Override
    public Void visitForLoop(ForLoopTree tree, Void unused) {
        unwrap(tree.getStatement());
        var start = unit.spans(tree.getInitializer());
        if (start.size() == 1 && Unit.isListed(getCurrentPath())) {
            keep("branch", unit.text(start.get(0)) + ";", inner(tree.getStatement()), "");
        }
        return super.visitForLoop(tree, unused);
    }

    @Override
    public Void visitEnhancedForLoop(EnhancedForLoopTree tree, Void unused) {
        unwrap(tree.getStatement());
        return super.visitEnhancedForLoop(tree, unused);
    }

    @Override
    public Void visitWhileLoop(WhileLoopTree tree, Void unused) {
        unwrap(tree.getStatement());
        return super.visitWhileLoop(tree, unused);
    }

    @Override
    public Void visitDoWhileLoop(DoWhileLoopTree tree, Void unused) {
        unwrap(tree.getStatement());
        return super.visitDoWhileLoop(tree, unused);
    }

    @Override
    public Void visitSynchronized(SynchronizedTree tree, Void unused) {
        unwrap(tree.getBlock());
        return super.visitSynchronized(tree, unused);
    }

    @Override
    public Void visitLabeledStatement(LabeledStatementTree tree, Void unused) {
        unwrap(tree.getStatement());
        return super.visitLabeledStatement(tree, unused);
    }

    @Override
    public Void visitSwitch(SwitchTree tree, Void unused) {
        for (CaseTree label : tree.getCases()) {
            var spans = unit.spans(label.getStatements() == null ? List.of(label.getBody())
                    : label.getStatements().stream().filter(statement -> statement.getKind() != Tree.Kind.BREAK).toList());
            if (!spans.isEmpty()) {
                keep("branch", "{", spans.get(0).through(spans.get(spans.size() - 1)), "}");
            }
        }
        return super.visitSwitch(tree, unused);
    }

    @Override
    public Void visitTry(TryTree tree, Void unused) {
        unwrap(tree.getBlock());
        if (tree.getCatches().size() + (tree.getFinallyBlock() == null ? 0 : 1) + tree.getResources().size() > 1) {
            unit.spans(tree.getCatches()).forEach(handler -> replace("branch", handler, ""));
            if (tree.getFinallyBlock() != null) {
                Tree last = tree.getCatches().isEmpty() ? tree.getBlock() : tree.getCatches().get(tree.getCatches().size() - 1);
                replace("branch", unit.span(tree).after(unit.span(last)), "");
            }
        }
        return super.visitTry(tree, unused);
    }

    /** Reduces a simple statement to a call in it, whose result is then unused. */
    @Override
    public Void visitMethodInvocation(MethodInvocationTree tree, Void unused) {
        TreePath path = getCurrentPath();
        while (!(path.getLeaf() instanceof StatementTree)) {
            path = path.getParentPath();
        }
        var whole = unit.span(path.getLeaf());
        var call = unit.span(tree);
        boolean simple = path.getLeaf() instanceof ExpressionStatementTree || path.getLeaf() instanceof VariableTree || path.getLeaf() instanceof IfTree;
        if (whole != null && call != null && simple && Unit.isListed(path)) {
            add("branch", new Model.Edit(whole.upTo(call), ""), new Model.Edit(whole.after(call), ";"));
        }
        return super.visitMethodInvocation(tree, unused);
    }

    private void unwrap(StatementTree part) {
        keep("branch", "", Unit.isListed(getCurrentPath()) ? inner(part) : unit.span(part), "");
    }

    private Model.Span inner(StatementTree statement) {
        return statement instanceof BlockTree block ? unit.contents(block) : unit.span(statement);
    }
}
