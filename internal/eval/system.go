package eval

import "os"

// systemFiles lie beneath every fixture. A jail leaves them out, and without
// them common questions about the machine would have no answer.
func systemFiles() Fixture {
	const packageList = "/var/lib/dpkg/status"
	system := Fixture{
		{Path: "/tmp", Kind: "dir", mode: 0o755},
		{Path: "/root", Kind: "dir", mode: 0o755},
		{Path: "/etc/resolv.conf", Kind: "file", mode: 0o644, Text: "nameserver 127.0.0.1\n"},
		{Path: "/var/log/wtmp", Kind: "file", mode: 0o664},
	}
	if packages, err := os.ReadFile(packageList); err == nil {
		system = append(system, Entry{Path: packageList, Kind: "file", mode: 0o644, Base64: packages})
	}
	return system
}
