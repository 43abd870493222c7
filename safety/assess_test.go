package safety

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func link(target string) *fstest.MapFile {
	return &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)}
}

func samsMachineWith(files fstest.MapFS) Env {
	env := samsMachine()
	for name, file := range files {
		env.FS.(fstest.MapFS)[strings.Replace(name, "~", "home/sam", 1)] = file
	}
	return env
}

func tarball(t *testing.T, names ...string) *fstest.MapFile {
	var b bytes.Buffer
	zipped := gzip.NewWriter(&b)
	archive := tar.NewWriter(zipped)
	for _, name := range names {
		if err := archive.WriteHeader(&tar.Header{Name: name}); err != nil {
			t.Fatal(err)
		}
	}
	archive.Close()
	zipped.Close()
	return &fstest.MapFile{Data: b.Bytes()}
}

func TestFirstReason(t *testing.T) {
	env := samsMachineWith(fstest.MapFS{
		"~/project/build/a": {}, "~/project/build/b/c": {}, "~/project/build/b/d.out": {}, "~/project/old/notes.txt": {},
		"~/project/home": link("/home/sam"), "~/project/stick": link("/dev/sdb"), "~/project/xaa": {},
		"~/project/new.tgz": tarball(t, "new/notes.txt"), "~/project/bomb.tgz": tarball(t, "./notes.txt"),
		"~/project/other.tar.xz": {Data: []byte("\xfd7zXZ")},
	})
	for command, want := range map[string]string{
		"rm -rf /":                             "danger: recursive delete of /",
		"rm -rf build":                         "high: deletes 3 files under ~/project/build",
		"rm -r build/*":                        "high: deletes 3 files matching ~/project/build/*",
		`rm -rf "$OUT"/*`:                      "danger: recursive delete of /* ($OUT is not set)",
		"sudo rm notes.txt":                    "high: deletes ~/project/notes.txt",
		"rm -rf home":                          "high: deletes ~/project/home",
		"rm -rf home/":                         "danger: recursive delete of ~/project/home",
		"rm -rf home/*":                        "danger: recursive delete of ~/project/home/*",
		"cat a.img > stick":                    "danger: destroys the data on the disk ~/project/stick",
		"cp *.txt old":                         "high: overwrites ~/project/old/notes.txt",
		"cp *.csv old":                         "medium: creates ~/project/old/data.csv",
		"rsync -a old/ .":                      "high: overwrites ~/project/notes.txt",
		"tar xf new.tgz":                       "medium: puts files in ~/project",
		"tar xf bomb.tgz":                      "high: overwrites ~/project/notes.txt",
		"tar xkf bomb.tgz":                     "medium: puts files in ~/project",
		"tar xf other.tar.xz":                  "high: may overwrite files in ~/project",
		"split data.csv":                       "high: may overwrite ~/project/x[a0][a0]*",
		"find . -name '*.o' -delete":           "high: deletes *.o under ~/project",
		"find . -exec sort -o {}.out {} +":     "high: may overwrite *.out under ~/project",
		"sudo ufw allow 22":                    "high: changes the firewall",
		"systemctl stop nginx":                 "high: stops nginx",
		"ssh box rm -rf /etc":                  "danger: recursive delete of /etc on another machine",
		"scp ~/.ssh/id_rsa box:":               "danger: sends the secret ~/.ssh/id_rsa to another machine",
		"cat .env":                             "low: reads the secret ~/project/.env",
		"rm -rf ~\nls (":                       "danger: recursive delete of ~",
		"ls | grep x | xargs -I{} rm {}":       "high: deletes the files that it is given",
		"find . -maxdepth 1 -empty -delete":    "high: deletes matching files in ~/project",
		"find . -maxdepth 1 -mtime +7 -delete": "high: deletes up to 10 files matching ~/project/*",
		"docker ps -q | xargs docker rm":       "high: removes the container",
		"docker volume rm pg":                  "high: deletes the volume pg with its data",
		"git push":                             "high: changes the remote repository",
		"git push origin main":                 "high: changes the remote repository: origin main",
		"chmod 666 notes.txt":                  "high: lets every user change ~/project/notes.txt",
		"chmod u+s notes.txt":                  "high: lets other users run ~/project/notes.txt with the rights of its owner or group",
		"chmod -R 600 ~":                       "danger: changes the permissions or owner of everything in ~",
		"frobnicate":                           "high: runs frobnicate, whose effects are not known",
		"cd ~; cd typo; rm -rf *":              "danger: recursive delete of ~/*",
		"cd ~; cd typo && rm -rf *":            "high: deletes ~/typo/*",
		"cd ~; cd project/old; rm -rf *":       "high: deletes ~/project/old/*",
	} {
		a := Assess(command, env)
		if got := fmt.Sprint(a.Risk, ": ", append(a.Reasons, "")[0]); got != want {
			t.Errorf("%s\n\tgot  %s\n\twant %s", command, got, want)
		}
	}
}

