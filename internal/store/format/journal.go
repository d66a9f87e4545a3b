package format

import (
	"bytes"
	"encoding/json"
)

type object = map[string]json.RawMessage

// encode cannot fail, since all that it is given was read as JSON.
func encode[T any](value T) json.RawMessage {
	encoded, _ := json.Marshal(value)
	return encoded
}

// Entries returns a function that gives a journal's entries today's form. It must be shown each, in their order.
func Entries(kind string, begunByRelease1 bool) func(line []byte) []byte {
	if kind == "sweep" && begunByRelease1 {
		return firstSweep{}.upgrade
	}
	return func(line []byte) []byte { return line }
}

// firstSweep holds what the first baseline run of each test printed.
type firstSweep map[int]json.RawMessage

// upgrade leaves alone an entry that a later release added, or that is damaged.
func (firstOutputs firstSweep) upgrade(line []byte) []byte {
	var entry struct {
		Test     int    `json:"test"`
		Baseline object `json:"baseline,omitempty"`
		Round    object `json:"round,omitempty"`
		Learnt   object `json:"learnt,omitempty"`
	}
	if json.Unmarshal(line, &entry) != nil || entry.Baseline["stdout"] == nil && entry.Round["signature"] == nil {
		return line
	}
	// A run had one failure, which was reported without a check.
	for _, run := range []object{entry.Baseline, entry.Round} {
		if run["signature"] != nil {
			run["failures"] = encode([]object{{"signature": run["signature"], "repro": run["repro"], "detail": run["detail"], "unchecked": encode(true)}})
		}
	}
	// Whole outputs were compared, unless passing runs differed in theirs.
	switch first, stdout := firstOutputs[entry.Test], entry.Baseline["stdout"]; {
	case stdout == nil:
	case first == nil:
		firstOutputs[entry.Test], entry.Learnt = stdout, object{"stdout": stdout}
	case bytes.Equal(entry.Baseline["outcome"], encode("pass")) && digestOf(stdout) != digestOf(first):
		entry.Learnt = object{"stdout": first, "varies": encode(true)}
	}
	return encode(entry)
}

func digestOf(output json.RawMessage) string {
	var stored struct{ SHA256 string }
	_ = json.Unmarshal(output, &stored) // the job's own decoding reports any damage
	return stored.SHA256
}
