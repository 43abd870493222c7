package host

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"saysh/safety"
)

const bsdLs = ".Sh NAME\n.Nm ls\n.Nd list folders\n.Sh DESCRIPTION\n.It Fl l\nLong.\n.It Fl G\nColour.\n.It Fl D Ar format\nDates.\n"

func machineWith(files map[string]string) safety.Env {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text), Mode: 0o755}
	}
	return safety.Env{Dir: "/work", Home: "/home/sam", User: "sam", Vars: map[string]string{"PATH": "/home/sam/bin:/usr/bin"}, FS: fsys}
}

// unknownWords returns the words of a line that the manuals rule out.
func unknownWords(env safety.Env, cacheDir, line string) string {
	var unknown []string
	for _, call := range safety.Assess(line, env).Calls {
		for _, word := range New(env, cacheDir).Describe(call).Words {
			if word.UnknownTo != "" {
				unknown = append(unknown, word.Text)
			}
		}
	}
	return strings.Join(unknown, " ")
}

func TestFlagsComeFromThisMachinesManual(t *testing.T) {
	bsd := machineWith(map[string]string{"usr/bin/ls": "", "usr/bin/frob": "", "usr/share/man/man1/ls.1": bsdLs})
	shadowed := machineWith(map[string]string{"home/sam/bin/ls": "", "usr/share/man/man1/ls.1": bsdLs})
	for _, c := range []struct {
		env        safety.Env
		line, want string
	}{
		{bsd, "ls -lG", ""},
		{bsd, "ls -lX --color=auto", "-X --color"},
		{bsd, "ls -D -X -- -Y", ""},
		{bsd, "xargs ls -X", "-X"},
		{bsd, "ssh far ls -X", ""},
		{bsd, "frob --anything", ""},
		{shadowed, "ls --color", ""},
	} {
		if got := unknownWords(c.env, "", c.line); got != c.want {
			t.Errorf("%s: unknown %q, want %q", c.line, got, c.want)
		}
	}
}

func TestRealManuals(t *testing.T) {
	env := safety.CurrentEnv()
	env.Vars = map[string]string{"PATH": "/usr/bin:/bin"}
	for line, want := range map[string]string{
		"ls --sort-by-size":                  "--sort-by-size",
		"ls -lhS --color=auto --human":       "",
		"find . -newermt now -perm -g+r -ls": "",
		"find . -type f -bigger 3":           "-bigger",
		"tar -czvf a.tgz --exclude=x -C d .": "",
		"grep -rniA3 -e -x --include=*.c":    "",
		"sed -i.bak -E s/a/b/":               "",
		"head -5; tail -n +2; sort -k2,2nr":  "",
		"git undo":                           "undo",
		"git -C x log -3 --oneline --frob":   "--frob",
		"git commit -am x --no-edit":         "",
	} {
		program, _, _ := strings.Cut(line, " ")
		t.Run(line, func(t *testing.T) {
			if _, err := os.Stat("/usr/share/man/man1/" + program + ".1.gz"); err != nil {
				t.Skip("needs the manual of " + program)
			}
			if got := unknownWords(env, "", line); got != want {
				t.Errorf("unknown %q, want %q", got, want)
			}
		})
	}
}

func TestBusyBoxIsNotJudgedByGNUsManual(t *testing.T) {
	if _, err := os.Stat("/bin/busybox"); err != nil {
		t.Skip("needs busybox")
	}
	env, bin := safety.CurrentEnv(), t.TempDir()
	env.Vars = map[string]string{"PATH": bin + ":/bin"}
	for _, applet := range []string{"ls", "find"} {
		if err := os.Symlink("/bin/busybox", filepath.Join(bin, applet)); err != nil {
			t.Fatal(err)
		}
	}
	line := "ls -lhS --sort=size; find . -name x -printf %p; busybox grep -P x"
	if got, want := unknownWords(env, "", line), "--sort -printf -P"; got != want {
		t.Errorf("unknown %q, want %q", got, want)
	}
}

func TestAUsersProgramIsNeverRun(t *testing.T) {
	env, bin := safety.CurrentEnv(), t.TempDir()
	env.Vars = map[string]string{"PATH": bin}
	for _, name := range []string{"ls", "busybox"} {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n: > "+bin+"/ran\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	unknownWords(env, "", "ls -l; busybox ls -l")
	if _, err := os.Stat(filepath.Join(bin, "ran")); err == nil {
		t.Error("it ran")
	}
}

func TestTheCacheFollowsThePage(t *testing.T) {
	env, cache := machineWith(map[string]string{"usr/bin/ls": "", "usr/share/man/man1/ls.1": bsdLs}), filepath.Join(t.TempDir(), "manuals")
	page := env.FS.(fstest.MapFS)["usr/share/man/man1/ls.1"]
	unknownWords(env, cache, "ls -G")
	page.Data = []byte(strings.Replace(bsdLs, "Fl G", "Fl X", 1))
	if got := unknownWords(env, cache, "ls -G"); got != "" {
		t.Errorf("a page with the same stamp was parsed again, and lacks %s", got)
	}
	page.ModTime = time.Now()
	if got := unknownWords(env, cache, "ls -G"); got != "-G" {
		t.Error("a changed page was not parsed again")
	}
}

func TestPackageManagers(t *testing.T) {
	for manager, want := range map[string][2]string{
		"dnf":    {"sudo dnf install bind-utils", "sudo dnf install -y jq"},
		"pacman": {"sudo pacman -S bind", "sudo pacman -S --noconfirm jq"},
		"apk":    {"sudo apk add bind-tools", "sudo apk add jq"},
		"zypper": {"sudo zypper install bind-utils", "sudo zypper install -y jq"},
		"brew":   {"brew install bind", "brew install jq"},
		"apt":    {"sudo apt install dnsutils", "sudo apt install -y jq"},
	} {
		m := New(machineWith(map[string]string{"usr/bin/" + manager: ""}), "")
		if got, sure := m.HowToInstall("dig"); got != want[0] || !sure {
			t.Errorf("dig comes from %q, want %q", got, want[0])
		}
		if got := m.Localise("yum", []string{"install", "-y", "jq"}); !slices.Equal(got, strings.Fields(want[1])) {
			t.Errorf("yum becomes %q, want %q", got, want[1])
		}
		if got := m.Localise("yum", []string{"install", "--enablerepo=x", "jq"}); got != nil {
			t.Errorf("a flag that we do not know became %q", got)
		}
	}
}
