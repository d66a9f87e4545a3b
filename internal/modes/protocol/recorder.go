package protocol

import (
	"os"
	"strconv"
	"sync"
)

// The kinds of record.
const (
	kindHello   = "hello"
	kindMethod  = "method"
	kindOn      = "on"
	kindMode    = "mode"
	kindMetric  = "metric"
	kindAdd     = "add"
	kindError   = "error"
	kindDeclare = "declare"
)

// Recorder is a target's end of the record file. It writes each line at once,
// so that a crash loses nothing, and is safe for concurrent use. Its methods
// return no errors, since a JIT could do nothing about one in mid-compilation.
type Recorder struct {
	file *os.File
	pid  string

	mu       sync.RWMutex
	recorded map[fact]struct{}
}

// fact is a record that needs saying only once. A method is known by its key,
// so that its name need not be kept.
type fact struct {
	kind, mode, site string
	methodKey        uint64
}

// OpenRecorder appends to a record file, and says hello. The file stays open
// for the life of the process.
func OpenRecorder(path string) (*Recorder, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	r := &Recorder{file: file, pid: strconv.Itoa(os.Getpid()), recorded: map[fact]struct{}{}}
	if err := r.write(kindHello, version); err != nil {
		_ = file.Close()
		return nil, err
	}
	return r, nil
}

// Method records that the target asked about a method.
func (r *Recorder) Method(methodKey uint64, method string) {
	r.once(fact{kindMethod, "", "", methodKey}, method)
}

// On records that a mode is on for a method, or for a site in it.
func (r *Recorder) On(methodKey uint64, method, mode, site string) {
	fields := []string{mode, method, site}
	if site == "" {
		fields = fields[:2]
	}
	r.once(fact{kindOn, mode, site, methodKey}, fields...)
}

// Mode records that the target asked about a mode, in the plan or not.
func (r *Recorder) Mode(mode string) {
	r.once(fact{kindMode, mode, "", 0}, mode)
}

// Add records an amount by which a metric has grown.
func (r *Recorder) Add(name string, amount float64) {
	_ = r.write(kindAdd, name, strconv.FormatFloat(amount, 'g', -1, 64))
}

// Metric records a metric's value.
func (r *Recorder) Metric(name string, value float64) {
	_ = r.write(kindMetric, name, strconv.FormatFloat(value, 'g', -1, 64))
}

// Fail records why the target cannot follow the plan.
func (r *Recorder) Fail(cause error) { _ = r.write(kindError, cause.Error()) }

// once holds the lock while it writes, so that no goroutine can act on a
// decision, and crash, before it is on file.
func (r *Recorder) once(f fact, fields ...string) {
	r.mu.RLock()
	_, done := r.recorded[f]
	r.mu.RUnlock()
	if done {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, done := r.recorded[f]; !done && r.write(f.kind, fields...) == nil {
		r.recorded[f] = struct{}{}
	}
}

func (r *Recorder) write(kind string, fields ...string) error {
	_, err := r.file.Write(appendLine([]byte(kind+"\t"+r.pid+"\t"), fields...))
	return err
}
