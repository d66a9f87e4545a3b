package hotspot

import (
	"slices"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/trial"
)

func TestTestToolsAreNotTheProgramsOwn(t *testing.T) {
	libraries := librariesOf(trial.Command{Args: []string{"java", "App"}})
	for class, want := range map[string]bool{"org.mockito.Mockito": true, "net.bytebuddy.ByteBuddy": true, "java.util.List": true, "org.json.XML": false, "com.google.common.io.Files": false} {
		matches := func(pattern string) bool { return strings.HasPrefix(class, strings.TrimSuffix(pattern, "*")) }
		if got := slices.ContainsFunc(libraries, matches); got != want {
			t.Errorf("%s is a library: %t, want %t", class, got, want)
		}
	}
}
