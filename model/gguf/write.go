// Package gguf writes and checks files in llama.cpp's model format, without cgo.
package gguf

import (
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"slices"
)

const (
	magic            = "GGUF"
	version          = 3
	defaultAlignment = 32
)

// The kinds of metadata value that are told apart here.
const (
	kindUint32  = 4
	kindInt32   = 5
	kindFloat32 = 6
	kindBool    = 7
	kindString  = 8
	kindArray   = 9
)

// Metadata maps keys to values of type uint32, float32, bool, string, []int32
// or []string.
type Metadata map[string]any

// A Tensor describes a matrix or a vector, and yields its values when asked.
type Tensor struct {
	Name  string
	Shape []int // outermost dimension first, as in safetensors
	Type  Type  // F32, F16 or Q8_0
	// Rows calls emit with each row in order, and stops at the first error.
	Rows func(emit func(row []float32) error) error
}

func (t Tensor) size() int64 {
	values := int64(1)
	for _, n := range t.Shape {
		values *= int64(n)
	}
	return t.Type.size(values)
}

// Write writes a model, holding one row at a time. The same input gives the
// same bytes on every machine.
func Write(w io.Writer, metadata Metadata, tensors []Tensor) error {
	buf := appendHeader(nil, metadata, tensors)
	if _, err := w.Write(pad(buf, int64(len(buf)))); err != nil {
		return err
	}
	for _, t := range tensors {
		err := t.Rows(func(row []float32) error {
			buf = t.Type.appendRow(buf[:0], row)
			_, err := w.Write(buf)
			return err
		})
		if err != nil {
			return err
		}
		if _, err := w.Write(pad(nil, t.size())); err != nil {
			return err
		}
	}
	return nil
}

var le = binary.LittleEndian

func appendHeader(b []byte, metadata Metadata, tensors []Tensor) []byte {
	b = le.AppendUint32(append(b, magic...), version)
	b = le.AppendUint64(le.AppendUint64(b, uint64(len(tensors))), uint64(len(metadata)))
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		b = appendValue(appendString(b, key), metadata[key])
	}
	var offset int64
	for _, t := range tensors {
		b = le.AppendUint32(appendString(b, t.Name), uint32(len(t.Shape)))
		for _, n := range slices.Backward(t.Shape) {
			b = le.AppendUint64(b, uint64(n))
		}
		b = le.AppendUint64(le.AppendUint32(b, uint32(t.Type)), uint64(offset))
		offset = alignUp(offset+t.size(), defaultAlignment)
	}
	return b
}

func appendValue(b []byte, value any) []byte {
	switch v := value.(type) {
	case uint32:
		b = le.AppendUint32(b, kindUint32)
	case float32:
		b = le.AppendUint32(b, kindFloat32)
	case bool:
		b = le.AppendUint32(b, kindBool)
	case []int32:
		b = appendArrayHead(b, kindInt32, len(v))
	case string:
		return appendString(le.AppendUint32(b, kindString), v)
	case []string:
		b = appendArrayHead(b, kindString, len(v))
		for _, s := range v {
			b = appendString(b, s)
		}
		return b
	default:
		panic(fmt.Sprintf("gguf: metadata of type %T", value))
	}
	b, _ = binary.Append(b, le, value) // cannot fail for the types above
	return b
}

func appendArrayHead(b []byte, kind uint32, length int) []byte {
	return le.AppendUint64(le.AppendUint32(le.AppendUint32(b, kindArray), kind), uint64(length))
}

func appendString(b []byte, s string) []byte {
	return append(le.AppendUint64(b, uint64(len(s))), s...)
}

// pad appends the zeros that follow a part of the given size.
func pad(b []byte, size int64) []byte {
	return append(b, make([]byte, alignUp(size, defaultAlignment)-size)...)
}

func alignUp(n, alignment int64) int64 { return (n + alignment - 1) / alignment * alignment }
