#!/bin/sh
# Prints the Debian or Ubuntu packages that hold the libraries a program links to.
set -eu

libraries=$(objdump -p "$1" | awk '$1 == "NEEDED" { print "*-linux-gnu*/" $2 }')
set -f
owners=$(dpkg-query --search $libraries)
echo "$owners" | grep -v '^diversion ' | cut -d: -f1 | sort -u
