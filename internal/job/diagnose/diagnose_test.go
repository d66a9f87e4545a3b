package diagnose

import (
	"slices"
	"testing"
)

func TestTheSuspectHasTheMostNewInstructions(t *testing.T) {
	bad := map[string][]string{"caller": {"mov", "mov", "vmovups"}, "faulty": {"vpcmpub", "kortestb"}, "lost": {"a", "b", "c"}}
	good := map[string][]string{"caller": {"mov"}, "faulty": {"vpcmpgtb"}}
	if got := mostChanged(bad, good); !slices.Equal(got, []string{"faulty"}) || mostChanged(good, good) != nil {
		t.Errorf("got %q", got)
	}
}

func FuzzStoredDiagnosis(f *testing.F) {
	f.Add([]byte(`{"verdict": "jit-bug", "cures": [{"mode": "A", "blunt": true}], "workaround": {}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		if d, err := parse(text); err == nil && (d.Verdict == "" || len(d.Specific()) > len(d.Cures)) {
			t.Errorf("read %+v", d)
		}
	})
}
