package sandbox_test

import (
	"os"
	"testing"

	"saysh/safety/sandbox"
)

func TestMain(m *testing.M) {
	sandbox.Init()
	os.Exit(m.Run())
}
