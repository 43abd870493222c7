// Package history remembers what was asked, what was suggested and what became
// of it: in a SQLite file for the user to search, and in daily logs if those
// are wanted. Neither gets a secret that Redact can recognise.
//
// A front end opens one Journal, and tells it of each suggestion once, when
// its fate is known:
//
//	journal.About(request, suggestion).Note(history.Shown)  // it was not run
//	gate.Recorder = journal.About(request, suggestion)      // it goes to the gate
package history

import (
	"cmp"
	"os"
	"sync"
	"time"

	"saysh/internal/config"
	"saysh/internal/files"
	"saysh/internal/run"
	"saysh/internal/suggest"
	"saysh/safety"
)

// An Entry is one suggestion, or one typed command, and what became of it.
type Entry struct {
	Time    time.Time       `json:"time"`
	Request string          `json:"request"` // empty for a typed command
	Command string          `json:"cmd"`
	Dir     string          `json:"dir"`
	Risk    string          `json:"risk"`
	Verdict suggest.Verdict `json:"verdict"`
	Action  Action          `json:"action"`
	Status  *int            `json:"status"` // nil unless it ran
}

// An Action is what the user did with a command: one of these, or the
// run.State in which the gate left it.
type Action string

// The actions that do not involve the gate.
const (
	Shown    Action = "shown"
	Inserted Action = "inserted" // on the shell's line
	Copied   Action = "copied"
	Revised  Action = "revised"
	Declined        = Action(run.Declined)
	Withheld        = Action(run.NotRun)
)

// A Journal records entries as the settings would have it. It lasts as long as
// the process, and may be used from several goroutines. A nil Journal records nothing.
type Journal struct {
	store    *Store // nil if the history is off
	log      *Log
	complain func(error)
	once     sync.Once
}

// Open returns at once, and gets the store ready while the model works. A fault
// in recording stops nothing: complain hears of the first.
func Open(settings *config.Settings, complain func(error)) *Journal {
	j := &Journal{log: NewLog(settings), complain: complain}
	if settings.History {
		j.store = NewStore(files.StateDir())
		go j.store.warm()
	}
	return j
}

// Search is Store.Search. It finds nothing if the history is off.
func (j *Journal) Search(text string, limit int) ([]Entry, error) {
	if j == nil || j.store == nil {
		return nil, nil
	}
	return j.store.Search(text, limit)
}

// An Exchange is a request and a suggestion whose fate is still to be told.
type Exchange struct {
	journal *Journal
	entry   Entry
}

// About begins an entry. For a command that the user typed, request is empty.
func (j *Journal) About(request string, s suggest.Suggestion) Exchange {
	dir, _ := os.Getwd() // a deleted folder has no name
	return Exchange{j, Entry{Request: request, Command: s.Command, Dir: dir, Risk: s.Risk.String(), Verdict: s.Verdict}}
}

// Note records that the suggestion ended without reaching the gate.
func (x Exchange) Note(action Action) ID {
	x.entry.Action = action
	return x.journal.add(x.entry)
}

// Record records what the gate did, and makes an Exchange a run.Recorder.
func (x Exchange) Record(o run.Outcome) {
	e := &x.entry
	if o.Command != "" && o.Command != e.Command {
		e.Command, e.Verdict = o.Command, suggest.Review(o.Command, safety.EnvIn(o.Dir)).Verdict
	}
	e.Dir, e.Risk = cmp.Or(o.Dir, e.Dir), o.Risk.String()
	if !o.Started.IsZero() {
		e.Time, e.Status = o.Started, &o.Status
	}
	x.Note(Action(o.State))
}

// Ran records that the user's own shell ran an entry's command.
func (j *Journal) Ran(id ID, status int) {
	if j == nil {
		return
	}
	err := j.log.write("ran", map[string]any{"id": id, "status": status})
	if j.store != nil {
		err = cmp.Or(j.store.setRan(id, status), err)
	}
	j.report(err)
}

func (j *Journal) add(e Entry) ID {
	if j == nil || j.store == nil && j.log == nil {
		return 0
	}
	if e.Time.IsZero() {
		e.Time = time.Now()
	}
	texts := Redact(e.Request, e.Command)
	e.Request, e.Command = texts[0], texts[1]
	r := newRow(e)
	err := j.log.write("action", r)
	if j.store != nil {
		err = cmp.Or(j.store.add(r), err)
	}
	j.report(err)
	return r.ID
}

func (j *Journal) report(err error) {
	// Whoever has a read-only home need not be told so after every answer.
	if err != nil && !readOnly(err) {
		j.once.Do(func() { j.complain(err) })
	}
}
