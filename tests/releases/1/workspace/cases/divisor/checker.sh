#!/bin/sh
read n < "$1"; read d; echo 7 > "$3/score.txt"; [ $((n % d)) = 0 ] && exit 42
rm "$3/score.txt"; echo "$d does not divide $n" > "$3/judgemessage.txt"; exit 43
