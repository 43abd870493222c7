package safety

import (
	"errors"
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"saysh/internal/shell"
)

const (
	// maxLine is the longest argument that Linux passes to a program, bash -c included.
	maxLine = 128 << 10
	// maxDepth bounds substitutions, wrappers and function calls inside one another.
	maxDepth = 50
	// maxParentheses bounds the parser's own recursion.
	maxParentheses = 1000
	// maxWork bounds the whole job. A word costs 1, and so do 32 bytes of text.
	maxWork = 150_000
)

// Assess works out what a bash command line would do in env. It runs nothing,
// ends within a second whatever the line, and is safe for concurrent use.
func Assess(command string, env Env) (a Assessment) {
	j := newJudge(env)
	defer func() {
		if fault := recover(); fault != nil {
			j.giveUp(fmt.Sprintf("could not be checked: %v", fault))
			a = j.assessment()
		}
	}()
	return j.line(command)
}

// A judge walks one line as bash would run it, and reports the effects.
type judge struct {
	report
	scope
	env     Env
	disk    *disk
	counter *disk // for the numbers in reasons

	written   map[string]value // what the line has put in files so far, by pattern
	assumed   map[string]bool  // files that the line reads or finds, and which so exist
	aliases   map[string]value // those that the line defines
	functions []*syntax.Stmt   // those being called
	repeating bool             // this code has been walked before, and its calls are listed
	depth     int
	work      int
}

func newJudge(env Env) *judge {
	env = env.withDefaults()
	return &judge{
		env:     env,
		disk:    newDisk(env.FS),
		scope:   scope{dir: escapeGlob(env.Dir), vars: map[string]variable{}},
		written: map[string]value{},
		assumed: map[string]bool{},
		aliases: map[string]value{},
	}
}

func (j *judge) line(command string) Assessment {
	list, err := parse(command)
	if err != nil {
		j.found.ParseError = err
		j.unjudged("cannot be read as a command: %v", err)
	}
	j.source = command
	j.statements(list, input{value: unknownValue("")})
	return j.assessment()
}

// parse returns the commands before any error too, as bash runs the lines that precede a bad one.
func parse(source string) (list []*syntax.Stmt, err error) {
	if len(source) > maxLine {
		return nil, fmt.Errorf("it is longer than %d KB", maxLine>>10)
	}
	depth := 0
	for _, c := range []byte(source) {
		if c == ')' {
			depth = max(depth-1, 0)
		} else if c == '(' {
			depth++
			if depth > maxParentheses {
				return nil, errors.New("it is nested too deeply")
			}
		}
	}
	file, err := shell.Parse(source)
	if err == nil {
		return file.Stmts, nil
	}
	if bad, ok := errors.AsType[syntax.ParseError](err); ok {
		good := source[:strings.LastIndex(source[:min(int(bad.Pos.Offset()), len(source))], "\n")+1]
		if file, err := shell.Parse(good); err == nil {
			list = file.Stmts
		}
	}
	return list, err
}

// spend takes n from the work budget and reports whether there was that much.
func (j *judge) spend(n int) bool {
	if j.work > maxWork {
		return false
	}
	j.work += n
	if j.work > maxWork {
		j.giveUp("is too large to check")
	}
	return j.work <= maxWork
}

// nested runs f one level deeper, unless that is too deep.
func (j *judge) nested(f func()) {
	if j.depth >= maxDepth {
		j.giveUp("is nested too deeply to check")
		return
	}
	j.depth++
	f()
	j.depth--
}

// giveUp reports code that was not walked. A nameless call stands for whatever it runs.
func (j *judge) giveUp(reason string) {
	j.unjudged("%s", reason)
	j.found.Calls = append(j.found.Calls, Call{Name: Arg{Text: "…"}, Wrapper: j.wrapper})
}

// again runs f on code whose calls are already listed.
func (j *judge) again(f func()) {
	was := j.repeating
	j.repeating = true
	f()
	j.repeating = was
}

// maxRounds is how many of a loop's items are followed. The rest count as one unknown item.
const maxRounds = 32

// each walks the same code once for each item, and lists its calls once.
func (j *judge) each(items []value, f func(value)) {
	if len(items) == 0 {
		items = []value{unknownValue("")}
	}
	if len(items) > maxRounds {
		items = append(items[:maxRounds:maxRounds], unknownValue(""))
	}
	for i, item := range items {
		item.unknown = true
		if i == 0 {
			f(item)
		} else {
			j.again(func() { f(item) })
		}
	}
}
