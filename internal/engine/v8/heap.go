package v8

import (
	"io/fs"
	"os"
	"strconv"

	"github.com/jitstress/jitstress/internal/engine"
)

// heapScript has each thread say what its heap holds at its exit. With what the collections
// freed, that is all that was allocated. It leaves out buffers, and takes in the unused ends
// of pages, which is a tenth more for objects near 100 KB. No flag or trace event of node's gives it.
const heapScript = `const { writeFileSync } = require("fs");
const path = __dirname + "/heap-" + process.pid + "-" + require("worker_threads").threadId;
const save = (text) => { try { writeFileSync(path, text); } catch { /* The metric is then absent. */ } };
if (require("worker_threads").isMainThread) save("");
const { memoryUsage } = process;
process.on("exit", () => save(String(memoryUsage().heapUsed)));
`

// weighsHeap reports whether a run may load heapScript. It must not show among the
// methods, and a node with restricted permissions would refuse it.
func (n *node) weighsHeap(run engine.Run) bool {
	return run.Detailed && !run.ListMethods && !run.Placed && !n.restricted()
}

// heapAtExit is unknown if any node ended without saying.
func heapAtExit(dir string) (used float64, known bool) {
	folder := os.DirFS(dir)
	names, _ := fs.Glob(folder, "heap-*")
	for _, name := range names {
		text, _ := fs.ReadFile(folder, name)
		bytes, err := strconv.ParseFloat(string(text), 64)
		if err != nil {
			return 0, false
		}
		used += bytes
	}
	return used, len(names) > 0
}
