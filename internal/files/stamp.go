package files

import (
	"fmt"
	"os"
	"sync"
	"syscall"
)

// Stamp returns a text that changes whenever the file at path is changed or
// replaced, without reading the file.
func Stamp(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(info.Sys().(*syscall.Stat_t).Ino, info.Size(), info.ModTime().UnixNano()), nil
}

// BinaryStamp is the Stamp of the running program, as it was when first asked for.
var BinaryStamp = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	return Stamp(path)
})
