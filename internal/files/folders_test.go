package files

import (
	"os/user"
	"testing"
)

func TestHomeWithoutTheVariableIsTheAccounts(t *testing.T) {
	account, err := user.Current()
	if err != nil {
		t.Skip("this user has no account:", err)
	}
	t.Setenv("HOME", "")
	if got := Home(); got != account.HomeDir {
		t.Errorf("got %q, want %q", got, account.HomeDir)
	}
}
