//go:build !linux

package sandbox

import (
	"context"
	"fmt"
	"os/exec"
)

func needsLinux() error { return fmt.Errorf("%w: that needs Linux", ErrUnavailable) }

func serve(string) int { return 1 }

func probe(Tier) error { return needsLinux() }

func (Confinement) startFenced(*exec.Cmd) error { return needsLinux() }

// Run reports that this system has no overlay.
func (Overlay) Run(*exec.Cmd) (int, error) { return 0, needsLinux() }

// Run reports that this system has no jail.
func (Jail) Run(context.Context, string) (Result, error) { return Result{}, needsLinux() }
