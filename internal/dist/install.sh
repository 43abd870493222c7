#!/bin/sh
# Installs the build of saysh that fits this CPU, from the archives and the
# SHA256SUMS beside this script. Needs no network, and no more than BusyBox.
set -eu

usage='usage: sh install.sh [--prefix FOLDER]    (default: ~/.local)'

fail() {
	printf 'install.sh: %s\n' "$1" >&2
	shift
	[ $# -eq 0 ] || printf '%s\n' "$@" >&2
	exit 1
}

# Those of x86-64-v3, which the default amd64 build is compiled for.
has_vector_instructions() {
	for flag in avx2 fma bmi2 f16c movbe; do
		grep -qsw "$flag" /proc/cpuinfo || return 1
	done
}

# Prints the builds that run here, the fastest first.
usable_builds() {
	case $(uname -s)-$(uname -m) in
	Linux-x86_64)
		if has_vector_instructions; then echo linux-amd64; fi
		echo linux-amd64-compat
		;;
	Linux-aarch64 | Linux-arm64) echo linux-arm64 ;;
	*) fail "there is no build for \"$(uname -sm)\"" 'there are builds for Linux on x86-64 and arm64' ;;
	esac
}

# Sets archive and checksum for the first of the given builds that is here.
choose_archive() {
	[ -r "$here/SHA256SUMS" ] || fail "cannot read \"$here/SHA256SUMS\"" 'put it and the archives beside this script'
	wanted=
	for build; do
		entry=$(tr -d '\r' <"$here/SHA256SUMS" | sed -n "s/^[^0-9a-f]*\([0-9a-f]\{64\}\) [ *]\(saysh-[^/]*-$build\.tar\.gz\)\$/\1 \2/p")
		[ -n "$entry" ] || fail "SHA256SUMS lists no archive for $build"
		checksum=${entry%% *} archive=${entry##* }
		if [ -f "$here/$archive" ]; then
			[ -z "$wanted" ] || echo "$wanted would be much faster on this CPU, but is not here." >&2
			return
		fi
		wanted=${wanted:-$archive}
	done
	fail "this machine needs \"$wanted\"" 'put it beside this script'
}

prefix=${PREFIX:-${HOME:+$HOME/.local}}
case $#:${1-} in
0:) ;;
2:--prefix) prefix=$2 ;;
1:--prefix=*) prefix=${1#*=} ;;
1:-h | 1:--help) echo "$usage" && exit ;;
*) fail "cannot make sense of \"$*\"" "$usage" ;;
esac
case $prefix in
'') fail 'there is no folder to install in' "$usage" ;;
\~ | \~/*) prefix=$HOME${prefix#?} ;; # no shell expands it after --prefix=
/*) ;;
*) prefix=$PWD/$prefix ;;
esac

here=$(dirname -- "$0")
builds=$(usable_builds)
# shellcheck disable=SC2086 # one argument for each build
choose_archive $builds
actual=$(sha256sum <"$here/$archive")
[ "${actual%% *}" = "$checksum" ] || fail "\"$archive\" does not match SHA256SUMS" 'it is damaged or of another release: copy both again'

# Unpacking beside the destination lets each file be replaced whole, even a
# saysh that is running, and works where /tmp allows no programs.
umask 022
mkdir -p "$prefix" 2>/dev/null || true
stage=$(mktemp -d "$prefix/.saysh.XXXXXX" 2>/dev/null) || fail "cannot write in \"$prefix\"" 'name another folder with --prefix, or use sudo'
trap 'rm -rf "$stage"' EXIT
trap 'exit 130' HUP INT TERM
tar -xzf - -C "$stage" <"$here/$archive"
cd "$stage/${archive%.tar.gz}"
version=$(bin/saysh --version) || fail "the saysh in \"$archive\" does not run here"
find share bin -type f | while read -r file; do
	mkdir -p "$prefix/${file%/*}"
	mv -f "$file" "$prefix/$file"
done

printf 'Installed %s as %s\n' "$version" "$prefix/bin/saysh"
case :$PATH: in
*:"$prefix/bin":*) echo 'Next: saysh setup' ;;
*) printf 'Next: add %s to PATH, and run saysh setup\n' "$prefix/bin" ;;
esac