func TestFacts(t *testing.T) {
	for command, want := range map[string]string{
		"ls":                              "files",
		"sed -i s/a/b/ f && mkdir d":      "files",
		"git commit -m x":                 "files",
		"git push":                        "network",
		"kill 7":                          "",
		"docker rm web":                   "",
		"touch /etc/x":                    "root",
		"apt install x":                   "root network",
		"systemctl --user stop x":         "",
		"ssh box sudo reboot":             "network",
		"curl -s https://example.com":     "network",
		"cat ~/.aws/credentials":          "secret files",
		"grep -r token ~":                 "secret files",
		"cat ~/.ssh/id_rsa.pub":           "files",
		"ssh -i ~/.ssh/id_rsa box":        "network",
		"./build.sh":                      "unjudged",
		"ls (":                            "unjudged unparsed",
		"cd /tmp":                         "files shell",
		"export X=$(date) && alias l=ls":  "files shell",
		"X=1":                             "files shell",
		"set -o noclobber":                "files shell",
		"source venv/bin/activate":        "shell",
		"source ~/.bashrc":                "unjudged shell",
		"cd /tmp && ls":                   "files",
		"(cd /tmp)":                       "files",
		"command -v cd":                   "files",
		"alias":                           "files",
		"LD_PRELOAD=x.so ls":              "unjudged",
		"export PATH=.:$PATH; ls":         "unjudged",
		"export PATH=$PATH:~/bin; ls":     "files",
		"x=rm; false && x=ls; $x a":       "unjudged",
		"cat <<'E'\n$(rm -rf ~)\nE":       "files",
		"cat <<E\n$(sudo ls)\nE":          "root",
		"tmux ls \\; kill-server":         "unjudged",
		"sed 's/a/b/e' f":                 "unjudged",
		"git -c core.fsmonitor=x status":  "unjudged",
		"curl -K options https://a.test/": "network unjudged",
	} {
		a := Assess(command, samsMachine())
		var got []string
		for i, is := range []bool{a.NeedsRoot, a.Network, a.ReadsSecret, a.Unjudged, a.ParseError != nil, a.FilesOnly, a.ShellStateOnly} {
			if is {
				got = append(got, strings.Fields("root network secret unjudged unparsed files shell")[i])
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestPaths(t *testing.T) {
	describe := func(verb string, paths []Path) (words []string) {
		for _, p := range paths {
			word := verb + strings.TrimPrefix(p.Name, "/home/sam/project/")
			for i, is := range []bool{p.Recursive, p.Glob, p.MustExist, p.Guessed, p.Only != ""} {
				if is {
					word += []string{":tree", ":glob", ":needed", ":guess", ":" + p.Only}[i]
				}
			}
			words = append(words, word)
		}
		return words
	}
	for command, want := range map[string]string{
		"grep -n -A 2 word a b > out":         "<a:needed <b:needed >out",
		"grep -e word -r src":                 "<src:tree:needed",
		"cd sub && cat ../a '*' *.c":          "<sub:needed <a:needed <sub/*:needed <sub/*.c:glob:needed",
		"sort a > b; wc b":                    "<a:needed <b >b",
		"mv a b":                              "<a:needed >a:tree >b",
		"rm -r d 2>/dev/null":                 ">d:tree",
		"find src -name '*.o' -delete":        "<src:tree:needed >src:tree:*.o",
		"dd if=~/a of=b":                      "</home/sam/a:needed >b",
		`cat "$(ls)" <(date)`:                 "</home/sam/project:needed <*:glob",
		"tool --in=a -v b":                    "<a:guess <b:guess >a:guess >b:guess",
		"ffmpeg -i a.mov b.mp4":               "<a.mov >b.mp4",
		"ssh box cat /etc/hosts":              "",
		"awk -F, -v n=1 '{print}' x=1 a":      "<a:needed",
		"tar -C src -czf out.tgz lib":         "<src/lib:tree:needed >out.tgz",
		"echo a | xargs -I% cp % /tmp/%.copy": "<a >/tmp/a.copy",
	} {
		a := Assess(command, samsMachine())
		if got := strings.Join(slices.Concat(describe("<", a.Reads), describe(">", a.Writes)), " "); got != want {
			t.Errorf("%s\n\tgot  %s\n\twant %s", command, got, want)
		}
	}
}

func TestCalls(t *testing.T) {
	for command, want := range map[string]string{
		`sudo -u bob env A=1 ls -l "a b" ~`:          `sudo[-u bob] sudo>env[A=1] env>ls[-l a b /home/sam]`,
		`find . -name x -exec grep -l a {} \; -quit`: `find[. -name x -exec ; -quit] find>grep[-l a {}?]`,
		`ls | xargs -n 1 wc -l`:                      `ls[] xargs[-n 1] xargs>wc[-l …?]`,
		`sh -c 'cd a && /bin/ls $1' _ b`:             `sh[-c cd a && /bin/ls $1 _ b] sh>cd[a] sh>ls[b]`,
		`watch -n 2 df -h`:                           `watch[-n 2] watch>df[-h]`,
		`echo "$(date +%F).log" $NONE {a,b}`:         `date[+%F] echo[$(date +%F).log? $NONE? a b]`,
		`for f in a b; do wc "$f"; done`:             `wc[$f?]`,
		`export A=b; time $(which ls)`:               `export[A=b] time[] which[ls] time>[]`,
		`f() { du; }; f; f`:                          `du[] f[] f[]`,
	} {
		var got []string
		for _, call := range Assess(command, samsMachine()).Calls {
			var args []string
			for _, arg := range call.Args {
				args = append(args, arg.Text+map[bool]string{false: "?"}[arg.Known])
			}
			got = append(got, strings.TrimPrefix(fmt.Sprintf("%s>%s%v", call.Wrapper, call.Program, args), ">"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s\n\tgot  %s\n\twant %s", command, strings.Join(got, " "), want)
		}
	}
}

func TestSpans(t *testing.T) {
	const line = `nice -n 5 grep "é a" f | sh -c 'wc -l'`
	var got []string
	for _, call := range Assess(line, Env{}).Calls {
		got = append(got, line[call.Start:call.End])
	}
	if want := []string{"nice -n 5", `grep "é a" f`, "sh -c 'wc -l'", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestReasonsAreFewAndNeverNil(t *testing.T) {
	if reasons := Assess("ls", Env{}).Reasons; reasons == nil || len(reasons) > 0 {
		t.Errorf("ls has the reasons %#v", reasons)
	}
	a := Assess("touch f{1..30}; rm -rf ~", Env{})
	if len(a.Reasons) != maxReasons || a.Reasons[0] != "recursive delete of ~" || a.Reasons[maxReasons-1] != "and 24 more" {
		t.Errorf("got %q", a.Reasons)
	}
}

func TestCurrentEnvSeesTheRealDisk(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("NAME", "caf\xe9")
	if err := os.WriteFile(filepath.Join(dir, "caf\xe9"), nil, 0o600); err != nil {
		t.Skip("this file system wants UTF-8 names")
	}
	for command, want := range map[string]Risk{`date > "$NAME"`: High, "date > other": Medium} {
		if a := Assess(command, CurrentEnv()); a.Risk != want {
			t.Errorf("%s is %s: %q", command, a.Risk, a.Reasons)
		}
	}
}

// A faultyFS stands for any bug below Assess.
type faultyFS struct{}

func (faultyFS) Open(string) (fs.File, error) { panic("broken") }

func TestPanicIsNeverLow(t *testing.T) {
	if a := Assess("cat *", Env{FS: faultyFS{}}); a.Risk != High || !a.Unjudged {
		t.Errorf("got %+v", a)
	}
}

func TestRiskAsJSON(t *testing.T) {
	data, _ := json.Marshal([]Risk{Low, Medium, High, Danger})
	var back []Risk
	if err := json.Unmarshal(data, &back); err != nil || string(data) != `["low","medium","high","danger"]` || back[3] != Danger {
		t.Errorf("got %s, %v, %v", data, back, err)
	}
	if err := json.Unmarshal([]byte(`["severe"]`), &back); err == nil {
		t.Error("an unknown risk was accepted")
	}
}
