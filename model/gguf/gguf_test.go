package gguf

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func ones(name string, kind Type, rows, columns int) Tensor {
	return Tensor{name, []int{rows, columns}, kind, func(emit func([]float32) error) (err error) {
		for range rows {
			err = errors.Join(err, emit(slices.Repeat([]float32{1}, columns)))
		}
		return err
	}}
}

func TestCheckAcceptsWholeFilesOnly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		metadata := Metadata{"words": rapid.SliceOf(rapid.String()).Draw(t, "words"), "ids": rapid.SliceOf(rapid.Int32()).Draw(t, "ids"),
			"general.alignment": uint32(defaultAlignment), "text": rapid.String().Draw(t, "text"), "yes": true, "real": float32(1)}
		var tensors []Tensor
		for i, kind := range rapid.SliceOf(rapid.SampledFrom([]Type{F32, F16, Q8_0})).Draw(t, "types") {
			tensors = append(tensors, ones(fmt.Sprint(i), kind, 1+i%3, BlockSize))
		}
		var out bytes.Buffer
		if err := Write(&out, metadata, append(tensors, ones("unpadded", F32, 2, 8))); err != nil {
			t.Fatal(err)
		}
		if err := check(bytes.NewReader(out.Bytes()), int64(out.Len())); err != nil {
			t.Fatal(err)
		}
		cut := rapid.IntRange(len(magic), out.Len()-1).Draw(t, "cut")
		if err := check(bytes.NewReader(out.Bytes()[:cut]), int64(cut)); !errors.Is(err, ErrTruncated) {
			t.Fatalf("%d of %d bytes: %v", cut, out.Len(), err)
		}
	})
}

func TestCheckNamesWhatAFileIs(t *testing.T) {
	for content, want := range map[string]string{
		"":                        "is not a GGUF model",
		"\n<!DOCTYPE html><html>": "a web page",
		"GGUF\x09\x00\x00\x00":    "it says 9",
		"GGUF\x03\x00\x00\x00" + strings.Repeat("\x00", 16): "no weights",
		"GGUF\x03\x00\x00\x00" + strings.Repeat("\xff", 16): "damaged",
	} {
		path := filepath.Join(t.TempDir(), "m.gguf")
		os.WriteFile(path, []byte(content), 0o600)
		if err := Check(path); !errors.Is(err, ErrNotGGUF) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
	if err := Check(t.TempDir()); !errors.Is(err, ErrNotGGUF) {
		t.Errorf("a folder: %v", err)
	}
}

func TestQ8RoundsHalvesAwayFromZero(t *testing.T) {
	row := append([]float32{-127, 0.5, -0.5, 2.5, 0.49}, make([]float32, 2*BlockSize-5)...)
	want := append([]byte{0x00, 0x3c, 0x81, 1, 0xff, 3}, make([]byte, 2*34-6)...)
	if got := Q8_0.appendRow(nil, row); !bytes.Equal(got, want) {
		t.Errorf("got % x", got)
	}
}

func FuzzCheck(f *testing.F) {
	var out bytes.Buffer
	Write(&out, Metadata{"words": []string{"a"}, "general.alignment": uint32(32)}, []Tensor{ones("w", Q8_0, 1, BlockSize)})
	f.Add(out.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := check(bytes.NewReader(data), int64(len(data))); err != nil && !errors.Is(err, ErrNotGGUF) && !errors.Is(err, ErrTruncated) {
			t.Errorf("unexplained error: %v", err)
		}
	})
}
