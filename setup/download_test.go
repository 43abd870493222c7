package setup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"saysh/internal/files"
)

// breakOff promises the default model, sends 1000 bytes, and calls then.
func (w *world) breakOff(then func(*http.Request)) http.HandlerFunc {
	return func(reply http.ResponseWriter, r *http.Request) {
		reply.Header().Set("Content-Length", fmt.Sprint(len(w.content[defaultFile])))
		reply.Write(w.content[defaultFile][:1000])
		reply.(http.Flusher).Flush()
		then(r)
	}
}

func hangUp(*http.Request) {}

func TestDownloadRecovers(t *testing.T) {
	const rest = "bytes=1000-"
	whole := fakeModel(0)
	for name, c := range map[string]struct {
		part   []byte
		faults func(w *world) []http.HandlerFunc
		asked  []string
	}{
		"from nothing":        {asked: []string{""}},
		"from a part":         {part: whole[:1000], asked: []string{rest}},
		"from a whole part":   {part: whole},
		"from a damaged part": {part: make([]byte, 1000), asked: []string{rest, ""}},
		"from too long a part": {part: append(slices.Clone(whole), 0),
			asked: []string{fmt.Sprintf("bytes=%d-", len(whole)+1), ""}}, // the hub answers 416
		"from 200 to a range": {whole[:1000], func(*world) []http.HandlerFunc { return []http.HandlerFunc{body(whole)} }, []string{rest}},
		"from a wrong range": {whole[:1000], func(*world) []http.HandlerFunc {
			return []http.HandlerFunc{status(206, "Content-Range", "bytes 0-9/10")}
		}, []string{rest, ""}},
		"from a lost connection": {nil, func(w *world) []http.HandlerFunc { return []http.HandlerFunc{w.breakOff(hangUp)} }, []string{"", rest}},
		"from a busy hub": {nil, func(*world) []http.HandlerFunc {
			return []http.HandlerFunc{status(503), status(429)}
		}, []string{"", "", ""}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			if c.part != nil {
				w.write(catalogue[0].files[0].partPath(), c.part)
			}
			if c.faults != nil {
				w.faults = c.faults(w)
			}
			w.must(w.Install(t.Context(), Default))
			w.has("", Default)
			w.asked(c.asked...)
			if files.Exists(incomingDir()) {
				t.Error("the incoming folder was left")
			}
		})
	}
}

func TestStalledDownloadIsResumed(t *testing.T) {
	w := newWorld(t)
	swap(t, &stallTimeout, time.Second)
	w.faults = append(w.faults, w.breakOff(func(r *http.Request) { <-r.Context().Done() }))
	w.must(w.Install(t.Context(), Default))
	w.has("", Default)
	w.says(errStalled.Error())
}

func TestInterruptedDownloadIsResumed(t *testing.T) {
	w := newWorld(t)
	ctx, interrupt := context.WithCancel(t.Context())
	part := catalogue[0].files[0].partPath()
	w.faults = append(w.faults, w.breakOff(func(r *http.Request) {
		for sizeOf(part) < 1000 && r.Context().Err() == nil {
			time.Sleep(time.Millisecond)
		}
		interrupt()
		<-r.Context().Done()
	}))
	if err := w.Install(ctx, ""); !errors.Is(err, context.Canceled) || len(Installed()) > 0 {
		t.Fatalf("got %v, with %v installed", err, Installed())
	}
	w.must(w.Install(t.Context(), ""))
	w.asked("", "bytes=1000-")
	w.says("399 kB left of 400 kB")
}

func TestRateLimitIsWaitedOut(t *testing.T) {
	w := newWorld(t)
	w.faults = append(w.faults, status(429, "RateLimit", `"resolvers";r=0;t=1`))
	start := time.Now()
	w.must(w.Install(t.Context(), Default))
	if waited := time.Since(start); waited < time.Second {
		t.Errorf("waited only %v", waited)
	}
}

func TestFailedDownloadKeepsTheInstall(t *testing.T) {
	flipped := fakeModel(0)
	flipped[5000] ^= 1
	for want, fault := range map[string]http.HandlerFunc{
		"web page":                     body([]byte("\n<!DOCTYPE html><title>Sign in</title>")),
		"wrong checksum":               body(flipped),
		"it has 4 bytes in place of":   body([]byte("GGUF")),
		`403 Forbidden ("GatedRepo")`:  status(403, "X-Error-Code", "GatedRepo"),
		"401 Unauthorized":             status(401, "X-Error-Code", "bad token hf_secret"),
		"asks to wait 1h0m0s":          status(429, "Retry-After", "3600"),
		"503 Service Unavailable":      status(503),
		"416 Requested Range Not Sati": status(416),
	} {
		t.Run(want, func(t *testing.T) {
			w := newWorld(t)
			t.Setenv("HF_TOKEN", "hf_secret")
			w.must(w.Install(t.Context(), "3b"))
			defer w.snapshot()()
			w.faults = slices.Repeat([]http.HandlerFunc{fault}, maxFruitlessAttempts)
			err := w.Install(t.Context(), Default)
			w.fails(err, want)
			if strings.Contains(err.Error()+w.said(), "hf_secret") {
				t.Errorf("the token was shown: %v", err)
			}
		})
	}
}

