package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// release makes small archives whose saysh prints the name of its build.
const release = `
for build in amd64 amd64-compat arm64; do
	name=saysh-1.2.3-linux-$build
	mkdir -p $name/bin $name/share/man
	printf '#!/bin/sh\necho %s\n' $build >$name/bin/saysh
	chmod +x $name/bin/saysh
	echo page >$name/share/man/saysh.1
	tar -czf $name.tar.gz $name
	rm -r $name
done
sha256sum saysh-* >SHA256SUMS
echo 'flags: fma movbe f16c avx2 bmi2' >cpuinfo
machine=x86_64
`

// install runs the script on the CPU that cpuinfo and $machine describe.
const install = `
mount --bind cpuinfo /proc/cpuinfo
uname() { case $1 in -s) echo Linux ;; -m) echo $machine ;; *) echo Linux $machine ;; esac; }
. ./install.sh
`

func TestInstallScript(t *testing.T) {
	script, err := os.ReadFile("install.sh")
	if err != nil {
		t.Fatal(err)
	}
	if exec.Command("unshare", "--map-root-user", "--mount", "true").Run() != nil {
		t.Skip("namespaces do not work here")
	}
	cases := []struct{ name, change, says, installs string }{
		{"new CPU", "", "Installed amd64 as", "amd64"},
		{"old CPU", "echo 'flags: sse4_2 avx f16c' >cpuinfo", "Installed", "amd64-compat"},
		{"arm", "machine=aarch64", "Installed", "arm64"},
		{"other CPU", "machine=riscv64", `no build for "Linux riscv64"`, ""},
		{"only compat carried", "rm *amd64.tar.gz", "much faster", "amd64-compat"},
		{"compat not carried", "rm *compat.tar.gz; : >cpuinfo", `needs "saysh-1.2.3-linux-amd64-compat.tar.gz"`, ""},
		{"damaged", "echo >>saysh-1.2.3-linux-amd64.tar.gz", "does not match", ""},
		{"no checksums", "rm SHA256SUMS", "cannot read", ""},
		{"empty checksums", ": >SHA256SUMS", "lists no archive", ""},
		{"checksums from Windows", `sed -i 's/  / */; s/$/\r/; 1s/^/\xef\xbb\xbf/' SHA256SUMS; : >cpuinfo`, "Installed", "amd64-compat"},
		{"upgrade", `mkdir -p "$HOME/.local/bin"; echo old >"$HOME/.local/bin/saysh"`, "Installed", "amd64"},
		{"tilde in the prefix", "set -- '--prefix=~/.local'", "Installed", "amd64"},
		{"prefix is a file", "set -- --prefix cpuinfo", "cannot write in", ""},
		{"unknown flag", "set -- --force", "usage:", ""},
	}
	for _, shell := range []string{"sh", "busybox sh"} {
		for _, c := range cases {
			t.Run(shell+"/"+c.name, func(t *testing.T) {
				need(t, strings.Fields(shell)[0])
				folder, home := t.TempDir(), filepath.Join(t.TempDir(), "my home")
				if err := os.WriteFile(filepath.Join(folder, "install.sh"), script, 0o600); err != nil {
					t.Fatal(err)
				}
				cmd := exec.Command("sh", "-ec", release+c.change+"\nexport machine\n"+
					"unshare --map-root-user --mount "+shell+` -c "$0" ./install.sh "$@"`, install)
				cmd.Dir, cmd.Env = folder, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
				said, err := cmd.CombinedOutput()
				if !strings.Contains(string(said), c.says) || (err == nil) != (c.installs != "") {
					t.Errorf("it said %q and ended with %v, want %q", said, err, c.says)
				}
				build, _ := exec.Command(filepath.Join(home, ".local/bin/saysh")).Output()
				if got := strings.TrimSpace(string(build)); got != c.installs {
					t.Errorf("it installed %q, want %q", got, c.installs)
				}
				if folders, _ := os.ReadDir(filepath.Join(home, ".local")); c.installs != "" && len(folders) != 2 {
					t.Errorf("it left %v, want bin and share", folders)
				}
			})
		}
	}
}
