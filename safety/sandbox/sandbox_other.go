//go:build !linux

package sandbox

import (
	"context"
	"fmt"
)

func needsLinux() error { return fmt.Errorf("%w: that needs Linux", ErrUnavailable) }

func serve() int { return 1 }

// Run reports that this system has no jail.
func (Jail) Run(context.Context, string) (Result, error) { return Result{}, needsLinux() }
