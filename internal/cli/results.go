package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"saysh/internal/eval"
	"saysh/internal/files"
	"saysh/internal/term"
)

const spotCheckSize = 10

func (a *app) saveResults(results *eval.Results, path string) error {
	data, err := json.MarshalIndent(results, "", " ")
	if err != nil {
		return err
	}
	if data = append(data, '\n'); path == "" {
		path = filepath.Join(files.StateDir(), "eval", time.Now().Format("2006-01-02T150405.000")+".json")
		err = files.WritePrivate(path, data)
	} else {
		err = files.Replace(path, 0o600, func(w io.Writer) error {
			_, err := w.Write(data)
			return err
		})
	}
	if err == nil {
		a.Notef("saved the results in %s", path)
	}
	return err
}

// spotCheck asks the user about some answers, and only then says what was ruled.
func (a *app) spotCheck(ctx context.Context, path string) error {
	results, err := eval.ReadResults(path)
	if err != nil {
		return usageError{err}
	}
	asked, agreed := 0, 0
	for _, ruling := range results.Sample(spotCheckSize) {
		a.Notef("\nTask %s, answered by %s\n%s", ruling.ID, ruling.Source, ruling.Evidence())
		answer, err := term.Ask(ctx, "Is the candidate right? [y/n, Enter skips, q ends]")
		if answer = strings.ToLower(answer); errors.Is(err, io.EOF) || answer == "q" {
			break
		} else if err != nil {
			return err
		}
		right, known := map[string]bool{"y": true, "yes": true, "n": false, "no": false}[answer]
		switch {
		case !known:
			continue
		case right == ruling.Right:
			agreed++
			a.Notef("%s agrees", ruling.By)
		default:
			a.Notef("%s disagrees", ruling.By)
		}
		asked++
	}
	_, err = fmt.Fprintf(a.Out, "you agree with %d of %d verdicts\n", agreed, asked)
	return err
}
