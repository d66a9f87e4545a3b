package shell

import "testing"

func TestExport(t *testing.T) {
	for _, c := range []struct {
		dialect     Dialect
		value, want string
	}{
		{Sh, "22c", "export V=22c"},
		{Sh, "List`1:<M>b__0 it's", "export V='List`1:<M>b__0 it'\\''s'"},
		{Cmd, "<>c:M a&b", `set "V=<>c:M a&b"`},
		{Cmd, `"&%PATH%^`, `set V=^"^&^%PATH^%^^`},
		{PowerShell, "List`1 $x it's ’", "$env:V = 'List`1 $x it''s ’’'"},
	} {
		if got := c.dialect.Export("V", c.value); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
