package tiny

import (
	"fmt"
	"io"
	"strings"
)

// lanes is how many ranks one sweep over a row adds.
const lanes = 8

// A lora is the change B×A that an adapter makes to one matrix.
type lora struct{ a, b *weight }

// readLoras pairs an adapter's tensors, by the name of the matrix that each
// pair changes. It refuses an adapter with anything that does not fit the base.
func readLoras(adapter io.ReaderAt, base map[string]*weight) (map[string]lora, error) {
	weights, err := readWeights(adapter)
	if err != nil {
		return nil, err
	}
	loras := map[string]lora{}
	for name := range weights {
		layer, half, _ := strings.Cut(name, ".lora_")
		target := strings.TrimPrefix(layer, "base_model.model.") + ".weight"
		w, a, b := base[target], weights[layer+".lora_A.weight"], weights[layer+".lora_B.weight"]
		if half != "A.weight" && half != "B.weight" || a == nil || b == nil {
			return nil, fmt.Errorf("tensor %q is not half of a LoRA pair", name)
		}
		if w == nil || a.columns() != w.columns() || b.rows() != w.rows() || a.rows() != b.columns() {
			return nil, fmt.Errorf("tensor %q does not fit the base model", name)
		}
		loras[target] = lora{a, b}
	}
	return loras, nil
}

// adder returns a function that adds row i of B×A to row.
func (l lora) adder() (func(row []float32, i int) error, error) {
	// A is regrouped so that the inner loop reads one stream. Spare lanes stay zero.
	groups := make([][][lanes]float32, (l.a.rows()+lanes-1)/lanes)
	for g := range groups {
		groups[g] = make([][lanes]float32, l.a.columns())
	}
	aRow := make([]float32, l.a.columns())
	for r := range l.a.rows() {
		if err := l.a.readRow(aRow, r); err != nil {
			return nil, err
		}
		for j, x := range aRow {
			groups[r/lanes][j][r%lanes] = x
		}
	}
	bRow := make([]float32, len(groups)*lanes)
	return func(row []float32, i int) error {
		if err := l.b.readRow(bRow, i); err != nil {
			return err
		}
		for g, group := range groups {
			addProducts(row, group, [lanes]float32(bRow[g*lanes:]))
		}
		return nil
	}, nil
}

// addProducts converts each product, which forbids the compiler to fuse it with
// the sum: a fused multiply-add rounds otherwise, and only some CPUs have one.
func addProducts(row []float32, group [][lanes]float32, b [lanes]float32) {
	b0, b1, b2, b3, b4, b5, b6, b7 := b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7]
	group = group[:len(row)]
	for j := range row {
		a := &group[j]
		low := (float32(b0*a[0]) + float32(b1*a[1])) + (float32(b2*a[2]) + float32(b3*a[3]))
		high := (float32(b4*a[4]) + float32(b5*a[5])) + (float32(b6*a[6]) + float32(b7*a[7]))
		row[j] += low + high
	}
}
