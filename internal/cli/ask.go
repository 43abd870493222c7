package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"saysh/internal/ask"
	"saysh/internal/config"
	"saysh/internal/term"
	"saysh/model"
	"saysh/model/local"
	"saysh/setup"
)

// askName is the subcommand, and a name for the binary that means the same.
const askName = "ask"

func (a *app) askCommand() subcommand {
	return subcommand{maxWords: anyWords, Command: &urfave.Command{
		Name:  askName,
		Usage: "answer a question in prose; what is piped in is its context",
		UsageText: `saysh ask what is a zombie process
cat error.log | saysh ask what went wrong`,
		Flags:  a.modelFlags(),
		Action: func(c *urfave.Context) error { return a.ask(c.Context) },
	}}
}

func (a *app) ask(ctx context.Context) error {
	settings, err := a.settings()
	if err != nil {
		return err
	}
	question := ask.Question{Text: strings.Join(a.words, " "), Sampling: sampling(settings)}
	if !term.IsTerminal(a.In) {
		if question.Input, err = ask.ReadInput(ctx, a.In); err != nil {
			return err
		}
	}
	if err := question.Check(); err != nil {
		return err
	}
	m, err := a.openChatModel(ctx)
	if err != nil {
		return err
	}
	defer m.Close()
	return a.answer(ctx, m, question)
}

func (a *app) answer(ctx context.Context, m model.Model, question ask.Question) error {
	conversation, cut, err := question.Prompt(ctx, m)
	if err != nil {
		return err
	}
	if cut != "" {
		a.Notef("The input is too long: %s.", cut)
	}
	return a.printAnswer(ctx, m, conversation)
}

func (a *app) printAnswer(ctx context.Context, m model.Model, conversation model.Conversation) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	spoke, toPerson := false, term.IsTerminal(a.Out)
	write := func(text string) {
		if spoke = true; toPerson {
			text = term.Visible(strings.ReplaceAll(text, "\r\n", "\n"))
		}
		if _, err := io.WriteString(a.Out, text); err != nil {
			stop(err)
		}
	}
	cutOff, err := ask.Answer(ctx, m, conversation, write)
	if spoke {
		write("\n")
	}
	if ctx.Err() != nil && !errors.Is(context.Cause(ctx), context.Canceled) {
		return context.Cause(ctx)
	}
	if cutOff {
		a.Notef("The answer was cut off at %d tokens, or where it began to repeat itself. The max_tokens setting raises the limit.", conversation.MaxTokens)
	}
	return err
}

// chatModel is configuredModel for prose. A model that writes only commands
// gives way to another that is installed, or else to tiny's base.
func (a *app) chatModel(ctx context.Context) (model.Model, error) {
	return a.backend(ctx, func(file setup.Model, settings *config.Settings) (model.Model, error) {
		if local.CanChat(file.Path, file.Profile) {
			return a.builtinModel(file, settings), nil
		}
		if settings.Source("model") == config.Default {
			for _, name := range setup.Installed() {
				if other, err := setup.Locate(name); err == nil && local.CanChat(other.Path, other.Profile) {
					return a.builtinModel(other, settings), nil
				}
			}
		}
		path, err := setup.UntunedTiny(ctx)
		if errors.Is(err, setup.ErrNoModel) {
			return nil, fmt.Errorf("%s writes only commands, and %w", file.Name, err)
		} else if err != nil {
			return nil, err
		}
		a.Notef("Answering with tiny's untuned base. It is very small and often wrong: `saysh setup --size %s` or `saysh --init` gets a better one.", setup.Default)
		base := a.builtinModel(setup.Model{Path: path}, settings)
		base.Dir = "" // it loads quickly, and the resident keeps the model for commands
		return base, nil
	})
}
