import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.TreeScanner;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Numbers what the sources declare, and then describes it. */
final class Declarations {
    private record Site(Unit unit, TreePath path, Model.Span span, boolean shared) {}

    private final Model.Outline outline;
    private final List<Site> sites = new ArrayList<>();
    private final Map<Element, Integer> numbers = new HashMap<>();
    private final Map<Tree, Integer> imports = new HashMap<>();
    private final Set<String> packages = new HashSet<>();

    Declarations(Model.Outline outline) {
        this.outline = outline;
    }

    /** Returns null for what is declared elsewhere. */
    Integer numberOf(Element element) {
        return numbers.get(element);
    }

    int numberOf(ImportTree tree) {
        return imports.get(tree);
    }

    boolean hasPackage(String name) {
        return packages.contains(name);
    }

    void collect(Unit unit) {
        packages.add(String.valueOf(unit.tree.getPackageName()));
        new TreePathScanner<Void, Void>() {
            @Override
            public Void scan(Tree tree, Void unused) {
                if (unit.span(tree) != null && getCurrentPath() != null) {
                    add(unit, new TreePath(getCurrentPath(), tree));
                }
                return super.scan(tree, unused);
            }
        }.scan(new TreePath(unit.tree), null);
    }

    private void add(Unit unit, TreePath path) {
        Tree tree = path.getLeaf();
        Tree parent = path.getParentPath().getLeaf();
        var site = new Site(unit, path, unit.span(tree), false);
        if (tree instanceof ImportTree) {
            imports.put(tree, sites.size());
            sites.add(site);
        } else if (tree instanceof BlockTree && parent instanceof ClassTree) {
            sites.add(site);
        } else if (tree instanceof MethodTree || tree instanceof ClassTree type && !type.getSimpleName().isEmpty()) {
            numbers.put(unit.trees.getElement(path), sites.size());
            sites.add(site);
        } else if (tree instanceof VariableTree) {
            addVariable(site);
        }
    }

    private void addVariable(Site site) {
        Element element = site.unit.trees.getElement(site.path);
        boolean component = element.getEnclosingElement().getKind() == ElementKind.RECORD
                && !element.getModifiers().contains(Modifier.STATIC);
        if (component || element.getKind() == ElementKind.ENUM_CONSTANT) {
            return;
        }
        // In "int a, b;" both start at the type, so they count as one declaration.
        int last = sites.size() - 1;
        if (last >= 0 && sites.get(last).unit == site.unit && sites.get(last).span.start() == site.span.start()) {
            sites.set(last, new Site(site.unit, site.path, site.span, true));
        } else {
            sites.add(site);
        }
        numbers.put(element, sites.size() - 1);
    }

    void describe() {
        for (Site site : sites) {
            Tree tree = site.path.getLeaf();
            if (tree instanceof MethodTree method) {
                outline.declarations().add(describe(site, method));
            } else if (tree instanceof VariableTree variable) {
                outline.declarations().add(describe(site, variable));
            } else if (tree instanceof ClassTree) {
                var type = (TypeElement) site.unit.trees.getElement(site.path);
                outline.declarations().add(plain("type", site.unit.elements.getBinaryName(type).toString(), site, false));
            } else {
                outline.declarations().add(plain(tree instanceof ImportTree ? "import" : "method", "", site, tree instanceof BlockTree));
            }
        }
    }

    private static Model.Declaration plain(String kind, String name, Site site, boolean bound) {
        return new Model.Declaration(kind, name, site.span, false, bound, null, null, null, null, null);
    }

    private Model.Declaration describe(Site site, VariableTree variable) {
        Tree parent = site.path.getParentPath().getLeaf();
        String kind = parent instanceof ClassTree ? "field" : Unit.isListed(site.path) ? "local" : "parameter";
        var type = site.unit.span(variable.getType());
        var value = site.shared ? null : site.unit.span(variable.getInitializer());
        return new Model.Declaration(kind, variable.getName().toString(), site.span, false, false, null,
                type == null ? null : site.unit.text(type), value, null, null);
    }

