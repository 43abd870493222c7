package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"saysh/internal/ask"
	"saysh/internal/fix"
	"saysh/internal/hook"
	"saysh/internal/term"
)

func (a *app) fixCommand() subcommand {
	var o requestOptions
	var given fix.Failure
	return subcommand{Command: &urfave.Command{
		Name:  "fix",
		Usage: "correct the last command that failed, without running it again",
		UsageText: `saysh fix [flags]

make 2>&1 | saysh fix
saysh fix -c 'gti status'`,
		Flags: slices.Concat([]urfave.Flag{
			&urfave.StringFlag{Name: "command", Aliases: []string{"c"}, Usage: "correct `COMMAND` instead", Destination: &given.Command},
			&urfave.IntFlag{Name: "status", Usage: "that command ended with `STATUS`", DefaultText: "not known", Destination: &given.Status},
		}, o.answerFlags(), o.run.flags(), a.modelFlags()),
		Action: func(c *urfave.Context) error { return a.fix(c.Context, given, o) },
	}}
}

func (a *app) fix(ctx context.Context, given fix.Failure, o requestOptions) error {
	if err := o.checkRun(); err != nil {
		return err
	}
	settings, err := a.settings()
	if err != nil {
		return err
	}
	a.journal(settings)
	failure, err := a.failure(ctx, given)
	if err != nil {
		return err
	}
	request, err := requestHere("")
	if err != nil {
		return err
	}
	request.Count, request.Explain = o.count, o.explain
	fixes, err := failure.Suggest(ctx, request, a.suggestOnce)
	if err != nil {
		return err
	}
	if given.Command == "" && !o.quiet && !o.json {
		fmt.Fprintln(a.Err, " ", term.Paint(a.Err, term.Dim, "fixing: "+failure.Command))
	}
	return a.deliver(ctx, failure.Request(request), fixes, o, settings)
}

// failure puts together what the flags, the hook and stdin say went wrong.
func (a *app) failure(ctx context.Context, given fix.Failure) (fix.Failure, error) {
	failure, hooked := hook.LastFailure()
	if failure = failure.PipedFrom(hook.Line()); given.Command != "" {
		failure.Command, failure.Status = given.Command, given.Status
	}
	switch {
	case strings.TrimSpace(failure.Command) != "":
	case hooked:
		return failure, usagef("no command has failed in this shell\nto name one: saysh fix -c 'COMMAND'")
	default:
		return failure, usagef("only the hook can tell which command failed\nload it (see `saysh hook --help`), or name the command: saysh fix -c 'COMMAND'")
	}
	if term.IsTerminal(a.In) {
		return failure, nil
	}
	output, err := ask.ReadInput(ctx, a.In)
	failure.Output = output.Ends()
	return failure, err
}
