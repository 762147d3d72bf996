#!/bin/sh
# Records what a release does, once, for tests/cli/releases.rs to hold later versions to.
# Usage: record.sh BINARY FOLDER. The folder must hold workspace/ and commands.txt.
set -fu
binary=$(realpath "$1")
cd "$2/workspace" || exit
mkdir ../reports

while IFS=: read -r name arguments; do
    # shellcheck disable=SC2086
    "$binary" $arguments --format json </dev/null >"../reports/$name.json"
done <../commands.txt
rm -rf ../written

# One line for each command, each flag, and each value that a flag lists.
for command in $("$binary" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
    [ "$command" = help ] && continue
    echo "$command"
    COLUMNS=1000 "$binary" "$command" -h | awk -v command="$command" '
        /^ +</ { flag = $1 }
        /^ +-/ { for (i = 1; $i ~ /^-/; i++) { flag = $i; sub(/,$/, "", flag); print command, flag } }
        sub(/.*\[possible values: /, "") { gsub(/[],]/, ""); for (i = 1; i <= NF; i++) print command, flag, $i }'
done >../interface.txt
