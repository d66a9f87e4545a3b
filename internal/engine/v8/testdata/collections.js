// Makes garbage, and prints the count and the microseconds of its collections as V8 gives them.
if (process.argv[2] === "parent") {
  require("node:child_process").spawnSync(process.execPath, [...process.argv.slice(3), __filename], { stdio: "inherit" });
} else {
  const profiler = new (require("node:v8").GCProfiler)();
  profiler.start();
  const kept = new Array(100_000);
  for (let i = 0; i < 1_000_000; i++) kept[i % kept.length] = { i };
  gc();
  const pauses = profiler.stop().statistics.filter(({ gcType }) => /Scavenge|Mark/.test(gcType) && !/Incremental/.test(gcType));
  console.log(pauses.length, pauses.reduce((sum, { cost }) => sum + cost, 0));
}
