import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.PackageTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;

/** Finds where declarations are used and called, and the edits that take a file out of its package. */
final class Uses extends TreePathScanner<Void, Void> {
    private final Unit unit;
    private final Declarations declarations;
    private final Model.Outline outline;

    Uses(Unit unit, Declarations declarations, Model.Outline outline) {
        this.unit = unit;
        this.declarations = declarations;
        this.outline = outline;
    }

    @Override
    public Void visitPackage(PackageTree tree, Void unused) {
        flatten(unit.span(tree), "");
        return null;
    }

    @Override
    public Void visitImport(ImportTree tree, Void unused) {
        if (isOwn(tree)) {
            flatten(unit.span(tree), "");
        }
        return null;
    }

    private boolean isOwn(ImportTree tree) {
        var name = (MemberSelectTree) tree.getQualifiedIdentifier();
        String from = name.getExpression().toString();
        return declarations.hasPackage(from) || declarations.numberOf(unit.elements.getTypeElement(from)) != null;
    }

    @Override
    public Void visitIdentifier(IdentifierTree tree, Void unused) {
        Element element = element();
        var span = unit.span(tree);
        if (element == null || span == null || List.of("this", "super").contains(tree.toString())) {
            use(element != null && element.getKind() == ElementKind.CONSTRUCTOR ? element : null, span, null);
            return null;
        }
        use(element, span, qualifier(element));
        Element container = element.getEnclosingElement();
        for (ImportTree imported : unit.tree.getImports()) {
            var name = (MemberSelectTree) imported.getQualifiedIdentifier();
            boolean all = name.getIdentifier().contentEquals("*") && name.getExpression().toString().equals(String.valueOf(container));
            if (all || name.getIdentifier().equals(tree.getName())) {
                outline.uses().add(new Model.Use(declarations.numberOf(imported), span, null, false, null, null));
                if (container instanceof TypeElement && isOwn(imported)) {
                    flatten(unit.span(span.start(), span.start()), qualifier(element));
                }
            }
        }
        return null;
    }

    /** What must stand before a member's name outside its class. */
    private String qualifier(Element element) {
        if (!(element.getEnclosingElement() instanceof TypeElement owner) || element.getKind() == ElementKind.TYPE_PARAMETER) {
            return null;
        }
        if (!element.getModifiers().contains(Modifier.STATIC) && !(element instanceof TypeElement)) {
            return "this.";
        }
        String outer = qualifier(owner);
        return (outer == null ? "" : outer) + owner.getSimpleName() + ".";
    }

    @Override
    public Void visitMemberSelect(MemberSelectTree tree, Void unused) {
        var span = unit.span(tree);
        Element element = element();
        if (span != null && element != null) {
            var name = unit.span(span.end() - tree.getIdentifier().length(), span.end());
            use(element, name, null);
            if (declarations.numberOf(element) != null && element.getEnclosingElement() instanceof PackageElement) {
                flatten(span.upTo(name), "");
            }
        }
        return super.visitMemberSelect(tree, unused);
    }

    @Override
    public Void visitMemberReference(MemberReferenceTree tree, Void unused) {
        use(element(), unit.span(tree), null);
        return super.visitMemberReference(tree, unused);
    }

    @Override
    public Void visitNewClass(NewClassTree tree, Void unused) {
        var span = unit.span(tree);
        if (span != null) {
            use(element(), unit.span(span.start(), span.start() + 1), null);
        }
        call(null, tree.getArguments());
        return super.visitNewClass(tree, unused);
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree tree, Void unused) {
        call(tree.getMethodSelect() instanceof MemberSelectTree select ? select.getExpression() : null, tree.getArguments());
        return super.visitMethodInvocation(tree, unused);
    }

    private void call(Tree receiver, List<? extends Tree> arguments) {
        Integer number = declarations.numberOf(element());
        var span = unit.span(getCurrentPath().getLeaf());
        if (number != null && span != null) {
            outline.calls().add(new Model.Call(number, span, unit.span(receiver), unit.spans(arguments), listedStatement()));
        }
    }

    private Model.Span listedStatement() {
        for (TreePath path = getCurrentPath(); ; path = path.getParentPath()) {
            if (path.getLeaf() instanceof LambdaExpressionTree || path.getLeaf() instanceof ClassTree) {
                return null;
            }
            if (path.getLeaf() instanceof StatementTree && Unit.isListed(path)) {
                return unit.span(path.getLeaf());
            }
        }
    }

    private void use(Element element, Model.Span span, String qualifier) {
        Integer number = declarations.numberOf(element);
        if (number == null) {
            return;
        }
        if (span == null) {
            // Such as the call of super() that javac adds, which counts for what surrounds it.
            for (TreePath path = getCurrentPath(); span == null && path != null; path = path.getParentPath()) {
                span = unit.span(path.getLeaf());
            }
            if (element.getKind() == ElementKind.CONSTRUCTOR && span != null) {
                outline.uses().add(new Model.Use(number, unit.span(span.end() - 1, span.end()), null, false, null, null));
            }
            return;
        }
        TreePath around = getCurrentPath().getParentPath();
        Tree value = assignedValue(around.getLeaf(), getCurrentPath().getLeaf());
        boolean write = value != null || around.getLeaf() instanceof UnaryTree step && step.getKind().name().endsWith("CREMENT");
        Tree statement = write && around.getParentPath().getLeaf() instanceof ExpressionStatementTree whole ? whole : null;
        outline.uses().add(new Model.Use(number, span, qualifier, write, unit.span(value), unit.span(statement)));
    }

    static Tree assignedValue(Tree parent, Tree variable) {
        if (parent instanceof AssignmentTree assignment && assignment.getVariable() == variable) {
            return assignment.getExpression();
        }
        return parent instanceof CompoundAssignmentTree compound && compound.getVariable() == variable ? compound.getExpression() : null;
    }

    private Element element() {
        return unit.trees.getElement(getCurrentPath());
    }

    private void flatten(Model.Span span, String text) {
        outline.flatten().add(new Model.Edit(span, text));
    }
}
