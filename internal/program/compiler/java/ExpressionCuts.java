import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.PackageTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Proposes to replace an expression by a constant or by one of its parts. */
final class ExpressionCuts extends Cuts {
    private static final Set<Tree.Kind> LOOPS = Set.of(Tree.Kind.FOR_LOOP, Tree.Kind.WHILE_LOOP, Tree.Kind.DO_WHILE_LOOP);

    ExpressionCuts(Unit unit, Model.Outline outline) {
        super(unit, outline);
    }

    @Override
    public Void scan(Tree tree, Void unused) {
        if (tree instanceof ImportTree || tree instanceof PackageTree || tree instanceof AnnotationTree || isType(tree)) {
            return null;
        }
        if (tree instanceof ExpressionTree && unit.span(tree) != null) {
            propose(new TreePath(getCurrentPath(), tree));
        }
        return super.scan(tree, unused);
    }

    /** In javac, the trees of types are expressions too. */
    private static boolean isType(Tree tree) {
        return tree != null && tree.getKind().name().endsWith("_TYPE") && !(tree instanceof ClassTree);
    }

    private void propose(TreePath path) {
        Tree tree = path.getLeaf();
        Tree parent = path.getParentPath().getLeaf();
        if (tree instanceof NewArrayTree array) {
            list(array.getInitializers());
        } else if (tree instanceof MethodInvocationTree call && unit.trees.getElement(path) instanceof ExecutableElement method) {
            // List.of and its like have an overload for each count.
            if (method.isVarArgs() || method.getSimpleName().contentEquals("of")) {
                list(call.getArguments());
            }
        }
        TypeMirror type = unit.trees.getTypeMirror(path);
        if (type == null || !isValue(path)) {
            return;
        }
        if (tree instanceof LiteralTree literal) {
            simplify(literal);
            return;
        }
        boolean loops = LOOPS.contains(parent.getKind()) || parent instanceof ParenthesizedTree && LOOPS.contains(path.getParentPath().getParentPath().getLeaf().getKind());
        for (String constant : loops || tree instanceof ParenthesizedTree ? List.<String>of() : constants(type)) {
            if (!constant.equals("null") || takesAnyExpression(parent)) {
                replace("expression", unit.span(tree), constant);
            }
        }
        for (Tree part : parts(tree)) {
            TypeMirror partType = unit.trees.getTypeMirror(new TreePath(path, part));
            boolean printed = tree instanceof BinaryTree && parent instanceof MethodInvocationTree;
            if (unit.span(part) != null && partType != null && isValue(new TreePath(path, part)) && (printed || fits(partType, type))) {
                boolean bare = isPrimary(part) || takesAnyExpression(parent) || tree instanceof BinaryTree;
                var whole = unit.span(tree);
                add("expression", new Model.Edit(whole.upTo(unit.span(part)), bare ? "" : "("), new Model.Edit(whole.after(unit.span(part)), bare ? "" : ")"));
            }
        }
    }

    private boolean fits(TypeMirror part, TypeMirror whole) {
        return (part.getKind().isPrimitive() || part.getKind() == TypeKind.DECLARED || part.getKind() == TypeKind.ARRAY)
                && !constants(whole).isEmpty() && unit.types.isAssignable(part, whole);
    }

    /** Whether another value could stand here: not so for a type, a method's name or an assigned variable. */
    private boolean isValue(TreePath path) {
        Tree tree = path.getLeaf();
        Tree parent = path.getParentPath().getLeaf();
        if (tree instanceof IdentifierTree || tree instanceof MemberSelectTree) {
            if (!(unit.trees.getElement(path) instanceof VariableElement)) {
                return false;
            }
        }
        boolean stepped = parent instanceof UnaryTree && parent.getKind().name().endsWith("CREMENT");
        boolean header = tree instanceof ParenthesizedTree && (parent instanceof SwitchExpressionTree || !(parent instanceof ExpressionTree) && !takesAnyExpression(parent));
        boolean label = parent instanceof CaseTree owner && owner.getBody() != tree;
        return !stepped && !header && !label && !(parent instanceof ExpressionStatementTree) && Uses.assignedValue(parent, tree) == null;
    }

    private void simplify(LiteralTree literal) {
        if (literal.getValue() instanceof String text && !text.isEmpty()) {
            replace("constant", unit.span(literal), "\"\"");
        } else if (literal.getValue() instanceof Integer || literal.getValue() instanceof Long) {
            String suffix = literal.getValue() instanceof Long ? "L" : "";
            long value = ((Number) literal.getValue()).longValue();
            if (value >= 10) {
                replace("constant", unit.span(literal), "1" + suffix);
                replace("constant", unit.span(literal), value / 10 + suffix);
            }
        }
    }

    private static List<? extends Tree> parts(Tree tree) {
        var parts = new ArrayList<Tree>();
        if (tree instanceof BinaryTree binary) {
            parts.addAll(List.of(binary.getLeftOperand(), binary.getRightOperand()));
        } else if (tree instanceof ConditionalExpressionTree choice) {
            parts.addAll(List.of(choice.getTrueExpression(), choice.getFalseExpression()));
        } else if (tree instanceof MethodInvocationTree call) {
            parts.addAll(call.getArguments());
            if (call.getMethodSelect() instanceof MemberSelectTree select) {
                parts.add(select.getExpression());
            }
        } else if (tree instanceof NewClassTree creation) {
            parts.addAll(creation.getArguments());
        } else if (tree instanceof SwitchExpressionTree choice) {
            choice.getCases().stream().map(CaseTree::getBody).filter(body -> body instanceof ExpressionTree).forEach(parts::add);
        } else if (tree instanceof ParenthesizedTree group) {
            parts.add(group.getExpression());
        } else if (tree instanceof TypeCastTree cast) {
            parts.add(cast.getExpression());
        } else if (tree instanceof UnaryTree unary) {
            parts.add(unary.getExpression());
        } else if (tree instanceof ArrayAccessTree access) {
            parts.add(access.getIndex());
        } else if (tree instanceof AssignmentTree assignment) {
            parts.add(assignment.getExpression());
        }
        return parts;
    }

    private static boolean isPrimary(Tree tree) {
        return tree instanceof IdentifierTree || tree instanceof LiteralTree || tree instanceof MemberSelectTree
                || tree instanceof MethodInvocationTree || tree instanceof ArrayAccessTree || tree instanceof ParenthesizedTree
                || tree instanceof NewClassTree;
    }

    /** Whether an expression in this tree needs no parentheses, and is not dereferenced. */
    private static boolean takesAnyExpression(Tree parent) {
        return parent instanceof MethodInvocationTree || parent instanceof NewClassTree || parent instanceof NewArrayTree
                || parent instanceof VariableTree || parent instanceof ReturnTree || parent instanceof AssignmentTree
                || parent instanceof CompoundAssignmentTree || parent instanceof LambdaExpressionTree || parent instanceof ParenthesizedTree;
    }
}
