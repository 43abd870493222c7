package host

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"saysh/internal/host/manual"
	"saysh/internal/is"
)

// A manager is a package manager, and its words for each job.
type manager struct {
	name    string
	systems string // its IDs in os-release
	yes     string // the flag that answers its questions
	// Install, remove, refresh, upgrade and search. Each has its usual spelling first.
	jobs [5]string
}

var managers = [...]manager{
	{"apt", "debian ubuntu", "-y", [5]string{"install", "remove purge", "update", "upgrade dist-upgrade full-upgrade", "search"}},
	{"dnf", "fedora rhel centos", "-y", [5]string{"install", "remove erase", "makecache check-update", "upgrade update", "search"}},
	{"pacman", "arch", "--noconfirm", [5]string{"-S", "-R -Rs -Rns", "-Sy", "-Syu", "-Ss"}},
	{"apk", "alpine", "", [5]string{"add", "del", "update", "upgrade", "search"}},
	{"zypper", "suse opensuse", "-y", [5]string{"install in", "remove rm", "refresh ref", "update up", "search se"}},
	{"brew", "", "", [5]string{"install", "uninstall remove", "update", "upgrade", "search"}},
}

const (
	install = 0
	refresh = 2
	search  = 4
)

// manager returns the distribution's package manager, or else any that is installed.
func (m *Machine) manager() (manager, bool) {
	if m.env.FS == nil {
		return manager{}, false
	}
	release, _ := fs.ReadFile(m.env.FS, "etc/os-release")
	var ids []string
	for line := range strings.Lines(string(release)) {
		if key, value, _ := strings.Cut(line, "="); key == "ID" || key == "ID_LIKE" {
			ids = append(ids, strings.Fields(strings.Trim(value, "\"'\r\n"))...)
		}
	}
	var other manager
	for _, candidate := range managers {
		switch {
		case m.find(candidate.name) == "":
		case slices.ContainsFunc(ids, func(id string) bool { return is.OneOf(id, candidate.systems) }):
			return candidate, true
		case other.name == "" || candidate.name == "brew": // macOS has an apt that is Java's
			other = candidate
		}
	}
	return other, other.name != ""
}

// command returns the words that do a job, with sudo if it is needed.
func (m *Machine) command(pm manager, job int) []string {
	words := []string{pm.name, strings.Fields(pm.jobs[job])[0]}
	if job != search && pm.name != "brew" && m.env.User != "root" {
		return append([]string{"sudo"}, words...)
	}
	return words
}

// HowToInstall returns the command that installs a program, or "" on a machine
// with no package manager. Unless sure, the package's name is a guess.
func (m *Machine) HowToInstall(program string) (command string, sure bool) {
	pm, ok := m.manager()
	name := packageOf(program, pm.name)
	sure = name != "" || manual.Ours(program).Summary != ""
	if !ok || managerCalled(program) >= 0 {
		return "", sure
	}
	return strings.Join(append(m.command(pm, install), cmp.Or(name, program)), " "), sure
}

func managerCalled(program string) int {
	switch program {
	case "apt-get", "apt-cache":
		program = "apt"
	case "yum":
		program = "dnf"
	}
	return slices.IndexFunc(managers[:], func(pm manager) bool { return pm.name == program })
}

// Localise rewrites a call of a package manager that the machine lacks for the
// one that it has, with sudo if that needs it. It gives nil if it cannot be sure.
func (m *Machine) Localise(program string, args []string) []string {
	from := managerCalled(program)
	if from < 0 || !m.Lacks(program) {
		return nil
	}
	to, ok := m.manager()
	rest := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return is.OneOf(arg, "-y --yes --noconfirm") })
	if !ok || len(rest) == 0 || slices.ContainsFunc(rest[1:], func(arg string) bool { return strings.HasPrefix(arg, "-") }) {
		return nil
	}
	job := slices.IndexFunc(managers[from].jobs[:], func(spellings string) bool { return is.OneOf(rest[0], spellings) })
	if job < 0 {
		return nil
	}
	words := m.command(to, job)
	if len(rest) < len(args) && to.yes != "" && job != refresh && job != search {
		words = append(words, to.yes)
	}
	return append(words, rest[1:]...)
}

// packages lists the programs whose package has another name: the usual one, then exceptions.
const packages = `
dig nslookup host: bind-utils apt=dnsutils pacman=bind apk=bind-tools brew=bind
ifconfig netstat route arp: net-tools
ip ss: iproute2 dnf=iproute brew=iproute2mac
ping: iputils apt=iputils-ping
nc: netcat-openbsd dnf=nmap-ncat pacman=openbsd-netcat brew=netcat
ps top free pgrep pkill vmstat watch: procps dnf=procps-ng pacman=procps-ng apk=procps-ng
pstree killall fuser: psmisc
iostat mpstat sar: sysstat
lsusb: usbutils
lspci: pciutils
ssh scp sftp ssh-keygen ssh-copy-id: openssh apt=openssh-client dnf=openssh-clients
rg: ripgrep
fd fdfind: fd apt=fd-find dnf=fd-find
ag: the_silver_searcher apt=silversearcher-ag
7z: p7zip apt=p7zip-full
xz unxz: xz apt=xz-utils
convert magick mogrify identify: imagemagick dnf=ImageMagick zypper=ImageMagick
ffprobe: ffmpeg
pdftotext pdfinfo pdfunite: poppler-utils pacman=poppler brew=poppler zypper=poppler-tools
gpg: gnupg dnf=gnupg2 zypper=gpg2
awk: gawk
node: nodejs brew=node
python python3: python3 pacman=python brew=python
pip pip3: python3-pip pacman=python-pip apk=py3-pip brew=python
lua: lua apt=lua5.4
Rscript: R apt=r-base pacman=r brew=r zypper=R-base
go: go apt=golang dnf=golang
docker: docker apt=docker.io dnf=moby-engine
sqlite3: sqlite apt=sqlite3 zypper=sqlite3
crontab: cronie apt=cron
locate: plocate
cal: util-linux apt=ncal
column hexdump: util-linux apt=bsdextrautils
strings: binutils
man: man-db
uuidgen: util-linux apt=uuid-runtime
lsb_release: lsb-release
systemctl journalctl timedatectl hostnamectl: systemd
`

func packageOf(program, manager string) string {
	for line := range strings.Lines(packages) {
		if programs, names, _ := strings.Cut(line, ":"); is.OneOf(program, programs) {
			if _, exception, ok := strings.Cut(names, " "+manager+"="); ok {
				names = exception
			}
			return strings.Fields(names)[0]
		}
	}
	return ""
}
