#!/bin/sh
# Links the fastest build that runs here. The vector build checks the CPU
# itself, and only the amd64 packages have one.
set -e

build=compat
if /usr/lib/saysh/vector/saysh --version >/dev/null 2>&1; then
	build=vector
fi
ln -sf "../lib/saysh/$build/saysh" /usr/bin/saysh
