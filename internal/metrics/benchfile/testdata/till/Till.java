// JMH 1.37 wrote the files beside this one in a single run, with these options:
// -f 2 -wi 1 -w 50ms -i 2 -r 20ms -prof gc -prof comp -jvmArgs "-Xmx32m -XX:+UseSerialGC"
// The path of java was shortened, and the JSON was put on fewer lines.
package shop;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.*;
@State(Scope.Thread)
public class Till {
    @Param({"a, b"}) String text;
    int total = 1;
    @Benchmark @BenchmarkMode(Mode.AverageTime) @OutputTimeUnit(TimeUnit.MICROSECONDS)
    public int add() { return total++; }
    @Benchmark @BenchmarkMode({Mode.Throughput, Mode.SampleTime, Mode.SingleShotTime}) @OutputTimeUnit(TimeUnit.MICROSECONDS)
    public long[] receipt() { return new long[2]; }
    @Benchmark
    public int broken() { throw new IllegalStateException("closed"); }
}
