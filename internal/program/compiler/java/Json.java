import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes records as one line of JSON, for which the JDK has no library. */
final class Json {
    private static final Map<Class<?>, RecordComponent[]> COMPONENTS = new HashMap<>();

    private final StringBuilder text = new StringBuilder();

    static String of(Record record) {
        var json = new Json();
        json.write(record);
        return json.text.toString();
    }

    private void write(Object value) {
        if (value instanceof Record record) {
            writeRecord(record);
        } else if (value instanceof List<?> list) {
            text.append('[');
            for (int i = 0; i < list.size(); i++) {
                text.append(i == 0 ? "" : ",");
                write(list.get(i));
            }
            text.append(']');
        } else if (value instanceof String string) {
            text.append('"');
            for (char c : string.toCharArray()) {
                text.append(c < ' ' || c == '"' || c == '\\' ? String.format("\\u%04x", (int) c) : c);
            }
            text.append('"');
        } else {
            text.append(value);
        }
    }

    private void writeRecord(Record record) {
        String separator = "{\"";
        for (var component : COMPONENTS.computeIfAbsent(record.getClass(), Class::getRecordComponents)) {
            text.append(separator).append(component.getName()).append("\":");
            try {
                write(component.getAccessor().invoke(record));
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
            separator = ",\"";
        }
        text.append('}');
    }
}