func TestTokenGoesOnlyToTheHub(t *testing.T) {
	w := newWorld(t)
	w.write(filepath.Join(w.home, ".cache/huggingface/token"), []byte("\ufeffhf_secret\r\n"))
	seen := make(chan http.Header, 2)
	cdn := w.server(func(reply http.ResponseWriter, r *http.Request) { // the same host on another port
		if seen <- r.Header; len(seen) == 1 {
			w.breakOff(hangUp)(reply, r)
		} else {
			w.serve(reply, r)
		}
	})
	w.faults = slices.Repeat([]http.HandlerFunc{status(302, "Location", cdn+"/"+defaultFile+"?signed")}, 2)
	w.must(w.Install(t.Context(), Default))
	w.asked("", "bytes=1000-")
	if got := w.requests[0].Header.Get("Authorization"); got != "Bearer hf_secret" {
		t.Errorf("the hub got %q", got)
	}
	first, second := <-seen, <-seen
	if first.Get("Authorization")+second.Get("Authorization") != "" || second.Get("Range") != "bytes=1000-" {
		t.Errorf("the other server got %v and %v", first, second)
	}
}

func TestRefusedDefaultFallsBackToTiny(t *testing.T) {
	w := newWorld(t)
	w.faults = append(w.faults, status(403), status(403))
	w.fails(w.Install(t.Context(), Default), "403")
	w.asked("")

	w.answer(true)
	w.must(w.Install(t.Context(), ""))
	w.has("", Tiny)
	w.says("The hub refused 1.5b", "saysh setup --size 1.5b", "Download 400 kB?", "Download 20 kB?")
	if want := "/ThorOdinson246/nl2sh-1.5b-Q4_K_M/resolve/36a06980dccf66995c8544aa4e33bf060cb26299/" + defaultFile; w.requests[0].URL.Path != want {
		t.Errorf("asked for %s", w.requests[0].URL)
	}
}

func TestSmallMachineGetsTiny(t *testing.T) {
	w := newWorld(t)
	memoryForDefault = memoryLimit() + 1
	w.must(w.Install(t.Context(), ""))
	w.has("", Tiny)
	w.says("too little for 1.5b")
}

func TestNothingHappensWithoutConsent(t *testing.T) {
	w := newWorld(t)
	defer w.snapshot()()
	defer w.asked()
	w.answer(false)
	if err := w.Install(t.Context(), "3B"); !errors.Is(err, ErrDeclined) {
		t.Errorf("got %v", err)
	}
	w.says("NON-COMMERCIAL")

	w.Confirm, w.DryRun = nil, true
	w.must(w.Install(t.Context(), ""))
	w.must(w.Adopt(t.Context(), smallBase, "", true))

	var urls bytes.Buffer
	w.must(PrintURLs(&urls, ""))
	for _, e := range catalogue {
		for _, file := range e.files {
			for _, want := range []string{os.Getenv("HF_ENDPOINT") + "/" + e.repo, file.name, file.sha256, fmt.Sprint(file.size)} {
				if !strings.Contains(urls.String(), want) {
					t.Errorf("%q is not in:\n%s", want, &urls)
				}
			}
		}
	}

	w.DryRun = false
	t.Setenv("HF_HUB_OFFLINE", "true")
	w.fails(w.Install(t.Context(), ""), "HF_HUB_OFFLINE")
}

func TestTwoSetupsDownloadOnce(t *testing.T) {
	w := newWorld(t)
	w.faults = append(w.faults, func(reply http.ResponseWriter, r *http.Request) {
		for !strings.Contains(w.said(), "Waiting for another") && r.Context().Err() == nil {
			time.Sleep(time.Millisecond)
		}
		w.serve(reply, r)
	})
	results := make(chan error)
	for range 2 {
		go func() { results <- w.Install(t.Context(), Default) }()
	}
	w.must(errors.Join(<-results, <-results))
	w.has("", Default)
	w.asked("")
}

func TestCopiesOfOtherProgramsAreReused(t *testing.T) {
	for _, place := range []string{
		".local/share/whatisit/models/renamed.gguf",
		".cache/huggingface/hub/models--ThorOdinson246--nl2sh-1.5b-Q4_K_M/blobs/SUM",
		".cache/huggingface/hub/models--ThorOdinson246--nl2sh-1.5b-Q4_K_M/snapshots/abc/" + defaultFile,
		".ollama/models/blobs/sha256-SUM",
	} {
		w := newWorld(t)
		w.answer(false)
		w.write(filepath.Join(w.home, ".local/share/whatisit/models", defaultFile), fakeModel(9))
		theirs := w.write(filepath.Join(w.home, strings.Replace(place, "SUM", catalogue[0].files[0].sha256, 1)), w.content[defaultFile])
		w.must(w.Install(t.Context(), Default))
		w.must(os.Remove(theirs))
		w.has("", Default)
		w.asked()
	}
}
