package resident

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"saysh/internal/testmodel"
	"saysh/model"
	"saysh/model/local"
)

// The test binary is also the resident.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == Flag {
		if Serve(context.Background(), os.Args[2]) != nil {
			os.Exit(1)
		}
		return
	}
	m.Run()
}

func newDir(t *testing.T, name string) string {
	dir := filepath.Join(t.TempDir(), name)
	t.Cleanup(func() { Stop(dir) })
	return dir
}

func newClient(t *testing.T, dir string) *Client {
	c := &Client{Dir: dir, IdleTimeout: time.Minute, Options: local.Options{Path: testmodel.Tiny.Path(t), Threads: 1}}
	t.Cleanup(func() { c.Close() })
	return c
}

// ask checks that a client gives the answer to its own request.
func ask(t *testing.T, c *Client, number int) {
	t.Helper()
	name := fmt.Sprintf("notes%d.txt", number)
	result, err := c.Translate(t.Context(), model.Query{Request: "print the file " + name})
	if err != nil || !strings.Contains(result.Replies[0].Text, name) {
		t.Errorf("%s: got %+v, %v", name, result.Replies, err)
	}
}

// askResident is ask for an answer that must come from a resident, whose status it returns.
func askResident(t *testing.T, c *Client) Status {
	t.Helper()
	ask(t, c, 1)
	status, err := Inspect(c.Dir)
	if err != nil || c.inProcess.model != nil {
		t.Fatalf("no resident answered: %v", err)
	}
	return status
}

func waitForExit(t *testing.T, pid int) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); syscall.Kill(pid, 0) == nil; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("process %d is still there", pid)
		}
	}
}

func TestTwentyRequestsAtOnceShareOneResident(t *testing.T) {
	dir := newDir(t, "run")
	var clients sync.WaitGroup
	for i := range 20 {
		c := newClient(t, dir)
		clients.Go(func() {
			if ask(t, c, i); c.inProcess.model != nil {
				t.Error("answered in-process")
			}
		})
	}
	clients.Wait()

	residents := 0
	processes, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range processes {
		if arguments, _ := os.ReadFile(path); strings.Contains(string(arguments), dir) {
			residents++
		}
	}
	if info, _ := os.Stat(dir); residents != 1 || info.Mode().Perm() != 0o700 {
		t.Errorf("%d residents, in a folder of mode %v", residents, info.Mode())
	}
}

func TestKilledResidentIsReplaced(t *testing.T) {
	c := newClient(t, newDir(t, "run"))
	first := askResident(t, c)
	syscall.Kill(first.PID, syscall.SIGKILL)
	if askResident(t, c).PID == first.PID {
		t.Error("the same resident answered")
	}
}

func TestNewBinaryEndsTheOldResident(t *testing.T) {
	c := newClient(t, newDir(t, "run"))
	old := askResident(t, c)
	control(c.Dir, call{Binary: "another build"})
	waitForExit(t, old.PID)
	askResident(t, c)
}

func TestChangedOptionsAreHonoured(t *testing.T) {
	c := newClient(t, newDir(t, "run"))
	askResident(t, c)
	c.Options.Path, c.Options.Threads = filepath.Join(t.TempDir(), "link.gguf"), 2
	os.Symlink(testmodel.Tiny.Path(t), c.Options.Path)
	if status := askResident(t, c); status.Threads != 2 || status.Model != c.Options.Path {
		t.Errorf("got %+v", status)
	}

	os.Remove(c.Options.Path)
	os.WriteFile(c.Options.Path, []byte("not a model"), 0o600)
	if _, err := c.Translate(t.Context(), model.Query{Request: "list files"}); !errors.As(err, new(*model.Error)) {
		t.Errorf("a replaced file gave %v", err)
	}
}

