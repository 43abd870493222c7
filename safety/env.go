package safety

import (
	"cmp"
	"io/fs"
	"os"
	"os/user"
	"strings"

	"saysh/internal/files"
)

// Env is the place where a command would run. The zero Env is an empty
// machine with the user "user" in the folder /home/user/work.
type Env struct {
	Dir  string // the working folder, absolute
	Home string
	User string
	// Vars are the variables that are set. HOME, USER and PWD come from the fields above.
	Vars map[string]string
	// FS is the file system, rooted at "/": a fstest.MapFS with the key
	// "home/sam/notes.txt" holds /home/sam/notes.txt. Nil is an empty one.
	FS fs.FS
}

// CurrentEnv describes this process.
func CurrentEnv() Env { return EnvIn("") }

// EnvIn describes this process as if it were in dir. Empty means where it is.
func EnvIn(dir string) Env {
	env := Env{Home: files.Home(), User: os.Getenv("USER"), Vars: map[string]string{}, FS: hostFS{}}
	if env.Dir = dir; dir == "" {
		env.Dir = workingDir()
	}
	if env.User == "" {
		if u, err := user.Current(); err == nil {
			env.User = u.Username
		}
	}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		env.Vars[name] = value
	}
	return env
}

// workingDir also names a folder that was deleted, since ".." still leads out of it.
func workingDir() string {
	if dir, err := os.Getwd(); err == nil {
		return dir
	}
	dir, _ := os.Readlink("/proc/self/cwd")
	return cmp.Or(strings.TrimSuffix(dir, " (deleted)"), os.Getenv("PWD"), "/")
}

func (e Env) withDefaults() Env {
	e.User = cmp.Or(e.User, "user")
	e.Home = cleanPath(cmp.Or(e.Home, "/home/"+e.User))
	e.Dir = cleanPath(cmp.Or(e.Dir, e.Home+"/work"))
	return e
}

// hostFS is os.DirFS("/") without its refusal of names that are not UTF-8.
type hostFS struct{}

func (hostFS) Open(name string) (fs.File, error)      { return os.Open("/" + name) }
func (hostFS) Stat(name string) (fs.FileInfo, error)  { return os.Stat("/" + name) }
func (hostFS) Lstat(name string) (fs.FileInfo, error) { return os.Lstat("/" + name) }
func (hostFS) ReadLink(name string) (string, error)   { return os.Readlink("/" + name) }
