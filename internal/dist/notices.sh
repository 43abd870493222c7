#!/usr/bin/env bash
# Prints the notices for all that is linked into saysh. Run it at the top of the
# source, on the Debian or Ubuntu system whose C and C++ libraries are linked.
set -euo pipefail
export LC_ALL=C

section() {
	printf '\n%s\n%s\n%s\n\n' "$rule" "$1" "$rule"
	cat "${@:2}"
}
rule=$(printf '=%.0s' {1..79})

# Prints MODULE VERSION, FILE and its name in the module, for each licence file
# between a linked package and its module's root: some parts have their own.
module_licences() {
	local format='{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}|{{.Dir}}|{{$.Dir}}{{end}}{{end}}' module root folder found
	for arch in amd64 arm64; do
		GOOS=linux GOARCH=$arch CGO_ENABLED=1 go list -deps -f "$format" ./cmd/saysh || exit
	done | sort -u | while IFS='|' read -r module root folder; do
		found=
		while [[ $folder == "$root"* ]]; do
			for file in "$folder"/{LICEN[CS]E,[Ll]icen[cs]e,COPYING,NOTICE,PATENTS}{,.txt,.md}; do
				[[ -f $file ]] && found=yes && echo "$module|$file|${file#"$root"/}"
			done
			folder=${folder%/*}
		done
		[[ $found ]] || { echo "notices.sh: $module has no licence file" >&2 && exit 1; }
	done | sort -u
}

licences=$(module_licences)
cat third_party/NOTICES.txt
section "Go $(go env GOVERSION)" "$(go env GOROOT)/LICENSE"
while IFS='|' read -r module file name; do
	section "$module: $name" "$file"
done <<<"$licences"
dpkg-query --show 'libc6-dev*' 'libstdc++-*-dev*' | awk NF==2 | section 'The C and C++ libraries on the system that built this'
section 'GNU C Library' /usr/share/doc/libc6/copyright /usr/share/common-licenses/LGPL-2.1
section 'GCC runtime libraries' /usr/share/doc/libstdc++6/copyright /usr/share/common-licenses/GPL-3
