#!/bin/sh
awk '{ words += NF } END { print words }'
