package jitstress;

import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Notes which blocks a run enters and which arguments some methods get, as build.Recording reads them. */
public final class Probe {
    public static final byte[] ran = new byte[BLOCKS];
    private static final Map<Integer, Integer> counts = new TreeMap<>();
    private static final Map<Integer, String> last = new TreeMap<>();
    private static final StringBuilder calls = new StringBuilder();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Probe::write));
    }

    public static synchronized void call(int callee, Object[] arguments) {
        int count = counts.merge(callee, 1, Integer::sum);
        var line = new StringJoiner("\t", "", "\n").add(Integer.toString(callee)).add(Integer.toString(count));
        for (Object argument : arguments) {
            line.add(literal(argument));
        }
        last.put(callee, line.toString());
        if (count <= 2) {
            calls.append(line);
        }
    }

    private static synchronized void write() {
        last.values().forEach(calls::append);
        try {
            Files.write(Path.of(FOLDER, "ran"), ran);
            Files.writeString(Path.of(FOLDER, "calls"), calls);
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String literal(Object value) {
        if (value instanceof String text) {
            var quoted = new StringBuilder("\"");
            text.chars().limit(200).forEach(c -> quoted.append(c > 255 ? String.format("\\u%04x", c)
                    : c < ' ' || c > '~' || c == '"' || c == '\\' ? String.format("\\%03o", c) : (char) c));
            return quoted.append('"').toString();
        }
        if (value != null && value.getClass().isArray()) {
            // The length, and the first elements.
            var array = new StringJoiner(",").add(Integer.toString(Array.getLength(value)));
            for (int i = 0; i < Math.min(16, Array.getLength(value)); i++) {
                array.add(literal(Array.get(value, i)));
            }
            return array.toString();
        }
        if (value instanceof Character c) {
            return "(char) " + (int) c;
        }
        if (value instanceof Byte || value instanceof Short) {
            return (value instanceof Byte ? "(byte) " : "(short) ") + value;
        }
        if (value instanceof Double || value instanceof Float) {
            String number = value.toString().replace("NaN", "0.0 / 0.0").replace("Infinity", "1.0 / 0.0");
            return value instanceof Float ? "(float) (" + number + ")" : number;
        }
        return value instanceof Long ? value + "L" : String.valueOf(value);
    }
}