    private Model.Declaration describe(Site site, MethodTree method) {
        Unit unit = site.unit;
        var element = (ExecutableElement) unit.trees.getElement(site.path);
        var owner = (TypeElement) element.getEnclosingElement();
        var overrides = new ArrayList<Integer>();
        collectOverridden(unit, element, owner.asType(), overrides);
        boolean constructor = element.getKind() == ElementKind.CONSTRUCTOR;
        // A lambda needs the abstract method of its interface, and an annotation its value, without naming it.
        boolean implied = method.getBody() == null
                && (unit.elements.isFunctionalInterface(owner) || owner.getKind() == ElementKind.ANNOTATION_TYPE);
        boolean bound = overrides.contains(null) || implied
                || constructor && (method.getParameters().isEmpty() || isKeptConstructor(unit, element, owner));
        overrides.removeIf(number -> number == null);
        var parameters = new ArrayList<Integer>();
        element.getParameters().stream().map(numbers::get).filter(number -> number != null).forEach(parameters::add);

        Model.Span body = null;
        Model.Span value = null;
        if (!constructor && unit.span(method.getBody()) != null) {
            var statements = method.getBody().getStatements();
            int returns = countReturns(method.getBody());
            if (returns == 0) {
                body = unit.contents(method.getBody());
            } else if (returns == 1 && statements.get(statements.size() - 1) instanceof ReturnTree last) {
                body = unit.contents(method.getBody()).upTo(unit.span(last));
                value = unit.span(last.getExpression());
            }
        }
        String name = unit.elements.getBinaryName(owner) + "::" + element.getSimpleName();
        return new Model.Declaration("method", name, site.span, false, bound, overrides,
                owner.getSimpleName().toString(), value, body, parameters);
    }

    /** Picks one constructor to outlive its callers, in a class for which the default one might not compile. */
    private static boolean isKeptConstructor(Unit unit, ExecutableElement constructor, TypeElement owner) {
        boolean setsFields = ElementFilter.fieldsIn(owner.getEnclosedElements()).stream().map(Element::getModifiers)
                .anyMatch(modifiers -> modifiers.contains(Modifier.FINAL) && !modifiers.contains(Modifier.STATIC));
        boolean passesArguments = unit.types.asElement(owner.getSuperclass()) instanceof TypeElement base
                && !simplestConstructor(base).map(simplest -> simplest.getParameters().isEmpty()).orElse(true);
        return (setsFields || passesArguments) && simplestConstructor(owner).orElseThrow().equals(constructor);
    }

    private static Optional<ExecutableElement> simplestConstructor(TypeElement type) {
        return ElementFilter.constructorsIn(type.getEnclosedElements()).stream()
                .min(Comparator.comparingInt(constructor -> constructor.getParameters().size()));
    }

    /** Adds the number of each method that one overrides, or null for a library's. */
    private void collectOverridden(Unit unit, ExecutableElement method, TypeMirror type, List<Integer> found) {
        for (TypeMirror supertype : unit.types.directSupertypes(type)) {
            for (var other : ElementFilter.methodsIn(unit.types.asElement(supertype).getEnclosedElements())) {
                if (other.getSimpleName().equals(method.getSimpleName())
                        && unit.elements.overrides(method, other, (TypeElement) method.getEnclosingElement())) {
                    found.add(numbers.get(other));
                }
            }
            collectOverridden(unit, method, supertype, found);
        }
    }

    private static int countReturns(BlockTree body) {
        var returns = new ArrayList<ReturnTree>();
        new TreeScanner<Void, Void>() {
            @Override
            public Void scan(Tree tree, Void unused) {
                if (tree instanceof ReturnTree statement) {
                    returns.add(statement);
                }
                return tree instanceof LambdaExpressionTree || tree instanceof ClassTree ? null : super.scan(tree, unused);
            }
        }.scan(body, null);
        return returns.size();
    }
}
