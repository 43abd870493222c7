package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"saysh/internal/config"
	"saysh/internal/files"
	"saysh/internal/term"
	"saysh/model/local"
	"saysh/model/resident"
	"saysh/setup"
)

func (a *app) doctorCommand() subcommand {
	return subcommand{Command: &urfave.Command{
		Name:   "doctor",
		Usage:  "check the build, the model and saysh's files, and say how to fix what is wrong",
		Flags:  a.modelFlags(),
		Action: func(c *urfave.Context) error { return a.doctor(c.Context) },
	}}
}

func (a *app) doctor(ctx context.Context) error {
	findings := append([]setup.Finding{{Topic: "version", Detail: version()}}, setup.CheckMachine(buildName())...)
	settings, err := a.backendSettings()
	if err != nil {
		settings = config.Defaults()
		findings = append(findings, fault("settings", err, "saysh config  # after correcting what is named here"))
	}
	threads, why := local.Threads(settings.Threads)
	findings = append(findings, setup.Finding{Topic: "threads", Detail: fmt.Sprintf("%d, %s", threads, why)})
	findings = slices.Concat(findings, a.modelFindings(ctx, settings), []setup.Finding{residentFinding()}, sandboxFindings(settings), setup.CheckPermissions())
	if err := ctx.Err(); err != nil {
		return err
	}
	return a.printFindings(findings)
}

func (a *app) modelFindings(ctx context.Context, settings *config.Settings) []setup.Finding {
	if usesServer(settings, settings.Model) {
		return a.serverFindings(ctx, settings)
	}
	return setup.CheckModel(ctx, settings.Model, unsetModelCommand(settings))
}

func residentFinding() setup.Finding {
	status, err := resident.Inspect(files.RuntimeDir())
	switch {
	case errors.Is(err, resident.ErrNotRunning):
		return setup.Finding{Topic: "resident", Detail: "not running; the next request starts it"}
	case err != nil:
		return fault("resident", err, "saysh stop")
	case status.Model == "":
		return setup.Finding{Topic: "resident", Detail: fmt.Sprintf("process %d, with no model loaded", status.PID)}
	}
	return setup.Finding{Topic: "resident", Detail: fmt.Sprintf("process %d, threads %d, %s", status.PID, status.Threads, status.Model)}
}

// fault prefers the command that the error itself suggests.
func fault(topic string, err error, fix string) setup.Finding {
	detail, suggested, _ := strings.Cut(err.Error(), "\ntry: ")
	return setup.Finding{Topic: topic, Detail: strings.ReplaceAll(detail, "\n", "; "), Fix: cmp.Or(suggested, fix)}
}

func (a *app) printFindings(findings []setup.Finding) error {
	var report strings.Builder
	var outcome error
	for _, f := range findings {
		mark, fix := term.Paint(a.Out, term.Green, "ok   "), ""
		if f.Fix != "" {
			mark, outcome = term.Paint(a.Out, term.Red, "FAULT"), exitStatus(exitFailed)
			fix = fmt.Sprintf("%5s  %-11s  %s\n", "", "fix:", term.VisibleLine(f.Fix))
		}
		fmt.Fprintf(&report, "%s  %-11s  %s\n%s", mark, f.Topic, term.VisibleLine(f.Detail), fix)
	}
	_, err := fmt.Fprint(a.Out, report.String())
	return cmp.Or(err, outcome)
}
