package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/schollz/progressbar/v3"

	"saysh/internal/files"
	"saysh/internal/term"
)

const offlineHint = "`saysh setup --print-urls` says how to bring the files from another machine"

// A need is a file of a model that is not installed, or not intact.
type need struct {
	pin
	copy string // where another program keeps it, if one does
}

// partPath is where a download waits until it is whole and verified.
func (p pin) partPath() string { return filepath.Join(incomingDir(), p.sha256+".part") }

func (in Installer) install(ctx context.Context, e entry) error {
	hub, err := hubFromEnvironment()
	if err != nil {
		return err
	}
	var needs []need
	for _, file := range e.files {
		if file.verify(ctx, e.path(file)) != nil {
			needs = append(needs, need{file, findCopy(ctx, e, file)})
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	toDownload, toStore := in.describe(hub, e, needs)
	if in.DryRun {
		return nil
	}
	if err := requireSpace(modelsDir(), toStore); err != nil {
		return err
	}
	if toDownload > 0 {
		if hubOffline() {
			return fmt.Errorf("HF_HUB_OFFLINE is set, and %s is not on this machine\n%s", e.name, offlineHint)
		}
		if err := in.confirm(ctx, "Download "+formatSize(toDownload)+"?", true); err != nil {
			return err
		}
	}
	return in.exclusively(ctx, func() error {
		for _, need := range needs {
			if err := in.fetch(ctx, hub, e, need); err != nil {
				return err
			}
		}
		return in.finish(ctx, e.name)
	})
}

// describe shows the plan, and returns how many bytes it downloads and how many
// it adds to the disk.
func (in Installer) describe(hub hub, e entry, needs []need) (toDownload, toStore int64) {
	in.Streams.Notef("Model     %s: %s\nLicence   %s", e.name, e.about, e.licence)
	for _, need := range needs {
		if need.copy != "" {
			toStore += need.size
			in.Streams.Notef("Reuse     %s (%s)", term.VisibleLine(need.copy), formatSize(need.size))
			continue
		}
		left, amount := need.size, formatSize(need.size)
		if have := sizeOf(need.partPath()); have > 0 && have <= need.size {
			left, amount = need.size-have, formatSize(need.size-have)+" left of "+amount
		}
		toDownload, toStore = toDownload+left, toStore+left
		in.Streams.Notef("Download  %s (%s)", need.name, amount)
	}
	if toDownload > 0 {
		in.Streams.Notef("From      %s", hub.endpoint.JoinPath(e.repo).Redacted())
	}
	if e.name == Tiny && !files.Exists(mergedPath()) {
		toStore += mergedSize
	}
	if toStore == 0 {
		in.Streams.Notef("Verified  %s", term.VisibleLine(e.dir()))
	} else {
		in.Streams.Notef("Store     %s in %s", formatSize(toStore), term.VisibleLine(modelsDir()))
	}
	return toDownload, toStore
}

func (in Installer) fetch(ctx context.Context, hub hub, e entry, need need) (err error) {
	if need.verify(ctx, e.path(need.pin)) == nil { // a setup that we waited for got it
		return nil
	}
	if need.copy != "" {
		err = need.saveFile(ctx, need.copy, need.partPath())
	} else {
		err = in.download(ctx, hub, e, need.pin)
	}
	if err != nil {
		return err
	}
	return place(need.partPath(), e.path(need.pin))
}

func (p pin) saveFile(ctx context.Context, source, path string) error {
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer file.Close()
	return p.save(ctx, file, path)
}

func (in Installer) download(ctx context.Context, hub hub, e entry, file pin) error {
	onTerminal := term.IsTerminal(in.Streams.Err)
	if !onTerminal {
		in.Streams.Notef("Downloading %s.", file.name)
	}
	bar := progressbar.NewOptions64(file.size,
		progressbar.OptionSetWriter(in.Streams.Err), progressbar.OptionSetVisibility(onTerminal),
		progressbar.OptionSetDescription(file.name), progressbar.OptionShowBytes(true), progressbar.OptionSetWidth(12),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	err := download{
		hub: hub, address: hub.url(e, file), file: file, path: file.partPath(),
		progress: func(bytes int64) { bar.Set64(bytes) },
		note: func(format string, args ...any) {
			bar.Clear()
			in.Streams.Notef(format, args...)
		},
	}.run(ctx)
	bar.Clear()

	hint := offlineHint
	switch {
	case ctx.Err() != nil && sizeOf(file.partPath()) > 0:
		in.Streams.Notef("\nInterrupted. To resume: %s", e.installCommand())
		return err
	case err == nil || ctx.Err() != nil || diskFull(err):
		return err
	case errors.Is(err, errWebPage):
		hint = "a proxy or a sign-in page may be in the way; " + hint
	case errors.Is(err, errChecksum):
		hint = "the download was discarded; try again, or check HF_ENDPOINT and any proxy"
	case sizeOf(file.partPath()) > 0:
		hint = "run setup again to resume"
	}
	return fmt.Errorf("cannot download %q from %s: %w\n%s", file.name, hub.endpoint.Host, err, hint)
}
