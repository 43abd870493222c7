package host

import (
	"cmp"
	"io/fs"
	"path"
	"strings"

	"saysh/internal/host/manual"
	"saysh/internal/is"
	"saysh/safety"
)

// A Usage is one call, read with the manuals.
type Usage struct {
	Summary string // what the program is for, or ""
	Words   []Word
}

// A Word is a flag, with its value, or a subcommand.
type Word struct {
	Text    string
	Meaning string // "" if nothing describes it
	// UnknownTo names the program or subcommand whose manual shows that there is no such word.
	UnknownTo string
}

// The programs whose words do not follow the usual rules.
const (
	// Their manuals cannot list every word that starts with a dash.
	openEnded = `[ test echo printf expr kill pkill killall chmod gcc g++ cc c++ clang ld java javac openssl ffmpeg ffprobe
		convert magick mogrify identify ip tc nmap 7z gpg iptables ip6tables perl ruby node go cmake stty tput xrandr zgrep`
	// What follows their first operand is for another program.
	passOn = `awk gawk mawk bash sh dash zsh fish python python3 perl ruby node php lua Rscript java ssh npx npm yarn
		tmux screen service echo printf busybox strace ltrace gdb parallel watch`
	// Their first operand is a subcommand.
	withSubcommands = `git apt apt-get apt-cache systemctl timedatectl hostnamectl loginctl dnf yum apk zypper brew docker podman
		kubectl npm pip pip3 go cargo ip openssl ufw tmux 7z`
	// Their manuals list every subcommand, and they take no abbreviations.
	strictSubcommands = "git apt apt-get apt-cache systemctl docker"
)

// related names the manuals that a program's own leaves part of its words to.
func related(program, subcommand string) [][2]string {
	switch {
	case program == "apt":
		return [][2]string{{"apt-get"}, {"apt-cache"}}
	case program == "git" && is.OneOf(subcommand, "show diff reflog stash shortlog blame whatchanged rev-list"):
		return [][2]string{{"git", "log"}}
	case is.OneOf(program, "egrep fgrep zgrep"):
		return [][2]string{{"grep"}}
	}
	return nil
}

// Describe looks up the program, subcommand and flags of a call.
func (m *Machine) Describe(call safety.Call) Usage {
	r := m.read(call)
	if r == nil {
		return Usage{}
	}
	if len(r.documents) > 0 && r.documents[len(r.documents)-1].Summary != "" {
		return Usage{r.documents[len(r.documents)-1].Summary, r.words}
	}
	return Usage{r.ours().Summary, r.words}
}

// read returns a reader that has been through a call, or nil if no manual can be about it.
func (m *Machine) read(call safety.Call) *reader {
	r := &reader{machine: m, program: call.Program, title: call.Program, args: call.Args}
	switch {
	case call.Builtin, call.Program == "":
	case call.Wrapper == "busybox" && m.find("busybox") != "":
		r.documents = []document{m.appletManual(m.resolve(m.find("busybox")), call.Program)}
	case call.Name.Text == call.Program || m.Abs(call.Name.Text) == m.find(call.Program):
		r.documents = []document{m.manual(call.Program, "")}
	case !isSystemProgram(call.Name.Text):
		return nil // a script of the user's, whatever it is called
	}
	if len(r.documents) > 0 {
		r.strict = r.documents[0].binding && r.documents[0].ListsFlags() && !call.Remote && !is.OneOf(call.Program, openEnded)
	}
	r.read()
	return r
}

// A reader goes through the arguments of a call.
type reader struct {
	machine    *Machine
	program    string
	subcommand string
	title      string
	documents  []document // the most specific first
	strict     bool       // a flag that they lack does not exist
	described  *manual.Manual

	args  []safety.Arg // those not yet read
	words []Word
}

func (r *reader) ours() manual.Manual {
	if r.described == nil {
		r.described = new(manual.Ours(r.program))
	}
	return *r.described
}

