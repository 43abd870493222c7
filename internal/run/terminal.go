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
	for {
		reply, err := term.Ask(ctx, question(p))
		if err != nil {
			return Answer{}, unlessEOF(err)
		}
		switch reply = strings.ToLower(reply); {
		case reply == "y", reply == "yes", reply == "" && p.Risk == safety.Low:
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
			return Answer{Choice: No}, nil
		}
	}
}

func question(p Proposal) string {
	verb, keys := "Run", "y/N"
	if p.request.Mode == Preview {
		verb = "Preview"
	}
	if p.Risk == safety.Low {
		keys = "Y/n"
	}
	if keys += ", e edits"; p.CanPreview {
		keys += ", p previews"
	}
	return fmt.Sprintf("%s it? [%s]", verb, keys)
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
	switch {
	case p.Risk == safety.Danger:
		term.Danger(w, p.Reasons)
	case p.Risk == safety.High, p.ReadsSecret && len(p.Reasons) > 0:
		term.Caution(w, p.Reasons)
	}
	for _, doubt := range p.Doubts {
		fmt.Fprintf(w, "  %s %s\n", term.Paint(w, term.Yellow, "?"), term.VisibleLine(doubt))
	}
	for _, note := range p.Notes {
		fmt.Fprintf(w, "  note: %s\n", strings.ReplaceAll(note, "\n", "\n        "))
	}
}
