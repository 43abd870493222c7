package gguf

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
)

// The faults that Check finds.
var (
	ErrNotGGUF   = errors.New("is not a GGUF model")
	ErrTruncated = errors.New("is cut short")
)

// Check makes sure that path is a GGUF file that holds all of its tensors. It
// reads only the header, which takes a few milliseconds.
func Check(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%q %w: it is no regular file", path, ErrNotGGUF)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := check(file, info.Size()); err != nil {
		return fmt.Errorf("%q %w", path, err)
	}
	return nil
}

func check(file io.Reader, size int64) error {
	h := header{r: bufio.NewReaderSize(file, 64<<10), size: size}
	start, _ := h.r.Peek(64)
	if bytes.HasPrefix(bytes.TrimSpace(start), []byte("<")) {
		return fmt.Errorf("%w: it is a web page", ErrNotGGUF)
	}
	if !bytes.HasPrefix(start, []byte(magic)) {
		return ErrNotGGUF
	}
	h.skip(int64(len(magic)))
	if v := h.number(4); h.err == nil && v != 2 && v != version {
		return fmt.Errorf("%w of a known version: it says %d", ErrNotGGUF, v)
	}
	tensors, pairs := h.number(8), h.number(8)
	alignment := h.skipMetadata(pairs)
	data := h.dataSize(tensors)
	if h.err != nil {
		return h.err
	}
	if tensors == 0 {
		return fmt.Errorf("%w: it has no weights", ErrNotGGUF)
	}
	if whole := alignUp(h.offset, alignment) + data; size < whole {
		return fmt.Errorf("%w: it has %d of %d bytes", ErrTruncated, size, whole)
	}
	return nil
}

// A header reads the start of a file. After an error it gives only zeros.
type header struct {
	r            *bufio.Reader
	offset, size int64
	err          error
}

// maxNumber is above any real count or offset, and low enough that sums and
// byte sizes cannot overflow.
const maxNumber = 1 << 48

func (h *header) require(ok bool) {
	if !ok && h.err == nil {
		h.err = fmt.Errorf("%w: its header is damaged", ErrNotGGUF)
	}
}

func (h *header) skip(n int64) {
	if h.err != nil {
		return
	}
	if h.offset += n; h.offset > h.size {
		h.err = fmt.Errorf("%w: it ends within its header", ErrTruncated)
	} else if _, err := h.r.Discard(int(n)); err != nil {
		h.err = fmt.Errorf("cannot be read: %w", err)
	}
}

func (h *header) number(width int) int64 {
	var raw [8]byte
	next, _ := h.r.Peek(width)
	copy(raw[:], next)
	h.skip(int64(width))
	n := le.Uint64(raw[:])
	if h.require(n < maxNumber); h.err != nil {
		return 0
	}
	return int64(n)
}

// skipMetadata returns the alignment of the tensors' data.
func (h *header) skipMetadata(pairs int64) int64 {
	const alignmentKey = "general.alignment"
	alignment := int64(defaultAlignment)
	for ; pairs > 0 && h.err == nil; pairs-- {
		length := h.number(8)
		key, _ := h.r.Peek(len(alignmentKey))
		isAlignment := length == int64(len(key)) && string(key) == alignmentKey
		h.skip(length)
		switch kind := h.number(4); {
		case kind == kindArray:
			h.skipValues(h.number(4), h.number(8))
		case kind == kindUint32 && isAlignment:
			alignment = h.number(4)
			h.require(alignment > 0)
		default:
			h.skipValues(kind, 1)
		}
	}
	return alignment
}

func (h *header) skipValues(kind, count int64) {
	widths := [...]int64{1, 1, 2, 2, 4, 4, 4, 1, kindString: 0, kindArray: 0, 8, 8, 8}
	switch {
	case kind == kindString:
		for ; count > 0 && h.err == nil; count-- {
			h.skip(h.number(8))
		}
	case kind < int64(len(widths)) && kind != kindArray:
		h.skip(count * widths[kind])
	default:
		h.require(false)
	}
}

// dataSize reads the list of tensors and returns where the last one ends.
func (h *header) dataSize(tensors int64) (end int64) {
	for ; tensors > 0 && h.err == nil; tensors-- {
		h.skip(h.number(8))
		dimensions, weights := h.number(4), 1.0
		h.require(dimensions <= 4)
		for range min(dimensions, 4) {
			weights *= float64(h.number(8))
		}
		h.require(weights < maxNumber)
		size := Type(h.number(4)).size(int64(math.Min(weights, maxNumber)))
		end = max(end, h.number(8)+size)
	}
	return end
}
