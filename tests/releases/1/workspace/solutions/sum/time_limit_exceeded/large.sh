#!/bin/sh
read a b; while [ $a = 500 ]; do :; done; echo sum $((a + b))
