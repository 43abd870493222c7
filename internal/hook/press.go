package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"saysh/internal/fix"
	"saysh/internal/history"
	"saysh/internal/suggest"
	"saysh/internal/term"
)

// maxAlternatives is how many presses it takes, at most, to see all that there is.
const maxAlternatives = 5

// A Key answers presses.
type Key struct {
	Shell   Shell
	Base    suggest.Request // all but the text and the count
	Ask     fix.Ask
	Journal *history.Journal
	// Notes collects what is to be shown above the line.
	Notes *Notes
}

// Notes is text for the shell to show, since only it can do so without
// spoiling the line. It has colour if stderr would.
type Notes struct{ strings.Builder }

// Fd makes Notes pass for the stream on which they will appear.
func (*Notes) Fd() uintptr { return os.Stderr.Fd() }

// Press answers a press of the key on the line that the script passed, and
// writes the reply to w. After a fault, the line stays as it is.
func (k Key) Press(ctx context.Context, w io.Writer) error {
	now := currentState()
	next, err := k.advance(ctx, now)
	switch {
	case ctx.Err() != nil:
		k.Notes.Reset()
		next = now
	case err != nil:
		fmt.Fprintln(k.Notes, "saysh:", term.Visible(err.Error()))
		next = now
	}
	// An Enter that was pressed meanwhile would run what nobody has read.
	term.DropTypedAhead()
	_, err = io.WriteString(w, k.Shell.reply(next, k.Notes.String()))
	return err
}

// Ran takes note that the shell has run a line, which may be the one that a press put there.
func Ran(journal *history.Journal, status int) {
	if entry := currentState().entry; entry != 0 {
		journal.Ran(entry, status)
	}
}

func (k Key) advance(ctx context.Context, now state) (state, error) {
	offer, found, err := k.next(ctx, now)
	switch {
	case err != nil:
		return now, err
	case !found:
		k.note("no more alternatives")
		return state{typed: now.typed, line: now.typed}, nil
	}
	next := state{typed: now.typed, line: now.typed, seen: append(now.seen, offer.Command)}
	exchange := k.Journal.About(offer.request, offer.Suggestion)
	offer.ShowWarnings(k.Notes)
	if offer.Verdict == suggest.Fail {
		fmt.Fprintf(k.Notes, "  %s\n", term.Paint(k.Notes, term.Bold, offer.Command))
		k.note("not put on the line")
		exchange.Note(history.Withheld)
		next.noted = true
		return next, nil
	}
	if next.line = offer.Command; !offer.respelt {
		var lost bool
		if next.line, lost = k.Shell.Adapt(offer.Command); lost {
			k.note("this runs in bash, so its change of folder or variables will not last")
		}
	}
	if visible := term.Visible(next.line); visible != next.line {
		k.note("with hidden characters spelt out: " + visible)
	}
	if next.noted = k.Notes.Len() > 0; now.noted && !next.noted {
		k.note("no warnings for the next one") // or the last one's would seem to be about it
	}
	next.entry = exchange.Note(history.Inserted)
	return next, nil
}

func (k Key) note(text string) { fmt.Fprintf(k.Notes, "  %s\n", term.Paint(k.Notes, term.Dim, text)) }

type offer struct {
	suggest.Suggestion
	request string
	respelt bool // it is the user's own line, and so already in the shell's language
}

// next returns the best suggestion that has not been seen.
func (k Key) next(ctx context.Context, now state) (o offer, found bool, err error) {
	request := k.Base
	if request.Text, request.Count = now.typed, len(now.seen)+1; request.Count > maxAlternatives {
		return o, false, nil
	}
	var answer suggest.Answer
	var respelt suggest.Suggestion
	if strings.TrimSpace(now.typed) != "" {
		answer, err = k.Ask(ctx, request)
	} else if failure, _ := LastFailure(); failure.Command == "" {
		err = errors.New("nothing has failed yet; type a request first")
	} else {
		if len(now.seen) == 0 {
			k.note("fixing: " + failure.Command)
		}
		request = failure.Request(request)
		respelt, _ = failure.Respelt(request)
		answer.Suggestions, err = failure.Suggest(ctx, request, k.Ask)
	}
	for _, s := range answer.Suggestions {
		if !slices.Contains(now.seen, s.Command) {
			return offer{s, request.Text, s.Command == respelt.Command}, true, nil
		}
	}
	return o, false, err
}
