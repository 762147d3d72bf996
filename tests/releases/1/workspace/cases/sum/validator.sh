#!/bin/sh
read a b; [ "$a" -ge 0 ] && [ "$b" -ge 0 ]
