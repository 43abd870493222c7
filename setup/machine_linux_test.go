package setup

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"testing/fstest"
)

func TestCgroupLimit(t *testing.T) {
	for groups, want := range map[string]int64{"0::/a/b\n": 300, "0::/\n": 1000, "3:cpu:/a\n2:memory:/old\n": 200, "": 1000} {
		root := fstest.MapFS{
			"proc/self/cgroup":                               {Data: []byte(groups)},
			"sys/fs/cgroup/a/b/memory.max":                   {Data: []byte("max\n")},
			"sys/fs/cgroup/a/memory.max":                     {Data: []byte("300\n")},
			"sys/fs/cgroup/memory/old/memory.limit_in_bytes": {Data: []byte("200\n")},
		}
		if got := cgroupLimit(root, 1000); got != want {
			t.Errorf("%q: got %d, want %d", groups, got, want)
		}
	}
}

// TestFullDisk runs itself again in namespaces where it may mount a small disk.
func TestFullDisk(t *testing.T) {
	if os.Getenv("IN_MOUNT_NAMESPACE") == "" {
		if err := exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", t.TempDir()).Run(); err != nil {
			t.Skipf("unshare cannot mount a tmpfs here: %v", err)
		}
		t.Setenv("IN_MOUNT_NAMESPACE", "1")
		if output, err := exec.Command("unshare", "-rm", os.Args[0], "-test.run=^TestFullDisk$").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	w := newWorld(t)
	w.must(syscall.Mount("tmpfs", w.home, "tmpfs", 0, "size=1m,mode=700"))
	defer syscall.Unmount(w.home, syscall.MNT_DETACH)
	w.must(w.Install(t.Context(), "3b"))
	defer w.snapshot()()

	filler := filepath.Join(w.home, "filler")
	defer os.Remove(filler)
	w.faults = append(w.faults, func(reply http.ResponseWriter, r *http.Request) {
		os.WriteFile(filler, make([]byte, 400_000), 0o600)
		w.serve(reply, r)
	})
	w.fails(w.Install(t.Context(), Default), "is full")
	w.fails(w.Install(t.Context(), Default), "not enough disk space")
	w.has("", "3b")
}
