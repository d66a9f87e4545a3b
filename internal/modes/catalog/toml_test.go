package catalog

import (
	"strings"
	"testing"
)

func TestBuiltinsLoad(t *testing.T) {
	for _, name := range Builtins() {
		c, err := Load(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, mode := range c.Modes {
			if c.Runtime != "" && mode.Description == "" {
				t.Errorf("%s: %s has no description", name, mode.Name)
			}
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	const first = "[[mode]]\nname = 'a'\nweight = 5\n"
	for text, want := range map[string]string{
		"": "lists no modes",
		first + "[[mode]]\nname = 'a'\nweight = 1":            `f:5: duplicate mode "a"`,
		first + "[[mode]]\nname = 'b'\nweight = 120":          `f:6: mode "b": weight 120 is not a percentage`,
		first + "[[mode]]\nname = 'b'":                        `f:5: mode "b" has no weight`,
		first + "[[mode]]\nname = 'b'\nweight = 1\nkey = 'a'": `f:7: modes "a" and "b" both hash "a"`,
		first + "wieght = 1":                                  `f:4: unknown key "mode.wieght"`,
		first + "masks = ['z']":                               `f:4: mode "a" masks "z"`,
		first + "scope = 'method'\nargs = ['-x']":             `f:4: mode "a": args and env`,
		"[[mode]]\nname = 'a'\nweight = 12,5":                 "f:3: ",
		"\nnames = 'java'\n" + first:                          `f:2: unknown names rule`,
		"version = 4\nnovelty = 1\n" + first:                  "needs a newer jitstress",
	} {
		if _, err := Parse("f", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestHotSpotNames(t *testing.T) {
	for printed, want := range map[string]string{
		"java.lang.String::indexOf(II)I":                       "java.lang.String::indexOf(II)I",
		"java/lang/String concat (Ljava/lang/String;)V":        "java.lang.String::concat(Ljava/lang/String;)V",
		"java.lang.String.indexOf(II)I":                        "java.lang.String::indexOf(II)I",
		"N$$Lambda$12/0x00007f2c84000a08 apply (I)I":           "N$$Lambda::apply(I)I",
		"N$$Lambda/0x000000003f040210::apply(I)I":              "N$$Lambda::apply(I)I",
		"java.lang.invoke.LambdaForm$MH+0x0000800::invoke(I)I": "java.lang.invoke.LambdaForm$MH::invoke(I)I",
		"KotlinTest adds two (small) numbers ()V":              "KotlinTest::adds two (small) numbers()V",
		"N::lambda$main$0(I)I":                                 "N::lambda$main$0(I)I",
	} {
		if got := HotSpotNames.Apply(printed); got != want || HotSpotNames.Apply(got) != got {
			t.Errorf("%s: got %s, want %s", printed, got, want)
		}
	}
}

func FuzzTOML(f *testing.F) {
	f.Add("[[mode]]\nname = 'a'\nweight = 5\nenv = {A = 'b'}\n")
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := Parse("f", []byte(text)); err == nil && Validate(c.Modes) != nil {
			t.Error("accepted invalid modes")
		}
	})
}
