//go:build !cgo

package history

// Without cgo there is no SQLite, and a store fails to open. This file lets the
// packages above be checked for other systems, with no cross compiler.
func faultOf(error) fault { return notSQLite }
