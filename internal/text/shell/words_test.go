package shell

import "testing"

func TestJoinForEachShell(t *testing.T) {
	words := []string{`C:\my tools\a.exe`, "-r:b.dll", "A=b c", `dir \`, `"&%PATH%`}
	for dialect, want := range map[Dialect]string{
		Sh:         `'C:\my tools\a.exe' -r:b.dll 'A=b c' 'dir \' '"&%PATH%'`,
		Cmd:        `"C:\my tools\a.exe" -r:b.dll "A=b c" "dir \\" ^"\^"^&^%PATH^%^"`,
		PowerShell: `& 'C:\my tools\a.exe' '-r:b.dll' 'A=b c' 'dir \' '"&%PATH%'`,
	} {
		if got := dialect.Join(words...); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
