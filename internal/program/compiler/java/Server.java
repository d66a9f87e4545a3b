import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Answers the requests that package compiler describes. The arguments are javac's options. */
public final class Server {
    public static void main(String[] options) throws IOException {
        var in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        var out = new PrintStream(System.out, false, UTF_8);
        var javac = new Javac(List.of(options));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            String[] fields = line.split("\t", -1);
            var sources = new ArrayList<Javac.Source>();
            for (int i = 3; i < fields.length; i += 2) {
                sources.add(new Javac.Source(sources.size(), decode(fields[i]), decode(fields[i + 1])));
            }
            javac.use(decode(fields[2]).lines().map(Path::of).toList());
            out.println(Json.of(answer(javac, fields[0], decode(fields[1]), sources)));
            out.flush();
        }
    }

    private static Record answer(Javac javac, String verb, String folder, List<Javac.Source> sources) throws IOException {
        try {
            return switch (verb) {
                case "compile" -> javac.compile(sources, Path.of(folder));
                case "outline" -> javac.outline(sources);
                case "layout" -> javac.layout(sources);
                default -> throw new IOException("unknown request " + verb);
            };
        } catch (Javac.Rejected rejected) {
            return new Model.Failure(rejected.errors);
        } catch (RuntimeException | AssertionError | StackOverflowError crash) {
            // Cuts make odd programs, and javac has bugs of its own.
            return new Model.Failure(List.of(new Model.Problem(null, "javac failed: " + crash)));
        }
    }

    private static String decode(String field) {
        return new String(Base64.getDecoder().decode(field), UTF_8);
    }
}
