package hotspot

import "testing"

func TestAFlagsKindMayStandAnywhereInItsBraces(t *testing.T) {
	for kinds, want := range map[string]string{"experimental lp64_product": "experimental", "C2 pd diagnostic": "diagnostic", "product lp64_product": ""} {
		if got := flagLine.FindStringSubmatch("     bool SomeFlag   = false   {" + kinds + "} {default}"); got == nil || got[2] != want {
			t.Errorf("%s gives %q", kinds, got)
		}
	}
}
