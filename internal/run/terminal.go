package run

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"saysh/internal/term"
	"saysh/safety"
)

// Terminal is the Asker that uses the controlling terminal. A question, and
// what it is about, go there even when every stream is redirected.
type Terminal struct {
	Notes io.Writer  // for what needs no answer
	Color term.Color // of commands
	// Wary makes Enter alone a no even for a command that only reads.
	Wary bool
	// Offers are further answers to the question.
	Offers []Offer
}

// An Offer is something to do with a command in place of running it. The user
// takes it by typing Word or its first letter, and the command is then declined.
type Offer struct {
	Word string
	Take func()
}

// Show writes the warnings and the command to Notes.
func (t Terminal) Show(p Proposal) {
	writeWarnings(t.Notes, p)
	if p.request.Mode != Typed { // the user has it before their eyes
		fmt.Fprintln(t.Notes, term.Paint(t.Notes, t.Color, p.Command))
	}
}

// Ask offers yes, no, edit and, where it can work, preview.
func (t Terminal) Ask(ctx context.Context, p Proposal) (Answer, error) {
	tty, err := term.Open()
	if err != nil {
		t.Show(p)
		return Answer{}, fmt.Errorf("%w, so the command was not run\nrun it yourself, or use --auto for one that only reads", err)
	}
	defer tty.Close()
	if p.ParseError == nil {
		writeWarnings(tty, p)
	}
	if p.EditFirst {
		choice := Yes
		if p.ParseError != nil {
			choice = Reconsider
		}
		if answer, err := edit(ctx, p.Command, choice); !errors.Is(err, term.ErrNotEditable) {
			return answer, err
		}
	}
	fmt.Fprintln(tty, term.Paint(tty, t.Color, p.Command))
	if len(t.Offers) > 0 {
		fmt.Fprintln(tty, term.Paint(tty, term.Dim, t.legend(p)))
	}
	for {
		reply, err := term.Ask(ctx, t.question(p))
		if err != nil {
			return Answer{}, unlessEOF(err)
		}
		switch reply = strings.ToLower(reply); {
		case reply == "y", reply == "yes", reply == "" && t.enterIsYes(p):
			return Answer{Choice: Yes}, nil
		case reply == "p", reply == "preview":
			if p.previewErr == nil {
				return Answer{Choice: TryIt}, nil
			}
			fmt.Fprintln(tty, term.Visible(p.previewErr.Error()))
		case reply == "e", reply == "edit":
			if answer, err := edit(ctx, p.Command, Reconsider); !errors.Is(err, term.ErrNotEditable) {
				return answer, err
			}
			fmt.Fprintln(tty, term.ErrNotEditable)
		default:
			for _, offer := range t.Offers {
				if reply == offer.Word || reply == offer.Word[:1] {
					offer.Take()
				}
			}
			return Answer{Choice: No}, nil
		}
	}
}

func (t Terminal) enterIsYes(p Proposal) bool { return p.Risk == safety.Low && !t.Wary }

func (t Terminal) question(p Proposal) string {
	verb, keys := "Run", "y/N"
	if p.request.Mode == Preview {
		verb = "Preview"
	}
	if t.enterIsYes(p) {
		keys = "Y/n"
	}
	if len(t.Offers) == 0 {
		if keys += ", e edits"; p.CanPreview {
			keys += ", p previews"
		}
	}
	return fmt.Sprintf("%s it? [%s]", verb, keys)
}

// legend lists the keys when there are too many for the question's own line.
func (t Terminal) legend(p Proposal) string {
	keys := "e edit"
	if p.CanPreview {
		keys += "  p preview"
	}
	for _, offer := range t.Offers {
		keys += "  " + offer.Word[:1] + " " + offer.Word
	}
	return keys
}

func edit(ctx context.Context, command string, choice Choice) (Answer, error) {
	line, err := term.Edit(ctx, "$ ", command)
	if err != nil {
		return Answer{}, unlessEOF(err)
	}
	return Answer{Choice: choice, Edited: true, Command: line}, nil
}

// unlessEOF makes Ctrl+D a plain no.
func unlessEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// Approve lists the changes with a short diff. Enter alone is no.
func (t Terminal) Approve(ctx context.Context, trial Trial) (bool, error) {
	tty, err := term.Open()
	if err != nil {
		writeTrial(t.Notes, trial)
		return false, fmt.Errorf("%w, so nothing was changed", err)
	}
	defer tty.Close()
	writeTrial(tty, trial)
	return term.Confirm(ctx, "Apply these changes?", false)
}

func writeWarnings(w io.Writer, p Proposal) {
	p.Warn(w)
	term.Doubts(w, p.Doubts)
	if p.Fleeting {
		fmt.Fprint(w, "  note: this will not last: it changes only the shell that saysh starts for it\n"+
			"        type it yourself, or use the key binding from `saysh hook`\n")
	}
	if p.GuardNote != "" {
		fmt.Fprintf(w, "  note: %s\n", p.GuardNote)
	}
}
