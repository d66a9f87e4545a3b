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

func TestLineKeepsItsVariablesToItself(t *testing.T) {
	start := Start{Dir: `C:\my tests`, Env: []string{"A=<M>b 1"}, Args: []string{"app.exe", "x"}, Input: "in.txt"}
	for dialect, want := range map[Dialect]string{
		Sh:         `cd 'C:\my tests' && A='<M>b 1' app.exe x < in.txt`,
		Cmd:        `cmd /d /c "cd /d "C:\my tests"&& set "A=^<M^>b 1"&& app.exe x < in.txt"`,
		PowerShell: `cmd --% /d /c "cd /d "C:\my tests"&& set "A=<M>b 1"&& app.exe x < in.txt"`,
	} {
		if got := dialect.Line(start); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
