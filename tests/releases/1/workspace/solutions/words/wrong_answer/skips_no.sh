#!/bin/sh
grep -v NO | wc -w | tr -d " "
