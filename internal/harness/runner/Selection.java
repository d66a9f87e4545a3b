package org.junit.jitstress;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.runner.Description;
import org.junit.runner.FilterFactory;
import org.junit.runner.FilterFactoryParams;
import org.junit.runner.manipulation.Filter;

/**
 * JUnitCore names only the tests that fail, and selects only whole classes. This filter
 * keeps the tests in a folder's selected.txt, or all if that is empty, and writes their
 * names to listed.txt.
 */
public final class Selection extends Filter implements FilterFactory {
    private static final Pattern IDENTITY = Pattern.compile("@[0-9a-f]{5,8}\\b");

    private final Set<String> selected = new HashSet<>();

    @Override
    public Filter createFilter(FilterFactoryParams params) throws FilterNotCreatedException {
        Path folder = Paths.get(params.getArgs());
        try {
            selected.addAll(Files.readAllLines(folder.resolve("selected.txt")));
            List<String> listed = new ArrayList<>();
            list(params.getTopLevelDescription(), listed);
            Files.write(folder.resolve("listed.txt"), String.join("\n", listed).getBytes("UTF-8"));
        } catch (IOException e) {
            throw new FilterNotCreatedException(e);
        }
        return this;
    }

    private void list(Description description, List<String> listed) {
        if (description.getMethodName() != null && description.isTest() && shouldRun(description)) {
            listed.add(name(description));
        }
        for (Description child : description.getChildren()) {
            list(child, listed);
        }
    }

    private static String name(Description test) {
        return test.getClassName() + "#" + test.getMethodName().replace('\n', ' ').replace('\r', ' ');
    }

    @Override
    public boolean shouldRun(Description description) {
        if (selected.isEmpty() || selected.contains(description.getClassName())) {
            return true;
        }
        for (Description child : description.getChildren()) {
            if (shouldRun(child)) {
                return true;
            }
        }
        return description.getMethodName() != null && selected.contains(IDENTITY.matcher(name(description)).replaceAll("@"));
    }

    @Override
    public String describe() {
        return "the tests that jitstress selected";
    }
}
