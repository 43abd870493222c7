package setup

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"saysh/internal/files"
)

// findCopy returns a copy of a pinned file that another program keeps, or "".
// Only the checksum counts, as any model may lie under a familiar name.
func findCopy(ctx context.Context, e entry, file pin) string {
	cache := cmp.Or(os.Getenv("HF_HUB_CACHE"), filepath.Join(hubHome(), "hub"))
	repo := filepath.Join(cache, "models--"+strings.ReplaceAll(e.repo, "/", "--"))
	ollama := cmp.Or(os.Getenv("OLLAMA_MODELS"), filepath.Join(files.Home(), ".ollama", "models"))
	for _, path := range slices.Concat(
		matching(filepath.Join(filepath.Dir(files.DataDir()), "whatisit", "models"), "*.gguf"),
		matching(filepath.Join(files.Home(), ".local", "share", "whatisit", "models"), "*.gguf"),
		matching(repo, "blobs/"+file.sha256),
		matching(repo, "snapshots/*/"+file.name), // the blobs of small files are named by git's hash
		matching(ollama, "blobs/sha256-"+file.sha256),
	) {
		if file.verify(ctx, path) == nil {
			return path
		}
	}
	return ""
}
