// Package files knows where saysh keeps things, and reads and writes them so
// that they stay private to one user.
package files

import (
	"os"
	"os/user"
	"path/filepath"
)

// ConfigDir holds the settings and the guard rules.
// Like its siblings, it names the folder without creating it.
func ConfigDir() string { return xdgDir("XDG_CONFIG_HOME", ".config") }

// DataDir holds the models.
func DataDir() string { return xdgDir("XDG_DATA_HOME", ".local/share") }

// StateDir holds the history, the logs and the undo store.
func StateDir() string { return xdgDir("XDG_STATE_HOME", ".local/state") }

// CacheDir holds what can be rebuilt.
func CacheDir() string { return xdgDir("XDG_CACHE_HOME", ".cache") }

// RuntimeDir holds the resident's socket.
func RuntimeDir() string {
	if base := os.Getenv("XDG_RUNTIME_DIR"); filepath.IsAbs(base) {
		return filepath.Join(base, "saysh")
	}
	return StateDir()
}

// Home returns the user's home folder, or "/" for a user who has none.
// A service or `env -i` may lack $HOME, and then the account names it.
func Home() string {
	if home, err := os.UserHomeDir(); err == nil {
		return home
	}
	if account, err := user.Current(); err == nil && account.HomeDir != "" {
		return account.HomeDir
	}
	return "/"
}

func xdgDir(variable, underHome string) string {
	base := os.Getenv(variable)
	if !filepath.IsAbs(base) {
		base = filepath.Join(Home(), underHome)
	}
	return filepath.Join(base, "saysh")
}
