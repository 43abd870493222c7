package manual

import (
	"flag"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const manPage = `.\" A comment about \-\-commented
.de XX
\-\-defined
..
.TH FROB 1
.SH NAME
frob \- adjust the widgets
.SH SYNOPSIS
.B frob
[\-xy] \fIFILE\fR
.SH OPTIONS
.TP
\fB\-a\fR, \fB\-\-all\fR
adjust every one, e.g. the hidden. And more.
.TP
.BR \-w ", " \-\-width =\fICOLS\fP
this wide; see \-\-narrow
.TP
\fB\-i\fR[SUFFIX]
in place
.IP "\-\-out <file>" 4
Write here.
.PP
\-\-[no\-]color
.RS 4
Colour it\&.
.RE
.TP
.B \-p
.TQ
.B \-\-plain
No \(lqdecoration\(rq.
.SH COMMANDS
.TP
\fBstart\fR, \fBgo\fR UNIT
Start it.
`

const mdocPage = `.Dd May 1, 2020
.Sh NAME
.Nm frob
.Nd adjust the widgets
.Sh SYNOPSIS
.Nm
.Op Fl xy
.Sh DESCRIPTION
.Bl -tag -width indent
.It Fl a , Fl Fl all
Let
.Nm
adjust every one.
.It Fl w Ar cols
This wide.
.It Fl L Xo
.Ar port
.Xc
Forward it.
.El
`

const helpText = "Usage: frob [-xy] FILE\n\nAdjust the widgets\n\n\t-a\tEvery one\n\t-w N\tThis wide,\n\t\tat most\n  -o, --out=FILE   write here\n"

func TestParsers(t *testing.T) {
	for name, c := range map[string]struct{ got, want Manual }{
		"man": {ParsePage("frob", manPage), Manual{"adjust the widgets", map[string]Entry{
			"-a": {None, "adjust every one, e.g. the hidden"}, "--all": {None, "adjust every one, e.g. the hidden"},
			"-w": {Required, "this wide; see --narrow"}, "--width": {Required, "this wide; see --narrow"},
			"-i": {Attached, "in place"}, "--out": {Required, "Write here"}, "--color": {None, "Colour it"},
			"-p": {None, `No "decoration"`}, "--plain": {None, `No "decoration"`}, "start": {None, "Start it"}, "go": {None, "Start it"},
			"--narrow": {}, "-xy": {}, "-x": {}, "-y": {},
		}}},
		"mdoc": {ParsePage("frob", mdocPage), Manual{"adjust the widgets", map[string]Entry{
			"-a": {None, "Let frob adjust every one"}, "--all": {None, "Let frob adjust every one"},
			"-w": {Required, "This wide"}, "-L": {Required, "Forward it"}, "-xy": {}, "-x": {}, "-y": {},
		}}},
		"help": {ParseHelp("frob", helpText), Manual{"Adjust the widgets", map[string]Entry{
			"-a": {None, "Every one"}, "-w": {Required, "This wide, at most"}, "-o": {Required, "write here"}, "--out": {Required, "write here"},
			"-xy": {}, "-x": {}, "-y": {},
		}}},
	} {
		if !reflect.DeepEqual(c.got, c.want) {
			t.Errorf("%s gives\n%swant\n%s", name, c.got.Encode(), c.want.Encode())
		}
	}
}

func TestOurDescriptions(t *testing.T) {
	if m := Ours("egrep"); m.Summary == "" || m.Entries["-A"].Value != Required || m.Entries["-i"].Value != None {
		t.Errorf("egrep is %+v", m)
	}
	seen := map[string]bool{}
	for line := range strings.Lines(descriptions) {
		names, meaning, _ := strings.Cut(strings.TrimSpace(line), ": ")
		if meaning == "" {
			t.Errorf("%q has no meaning", line)
		}
		for name := range strings.FieldsSeq(names) {
			if line[0] != ' ' && seen[name] {
				t.Errorf("%s is described twice", name)
			}
			seen[name] = seen[name] || line[0] != ' '
		}
	}
}

func survivesTheCache(t interface{ Fatalf(string, ...any) }, source string) {
	for _, m := range []Manual{ParsePage("frob", source), ParseHelp("frob", source)} {
		if back := Decode(m.Encode()); !reflect.DeepEqual(back, m) {
			t.Fatalf("%+v came back as %+v", m, back)
		}
	}
}

func TestAnyPageSurvivesTheCache(t *testing.T) {
	lines := strings.SplitAfter(manPage+mdocPage+helpText, "\n")
	rapid.Check(t, func(t *rapid.T) {
		var source string
		for _, line := range rapid.SliceOfN(rapid.SampledFrom(lines), 0, 60).Draw(t, "lines") {
			source += line[:max(len(line)-rapid.IntRange(0, 6).Draw(t, "cut"), 0)]
		}
		survivesTheCache(t, source)
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{manPage, mdocPage, helpText} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) { survivesTheCache(t, source) })
}

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "1")
	m.Run()
}
