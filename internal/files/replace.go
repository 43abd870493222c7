package files

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// Replace puts what write writes at path in one step, as a new file with mode
// less the umask. After an error, path is as it was.
func Replace(path string, mode fs.FileMode, write func(io.Writer) error) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(mode))
	if err != nil {
		if onPath, ok := errors.AsType[*fs.PathError](err); ok {
			onPath.Path = path // the temporary name means nothing to the user
		}
		return err
	}
	defer file.Cleanup()
	if err := write(file); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}
