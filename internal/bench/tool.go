package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"saysh/internal/testmodel"
)

// A tool is one side of the race, with a home folder of its own.
type tool struct {
	binary string
	home   string
	env    []string
}

// A setting is what both sides run with.
type setting struct {
	model   string
	threads int
	avx2    bool
}

func newTool(binary string, env ...string) (*tool, error) {
	home, err := os.MkdirTemp("", "bench")
	return &tool{binary, home, append(env, "HOME="+home, "PATH="+os.Getenv("PATH"), "LANG=C.UTF-8")}, err
}

func newSaysh(binary string, s setting) (*tool, error) {
	kernels := "auto"
	if s.avx2 {
		kernels = "avx2"
	}
	return newTool(binary, "SAYSH_MODEL="+s.model, "SAYSH_THREADS="+strconv.Itoa(s.threads), "SAYSH_KERNELS="+kernels)
}

func newPeer(s setting) (*tool, error) {
	artefact := testmodel.NativeServer
	if s.avx2 {
		artefact = testmodel.AVX2Server
	}
	server, err := artefact.Find()
	if err != nil {
		return nil, err
	}
	binary, err := testmodel.Peer.Find()
	if err != nil {
		return nil, err
	}
	peer, err := newTool(binary, "WHATISIT_MODEL="+s.model, "WHATISIT_LLAMA_SERVER="+server)
	if err == nil {
		_, _, err = peer.run("config", "--set", "update_check=false", "threads="+strconv.Itoa(s.threads))
	}
	return peer, err
}

// run returns what the tool printed and how long its whole process took.
func (t *tool) run(args ...string) (string, time.Duration, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(t.binary, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = t.home, t.env, &stdout, &stderr
	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)
	const noUsableCommand = 5 // in both tools: an answer like any other, for timing
	if err != nil && cmd.ProcessState.ExitCode() != noUsableCommand {
		return "", 0, fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return strings.TrimSpace(stdout.String()), elapsed, nil
}

// stop ends the tool's background process, and waits until it has gone.
func (t *tool) stop() error {
	_, _, err := t.run("stop")
	for range 500 {
		if t.memory() == 0 {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	return err
}

// memory returns the resident bytes of the tool's background processes, which
// are those with its home folder among their arguments.
func (t *tool) memory() (total int) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		if arguments, _ := os.ReadFile(process + "/cmdline"); bytes.Contains(arguments, []byte(t.home)) {
			var size, resident int
			pages, _ := os.ReadFile(process + "/statm")
			fmt.Sscan(string(pages), &size, &resident)
			total += resident * os.Getpagesize()
		}
	}
	return total
}

func (t *tool) close() {
	t.stop()
	os.RemoveAll(t.home)
}
