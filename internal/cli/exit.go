package cli

import (
	"context"
	"errors"
	"fmt"

	"saysh/internal/ask"
	"saysh/internal/config"
	"saysh/internal/suggest"
	"saysh/internal/term"
	"saysh/model"
	"saysh/model/remote"
	"saysh/safety"
	"saysh/setup"
)

// The exit codes. Scripts depend on them.
const (
	exitOK          = 0
	exitFailed      = 1
	exitUsage       = 2
	exitNoModel     = 3
	exitGeneration  = 4
	exitNoCommand   = 5
	exitRefused     = 6
	exitInterrupted = 130
)

// A usageError reports a command line that makes no sense.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// An exitStatus ends the program with that code and no message, as when a
// command has run and spoken for itself.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// report tells the user about err, and returns the exit code for it.
func (a *app) report(err error) int {
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	code := exitCode(err)
	if code != exitOK && code != exitInterrupted {
		a.Notef("saysh: %v", err)
	}
	return code
}

func exitCode(err error) int {
	switch {
	case err == nil, errors.Is(err, setup.ErrDeclined):
		return exitOK
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	case is[usageError](err), is[config.Error](err), is[suggest.RequestError](err), is[ask.InputError](err):
		return exitUsage
	case errors.Is(err, setup.ErrNoModel), errors.Is(err, remote.ErrNoModel):
		return exitNoModel
	case is[*model.Error](err):
		return exitGeneration
	case errors.Is(err, model.ErrNoCommand):
		return exitNoCommand
	case is[*safety.RefusedError](err), errors.Is(err, term.ErrNoTerminal):
		return exitRefused
	}
	return exitFailed
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
