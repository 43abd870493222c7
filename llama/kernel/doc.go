// Package kernel multiplies quantised weights by small batches of activations.
package kernel

//go:generate go run -C gen .
