package menu

import (
	"slices"
	"strings"
	"testing"

	"saysh/internal/suggest"
)

func TestStagesLeaveOutFlagsAndTakeInSubcommands(t *testing.T) {
	got := stagesOf([]suggest.Part{
		{Part: "git", Meaning: "tracks"}, {Part: "log", Meaning: "shows commits", Detail: true}, {Part: "--all", Meaning: "all", Detail: true},
		{Part: "./mine"},
		{Part: "ps", Meaning: "lists"}, {Part: "a", Meaning: "all", Detail: true}, {Part: "> out", Meaning: "writes", Detail: true},
	})
	if want := []suggest.Part{{Part: "git log", Meaning: "shows commits"}, {Part: "ps", Meaning: "lists"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRevisionsDoNotGrowWithoutEnd(t *testing.T) {
	request := wholeRequest("", "list files")
	if request = wholeRequest(request, "hidden too"); request != "list files, hidden too" {
		t.Errorf("got %q", request)
	}
	if got := wholeRequest(strings.Repeat("x", suggest.MaxRequestBytes), "by size"); got != "by size" {
		t.Errorf("got %d bytes", len(got))
	}
}
