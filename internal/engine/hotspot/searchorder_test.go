package hotspot

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jitstress/jitstress/internal/modes/selection"
)

// lookUp searches as the JVM does, and also counts the commands that it passes.
func lookUp(commands []string, busy searchedOption, method string) (value string, passed int) {
	for _, command := range slices.Backward(commands) {
		parts := append(strings.Split(command, ","), "true")
		if parts[0] == busy.name && selection.Match(parts[1], method) {
			return strings.Replace(parts[2], "1.000000", "1.0", 1), passed
		}
		passed++
	}
	return busy.unset, passed
}

func TestSearchOrderChangesNoAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	forms := []string{"exclude,%s", "inline,%s", "dontinline,%s", scalingOption + ",%s,0.05", "Vectorize,%s,true", "MaxNodeLimit,%s,200"}
	var methods []string
	for _, class := range []string{"App", "Apple", "java.lang.String", "jasmin.Main", "sun.nio.Ch", "org.h2.Db", "$Proxy", "Ünit", "_Z"} {
		methods = append(methods, class+"::a()V", class+"::b(I)I", class+"::c()V")
	}
	for range 200 {
		var commands, general []string
		for range random.IntN(40) {
			commands = append(commands, fmt.Sprintf(forms[random.IntN(len(forms))], methods[random.IntN(len(methods))]))
		}
		if random.IntN(2) == 0 {
			general = ownCode{include: []string{everyMethod}, exclude: []string{"java.*::*"}}.scaling(0.02)
		}
		plain, ordered := slices.Concat(general, commands), inSearchOrder(commands, general, flagOptions[:random.IntN(len(flagOptions)+1)])
		for _, busy := range slices.Concat(busyOptions, flagOptions) {
			for _, method := range methods {
				want, _ := lookUp(plain, busy, method)
				if got, _ := lookUp(ordered, busy, method); got != want {
					t.Fatalf("%s of %s is %s, want %s, in\n%s", busy.name, method, got, want, strings.Join(ordered, "\n"))
				}
			}
		}
	}
}

func TestASearchDoesNotPassALargerSection(t *testing.T) {
	commands := []string{"dontinline,App::a()V", scalingOption + ",App::a()V,0.05"}
	for i := range 1000 {
		commands = append(commands, fmt.Sprintf("dontinline,org.Big::m%d()V", i), fmt.Sprintf("Vectorize,App::m%d()V,true", i))
	}
	ordered := inSearchOrder(commands, nil, flagOptions)
	for _, method := range []string{"App::b()V", "java.lang.String::length()I"} {
		for _, busy := range busyOptions[2:] {
			if _, passed := lookUp(ordered, busy, method); passed > 10 {
				t.Errorf("the search for %s of %s passes %d commands", busy.name, method, passed)
			}
		}
	}
	if _, passed := lookUp(ordered, searchedOption{"Vectorize", "false"}, "java.lang.String::length()I"); passed > 1100 {
		t.Errorf("the search for Vectorize passes %d commands, and so more than the busy ones", passed)
	}
}

func TestASearchEndsEarlyOnlyOnADefaultThatNothingChanged(t *testing.T) {
	for _, c := range []struct {
		jvm     *jvm
		options []string
		want    string
	}{
		{&jvm{direct: true}, nil, "MaxNodeLimit RepeatCompilation DisableIntrinsic BlockLayoutByFrequency Vectorize"},
		{&jvm{direct: true}, []string{"-XX:MaxNodeLimit=90000", "-XX:DisableIntrinsic=_min"}, "RepeatCompilation BlockLayoutByFrequency Vectorize"},
		{&jvm{direct: true, user: userOptions{"-XX:-BlockLayoutByFrequency", "-XX:ControlIntrinsic=-_min"}}, nil, "MaxNodeLimit RepeatCompilation Vectorize"},
		{&jvm{}, nil, ""},
	} {
		var names []string
		for _, option := range c.jvm.withKnownDefaults(c.options) {
			names = append(names, option.name)
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("direct %t, the user's %v, ours %v: got %q", c.jvm.direct, c.jvm.user, c.options, got)
		}
	}
}

func TestWaitsAreDroppedOnlyWhereTheJVMWaitsAnyway(t *testing.T) {
	for _, c := range []struct {
		jvm     *jvm
		options []string
		want    bool
	}{
		{&jvm{direct: true}, []string{"-Xbatch"}, true},
		{&jvm{direct: true}, []string{"-Xcomp"}, true},
		{&jvm{direct: true}, []string{"-XX:-TieredCompilation"}, false},
		{&jvm{}, []string{"-Xbatch"}, false},
		{&jvm{direct: true, user: userOptions{"-Xmixed"}}, []string{"-Xbatch"}, false},
		{&jvm{direct: true, user: userOptions{"-XX:+BackgroundCompilation"}}, []string{"-Xbatch"}, false},
	} {
		if got := c.jvm.waitsForAll(c.options); got != c.want {
			t.Errorf("direct %t, the user's %v, ours %v: got %t", c.jvm.direct, c.jvm.user, c.options, got)
		}
	}
	kept := []string{"Vectorize,A::a()V,true", "BackgroundCompilation,A::b()V,true"}
	if got := withoutWaits(append([]string{"BackgroundCompilation,A::a()V,false"}, kept...)); !slices.Equal(got, kept) {
		t.Errorf("got %v", got)
	}
}
