package format

import (
	"strings"
	"testing"
)

func TestUpgradesASweepOfRelease1(t *testing.T) {
	upgrade := Entries("sweep", true)
	for _, step := range []struct{ line, want string }{
		{`{"test":0,"baseline":{"outcome":"pass","stdout":{"sha256":"a","head":"x"}}}`, `"learnt":{"stdout":{"sha256":"a","head":"x"}}`},
		{`{"test":1,"baseline":{"outcome":"pass","stdout":{"sha256":"b"}}}`, `"learnt":{"stdout":{"sha256":"b"}}`},
		{`{"test":0,"baseline":{"outcome":"pass","stdout":{"sha256":"a"}}}`, ""},
		{`{"test":0,"baseline":{"outcome":"fail","stdout":{"sha256":"c"}}}`, ""},
		{`{"test":0,"baseline":{"outcome":"pass","stdout":{"sha256":"c"}}}`, `"learnt":{"stdout":{"sha256":"a","head":"x"},"varies":true}`},
		{`{"test":0,"round":{"signature":"timeout","repro":"r"}}`, `"failures":[{"detail":null,"repro":"r","signature":"timeout","unchecked":true}]`},
		{`{"test":0,"round":{"outcome":"pass"},"note":"of a later release"}`, ""},
		{`{"test":`, ""},
	} {
		got := string(upgrade([]byte(step.line)))
		if step.want == "" && got != step.line || !strings.Contains(got, step.want) {
			t.Errorf("%s became %s, want %s", step.line, got, step.want)
		}
	}
}
