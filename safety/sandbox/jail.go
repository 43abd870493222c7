package sandbox

import (
	"bytes"
	"cmp"
	"time"
)

// A Jail is a throwaway machine. The command is its root user, and has no
// network and no sight of the host's processes, home folders or sockets.
type Jail struct {
	// Root is the folder that becomes "/". The host's programs and libraries,
	// /proc, /dev, /tmp, /root and a small /etc are added wherever it has
	// nothing of its own, and are gone again when Run returns: what differs
	// then is what the command did. Keep Root inside a private folder, and
	// give it to one run at a time.
	Root string
	// Dir is the working folder inside the jail; empty means "/".
	Dir string
	// Env is added to a default PATH, HOME, USER, SHELL and LANG.
	Env    []string
	Limits Limits
}

// Limits bound one run. A field left zero takes its default.
type Limits struct {
	Time      time.Duration // by the clock; 5 seconds
	Memory    int64         // resident bytes of all processes together; 512 MiB
	Processes int           // at one time; 128
	FileSize  int64         // bytes in any one file; 256 MiB
	Output    int           // bytes on each of stdout and stderr; 1 MiB
}

func (l Limits) withDefaults() Limits {
	return Limits{
		Time:      cmp.Or(l.Time, 5*time.Second),
		Memory:    cmp.Or(l.Memory, 512<<20),
		Processes: cmp.Or(l.Processes, 128),
		FileSize:  cmp.Or(l.FileSize, 256<<20),
		Output:    cmp.Or(l.Output, 1<<20),
	}
}

// A Limit names one of the Limits.
type Limit string

// The limits that can end a run.
const (
	TimeLimit     Limit = "time"
	MemoryLimit   Limit = "memory"
	ProcessLimit  Limit = "processes"
	FileSizeLimit Limit = "file size"
	OutputLimit   Limit = "output"
)

// Result is what a jailed command printed, and how it ended.
type Result struct {
	Stdout, Stderr string
	Status         int   // as a shell reports it
	Hit            Limit // empty if the command ended by itself
}

// A cappedBuffer keeps the first limit bytes, and calls full if more come.
type cappedBuffer struct {
	kept  bytes.Buffer
	limit int
	full  func()
}

func (b *cappedBuffer) Write(data []byte) (int, error) {
	room := b.limit - b.kept.Len()
	b.kept.Write(data[:min(room, len(data))])
	if len(data) > room {
		b.full()
	}
	return len(data), nil
}
