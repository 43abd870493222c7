#!/usr/bin/env bash
# Tries the release in dist/ where its users would, and builds it again.
# Run it as root, through `make check-dist`:
#   check.sh VERSION [CHECK...]
set -euo pipefail

release=saysh-$1-linux version=$1
shift
checks=("$@")
((${#checks[@]})) || checks=(deb rpm archive busybox qemu airgap dockerfile cold)

fail() {
	echo "check-dist: $*" >&2
	exit 1
}

((EUID == 0)) || fail 'it needs root, to make the systems that it installs on'
[[ $(uname -m) == x86_64 ]] || fail 'it needs an x86-64 machine'
for need in debootstrap:debootstrap busybox:busybox-static qemu-aarch64:qemu-user rpm:rpm zstd:zstd git:git; do
	command -v "${need%:*}" >/dev/null || fail "it needs ${need%:*}: apt-get install ${need#*:}"
done

dist=$PWD/dist
base=$SAYSH_DEV_CACHE/bookworm
model=$SAYSH_DEV_CACHE/tiny.gguf
request='make a directory called invoices_2031'
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT

expect() {
	[[ $1 == *"$2"* ]] || fail "$check: got \"$1\", want \"$2\""
}

expect_answer() { expect "$1" 'mkdir invoices_2031'; }

# Both make $root a new system, with a user 1000 and the release in /media.
debian_root() {
	if [[ ! -d $base ]]; then
		rm -rf --one-file-system "$base.part"
		debootstrap --variant=minbase bookworm "$base.part" >/dev/null
		mv "$base.part" "$base"
	fi
	cp -a "$base" "$root"
	furnish
	as 0 "! which cc gcc g++ go | grep ."
}

busybox_root() {
	install -d "$root"/{bin,dev,proc,media}
	install -d -m 1777 "$root/tmp"
	cp "$(command -v busybox)" "$root/bin/"
	chroot "$root" /bin/busybox --install -s /bin
	furnish
}

furnish() {
	install -d -o 1000 -g 1000 "$root/home/1000"
	install -m 644 "$dist"/{SHA256SUMS,install.sh,saysh[-_]"$version"*} "$root/media/"
	install -m 644 "$model" "$root/media/tiny.gguf"
}

# enter ROOT FOLDERS ARG... runs chroot with /proc, /dev and the given folders of
# this machine. No mount or process outlives it.
enter() {
	# shellcheck disable=SC2016 # for the inner shell
	unshare --mount --pid --fork --kill-child sh -ec '
		mount -t proc proc "$1/proc"
		for folder in /dev $2; do mkdir -p "$1$folder" && mount --rbind "$folder" "$1$folder"; done
		shift 2
		exec "$@"' sh "$@"
}

# as UID SCRIPT runs a script in $root, with no network.
as() {
	enter "$root" '' unshare --net env -i HOME="/home/$1" PATH="/home/$1/.local/bin:/usr/sbin:/usr/bin:/bin" \
		"$(command -v chroot)" --userspec="$1:$1" --groups= "$root" /bin/sh -ec "[ $1 = 0 ] || cd; $2"
}

answers_after_setup() {
	expect_answer "$(as 1000 "saysh setup --auto --model /media/tiny.gguf 2>/dev/null; saysh $request")"
}

# Stands in for the vector build on an old CPU, where it exits 1.
disable_vector_build() { ln -sf /bin/false "$root/usr/lib/saysh/vector/saysh"; }

check_deb() {
	debian_root
	as 0 "dpkg -i /media/saysh_${version}_amd64.deb" >/dev/null
	answers_after_setup
	expect "$(as 1000 'saysh --version')" x86-64-v3
	disable_vector_build
	as 0 '/var/lib/dpkg/info/saysh.postinst configure'
	expect "$(as 1000 'saysh --version')" compat
	as 0 'dpkg -r saysh' >/dev/null
	expect_removed
}

check_rpm() {
	debian_root
	local rpm=(rpm --root "$root" --nodeps --force-debian)
	"${rpm[@]}" --install "$dist"/saysh-"$version"-*.x86_64.rpm
	answers_after_setup
	expect "$(as 1000 'saysh --version')" x86-64-v3
	"${rpm[@]}" --verify saysh
	"${rpm[@]}" --erase saysh
	expect_removed
}

expect_removed() {
	local left
	left=$(find "$root/usr" -name '*saysh*')
	[[ ! $left ]] || fail "$check: removal left $left"
}

installs_from_archive() {
	expect "$(as 1000 'sh /media/install.sh')" x86-64-v3
	answers_after_setup
}

check_archive() {
	debian_root
	installs_from_archive
}

check_busybox() {
	busybox_root
	installs_from_archive
}

# saysh_of BUILD unpacks an archive, and prints the path of its binary.
saysh_of() { tar -xzf "$dist/$release-$1.tar.gz" -C "$work" && echo "$work/$release-$1/bin/saysh"; }

check_qemu() {
	local saysh=(--oneshot -m "$model" "$request")
	expect_answer "$(env -i -C "$work" HOME="$work" qemu-aarch64 "$(saysh_of arm64)" "${saysh[@]}")"
	expect_answer "$(env -i -C "$work" HOME="$work" qemu-x86_64 -cpu Nehalem "$(saysh_of amd64-compat)" "${saysh[@]}")"
	expect "$(qemu-x86_64 -cpu Nehalem "$(saysh_of amd64)" --version 2>&1)" 'use the compat build'
}

check_airgap() {
	busybox_root
	unshare --net env -i HOME="$work" XDG_DATA_HOME="$SAYSH_DEV_CACHE/data" "$(saysh_of amd64)" setup --bundle "$work/saysh.tar.zst" 2>/dev/null
	install -m 644 "$work/saysh.tar.zst" "$root/media/"
	rm "$root/media/tiny.gguf"
	expect_answer "$(as 1000 "sh /media/install.sh >/dev/null; saysh setup --auto --from /media/saysh.tar.zst 2>/dev/null; saysh $request")"
	# And with tar alone. BusyBox has no zstd, so that runs outside.
	expect_answer "$(zstd -dc "$work/saysh.tar.zst" | as 1000 "rm -r ~/.local; mkdir ~/.local; tar -xf - -C ~/.local; saysh $request")"
}

clone() {
	[[ ! $(git status --porcelain) ]] || fail "$check: it builds the last commit, so commit first"
	git clone --quiet . "$1"
}

# There may be no Docker engine, so this takes Dockerfile.build's steps by hand.
# Its base image is Debian with these packages and Go, which is lent with its caches.
check_dockerfile() {
	debian_root
	grep -q "^FROM golang:$(go env GOVERSION | tr -d go)-bookworm" Dockerfile.build || fail "$check: this Go is not that of Dockerfile.build"
	local goroot cache modules
	goroot=$(go env GOROOT) cache=$(go env GOCACHE) modules=$(go env GOMODCACHE)
	clone "$root/src"
	{
		echo 'apt-get update && apt-get install -y --no-install-recommends g++ git libc6-dev make; cd /src'
		sed -n 's/^RUN //p' Dockerfile.build
	} >"$root/steps"
	enter "$root" "$goroot $cache $modules" chroot "$root" env -i HOME=/root PATH="$goroot/bin:/usr/sbin:/usr/bin" \
		GOCACHE="$cache" GOMODCACHE="$modules" GOPROXY="file://$modules/cache/download" GOSUMDB=off sh -e /steps >"$root/log" 2>&1 ||
		fail "$check: $(tail "$root/log")"
	diff "$dist/SHA256SUMS" "$root/src/dist/SHA256SUMS"
}

check_cold() {
	clone "$root"
	(umask 077 && GOCACHE=$work/cache make -C "$root" archive-amd64 >"$work/log" 2>&1) || fail "$check: $(tail "$work/log")"
	cmp {"$dist","$root/dist"}/"$release-amd64.tar.gz"
}

for check in "${checks[@]}"; do
	declare -F "check_$check" >/dev/null || fail "there is no check \"$check\""
	root=$work/$check
	"check_$check"
	rm -rf --one-file-system "$root"
	echo "ok $check"
done
