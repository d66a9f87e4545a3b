import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.lang.invoke.MethodType;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Runs javac in this process. Its file manager is kept, so the libraries are indexed once. */
final class Javac {
    static final class Source extends SimpleJavaFileObject {
        final int index;
        final String path;
        final String text;

        Source(int index, String path, String text) {
            super(URI.create("source:///" + index), Kind.SOURCE);
            this.index = index;
            this.path = path;
            this.text = text;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return ("/" + path).endsWith("/" + simpleName + kind.extension);
        }
    }

    static final class Rejected extends RuntimeException {
        final transient List<Model.Problem> errors;

        Rejected(List<Model.Problem> errors) {
            this.errors = errors;
        }
    }

    private final JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    private final StandardJavaFileManager files = compiler.getStandardFileManager(null, Locale.ROOT, UTF_8);
    private final List<String> options = new ArrayList<>(List.of(
            "-proc:none", "-nowarn", "-Xlint:none", "-implicit:none", "-Xmaxerrs", "10000", "-XDshould-stop.ifError=FLOW"));
    private List<Path> libraries = List.of();
    private DiagnosticCollector<JavaFileObject> diagnostics;

    Javac(List<String> more) throws IOException {
        files.setLocation(StandardLocation.CLASS_PATH, List.of());
        files.setLocation(StandardLocation.SOURCE_PATH, List.of());
        for (var rest = more.iterator(); rest.hasNext(); ) {
            String option = rest.next();
            if (!files.handleOption(option, rest)) {
                options.add(option);
            }
        }
    }

    void use(List<Path> classPath) throws IOException {
        if (!classPath.equals(libraries)) {
            libraries = classPath;
            files.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
        }
    }

    Model.Built compile(List<Source> sources, Path folder) throws IOException {
        files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(folder));
        var classes = new ArrayList<String>();
        for (JavaFileObject made : task(sources).generate()) {
            String file = folder.relativize(files.asPath(made)).toString();
            classes.add(file.substring(0, file.lastIndexOf('.')).replace(File.separatorChar, '.'));
        }
        check();
        return new Model.Built(classes, methodsOf(classes, folder));
    }

    Model.Outline outline(List<Source> sources) throws IOException {
        JavacTask task = task(sources);
        var units = parse(task, sources);
        task.analyze();
        check();
        var outline = new Model.Outline();
        var declarations = new Declarations(outline);
        units.forEach(declarations::collect);
        declarations.describe();
        for (Unit unit : units) {
            new Uses(unit, declarations, outline).scan(unit.tree, null);
            new StatementCuts(unit, outline).scan(unit.tree, null);
            new ExpressionCuts(unit, outline).scan(unit.tree, null);
        }
        return outline;
    }

    Model.Layout layout(List<Source> sources) throws IOException {
        var layout = new Model.Layout(new ArrayList<>(), new ArrayList<>());
        var units = parse(task(sources), sources);
        check();
        for (Unit unit : units) {
            layout.tokens().addAll(unit.tokens());
            new Breaks(unit, layout.breaks()).scan(unit.tree, 0);
        }
        return layout;
    }

    private JavacTask task(List<Source> sources) {
        diagnostics = new DiagnosticCollector<>();
        return (JavacTask) compiler.getTask(Writer.nullWriter(), files, diagnostics, options, null, sources);
    }

    private static List<Unit> parse(JavacTask task, List<Source> sources) throws IOException {
        var units = new ArrayList<Unit>();
        for (CompilationUnitTree tree : task.parse()) {
            units.add(new Unit(task, tree, sources.get(units.size())));
        }
        return units;
    }

    private void check() {
        var errors = new ArrayList<Model.Problem>();
        for (var diagnostic : diagnostics.getDiagnostics()) {
            if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
                int at = (int) Math.max(0, diagnostic.getPosition());
                var span = diagnostic.getSource() instanceof Source source ? new Model.Span(source.index, at, at + 1) : null;
                errors.add(new Model.Problem(span, diagnostic.getMessage(Locale.ROOT)));
            }
        }
        if (!errors.isEmpty()) {
            throw new Rejected(errors);
        }
    }

    /** Lists the methods by reflection, which also shows those of lambdas. No class is initialised. */
    private List<String> methodsOf(List<String> classes, Path folder) throws IOException {
        var path = new ArrayList<URL>(List.of(folder.toUri().toURL()));
        for (Path library : libraries) {
            path.add(library.toUri().toURL());
        }
        var methods = new TreeSet<String>();
        try (var loader = new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            for (String name : classes) {
                methods.add(name + "::<clinit>()V");
                try {
                    Class<?> type = Class.forName(name, false, loader);
                    for (var method : type.getDeclaredMethods()) {
                        methods.add(name + "::" + method.getName() + descriptor(method.getReturnType(), method.getParameterTypes()));
                    }
                    for (var constructor : type.getDeclaredConstructors()) {
                        methods.add(name + "::<init>" + descriptor(void.class, constructor.getParameterTypes()));
                    }
                } catch (ClassNotFoundException | LinkageError | SecurityException unloadable) {
                    // Its methods keep the names that the repro has for them.
                }
            }
        }
        return List.copyOf(methods);
    }

    private static String descriptor(Class<?> result, Class<?>[] parameters) {
        return MethodType.methodType(result, parameters).toMethodDescriptorString();
    }
}