func (r *reader) read() {
	for operands, first := 0, true; len(r.args) > 0; first = false {
		arg := r.args[0]
		r.args = r.args[1:]
		switch text := arg.Text; {
		case text == "--":
			return
		case len(text) > 1 && text[0] == '-':
			r.flag(arg)
		case first && r.program == "tar" && arg.Known:
			r.cluster(text, "-")
		case first && r.program == "ps" && strings.Trim(text, "aefjlmuvwx") == "":
			r.cluster(text, "")
		case r.program == "dd":
			name, _, _ := strings.Cut(text, "=")
			entry, _ := r.lookUp(name + "=")
			r.words = append(r.words, Word{Text: text, Meaning: entry.Meaning})
		default:
			if operands++; operands == 1 && is.OneOf(r.program, withSubcommands) {
				r.enter(arg)
			}
			// Containers' commands and their flags follow the image.
			if is.OneOf(r.program, passOn) || operands > 1 && is.OneOf(r.program, "docker podman kubectl go cargo") ||
				operands > 1 && is.OneOf(r.subcommand, "bisect submodule") {
				return
			}
		}
	}
}

// lookUp finds a word in the machine's manuals. Our own descriptions give it a
// meaning where those do not, but are no proof that it exists.
func (r *reader) lookUp(name string) (entry manual.Entry, found bool) {
	for _, doc := range r.documents {
		if e, ok := doc.Entries[name]; ok {
			if entry, found = e, true; e.Meaning != "" {
				return entry, true
			}
		}
	}
	for _, other := range related(r.program, r.subcommand) {
		if e, ok := r.machine.manual(other[0], other[1]).Entries[name]; ok && entry.Meaning == "" {
			entry, found = e, true
		}
	}
	if e, ok := r.ours().Entries[name]; ok && entry.Meaning == "" && (found || !r.strict) {
		return e, true
	}
	return entry, found
}

// enter reads a subcommand, and turns to its manual if it has one.
func (r *reader) enter(arg safety.Arg) {
	name := arg.Text
	entry, found := r.lookUp(name)
	ours, common := r.ours().Entries[name]
	page := r.machine.manual(r.program, name)
	word := Word{Text: name, Meaning: cmp.Or(page.Summary, entry.Meaning, ours.Meaning)}
	listed := r.strict && is.OneOf(r.program, strictSubcommands) && r.documents[0].ListsSubcommands()
	if listed && arg.Known && !found && !common && page.Entries == nil && !r.machine.extends(r.program, name) {
		word.UnknownTo = r.program
	}
	r.words, r.subcommand = append(r.words, word), name
	if page.Entries != nil {
		r.documents, r.title = append([]document{page}, r.documents...), r.program+" "+name
	}
	// Other programs spread a subcommand's flags over pages that we cannot tell.
	r.strict = r.strict && (r.program == "git" && page.ListsFlags() || r.program == "systemctl")
}

// extends reports whether the user has added a subcommand to a program.
func (m *Machine) extends(program, subcommand string) bool {
	if subcommand == "help" || subcommand == "version" || m.find(program+"-"+subcommand) != "" {
		return true
	}
	if program != "git" {
		return false
	}
	settings := []string{"~/.gitconfig", "~/.config/git/config", "/etc/gitconfig"}
	for dir := m.Abs("."); dir != "/"; dir = path.Dir(dir) {
		settings = append(settings, dir+"/.git/config")
	}
	for _, file := range settings {
		if info := m.Stat(file); info == nil || !info.Mode().IsRegular() || info.Size() > maxManualBytes {
			continue
		}
		text, _ := fs.ReadFile(m.env.FS, m.key(file))
		for line := range strings.Lines(string(text)) {
			if alias, _, _ := strings.Cut(line, "="); strings.EqualFold(strings.TrimSpace(alias), subcommand) {
				return true
			}
		}
	}
	return m.Stat("/usr/lib/git-core/git-"+subcommand) != nil
}
