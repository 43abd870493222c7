package intent

import "testing"

func TestFollowsUp(t *testing.T) {
	for want, requests := range map[bool][]string{
		true: {
			"only the ones over 1MB", "Now delete them.", "ok, but without hidden files", "same for /var/log",
			"folders instead", "hidden ones too, please", "sort those by size", "kill it", "how many of them",
			"what about yesterday?", "largest first", "save that to out.txt", "tcp only", "no, in src",
		},
		false: {
			"find big files and delete them", "what time is it", "list only directories", "what is running now",
			"find files of the same size", "download a.zip, then unpack it", "show files without an extension",
			"create notes.txt if it is missing", "list files with their sizes", "find files that changed today",
			"nowhere.txt size", "is it possible to list open ports", "list the files in src, newest first",
			"grep for 'fix it' in main.go", "list all the files sorted by size with the largest first",
			"count lines in a.txt", "make build.sh read only", "copy src to backup, hidden files too", "",
		},
	} {
		for _, request := range requests {
			if FollowsUp(request) != want {
				t.Errorf("FollowsUp(%q) = %v", request, !want)
			}
		}
	}
}