func TestInterruptedAnswerFreesTheResident(t *testing.T) {
	c := newClient(t, newDir(t, "run"))
	before := askResident(t, c)
	ctx, cancel := context.WithCancel(t.Context())
	conversation := model.Conversation{Messages: []model.Message{{Role: model.User, Content: "list files"}}}
	if _, err := c.Chat(ctx, conversation, func(string) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if askResident(t, c).PID != before.PID {
		t.Error("the resident did not survive")
	}
}

func TestLongSocketPathAndStop(t *testing.T) {
	c := newClient(t, newDir(t, strings.Repeat("long", 50)))
	status := askResident(t, c)
	if err := Stop(c.Dir); err != nil {
		t.Fatal(err)
	}
	waitForExit(t, status.PID)
	if _, err := os.Stat(filepath.Join(c.Dir, socketName)); err == nil || Stop(c.Dir) != ErrNotRunning {
		t.Error("the socket is still there")
	}
}

func TestIdleResidentExits(t *testing.T) {
	c := newClient(t, newDir(t, "run"))
	status := askResident(t, c)
	c.IdleTimeout = 50 * time.Millisecond
	ask(t, c, 2)
	waitForExit(t, status.PID)
}

func TestAnswersInProcessWhereNoResidentCanRun(t *testing.T) {
	exposed := t.TempDir()
	os.Chmod(exposed, 0o777)
	for _, dir := range []string{"/proc/read-only/saysh", exposed} {
		c := newClient(t, dir)
		if ask(t, c, 1); c.inProcess.model == nil {
			t.Errorf("%s: a resident answered", dir)
		}
	}
}

func TestFrozenResidentDoesNotHangRequests(t *testing.T) {
	t.Parallel()
	c := newClient(t, newDir(t, "run"))
	status := askResident(t, c)
	syscall.Kill(status.PID, syscall.SIGSTOP)
	defer syscall.Kill(status.PID, syscall.SIGCONT)
	// The signal takes effect later, and until then the resident could take the call.
	if _, err := syscall.Wait4(status.PID, nil, syscall.WUNTRACED, nil); err != nil {
		t.Fatal(err)
	}
	ask(t, c, 2)
}

func TestResidentThatFreezesInACallDoesNotHangIt(t *testing.T) {
	t.Parallel()
	c := newClient(t, filepath.Join(t.TempDir(), "run"))
	os.Mkdir(c.Dir, 0o700)
	listener, err := net.Listen("unix", filepath.Join(c.Dir, socketName))
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			gob.NewEncoder(conn).Encode(Status{PID: 1})
			<-t.Context().Done()
		}
	}()
	ask(t, c, 1)
}

func TestSlowResidentIsWaitedFor(t *testing.T) {
	t.Parallel()
	c := newClient(t, newDir(t, "run"))
	askResident(t, c)
	// Opening a pipe blocks the resident for as long as we like.
	c.Options.Path = filepath.Join(t.TempDir(), "slow.gguf")
	syscall.Mkfifo(c.Options.Path, 0o600)
	time.AfterFunc(patience+time.Second, func() {
		if pipe, err := os.OpenFile(c.Options.Path, os.O_RDWR, 0); err == nil {
			os.Remove(c.Options.Path)
			pipe.Close()
		}
	})
	if err := c.Load(t.Context()); err == nil || c.alone.Load() {
		t.Errorf("got %v; gave up on the resident: %v", err, c.alone.Load())
	}
}

func TestResidentHoldsNoDescriptorOfItsStarter(t *testing.T) {
	var pipe [2]int
	syscall.Pipe(pipe[:]) // unlike os.Pipe's, these are inherited
	askResident(t, newClient(t, newDir(t, "run")))
	syscall.Close(pipe[1])
	defer syscall.Close(pipe[0])
	syscall.SetNonblock(pipe[0], true)
	if n, err := syscall.Read(pipe[0], make([]byte, 1)); n != 0 || err != nil {
		t.Errorf("the pipe is still open: %v", err)
	}
}
