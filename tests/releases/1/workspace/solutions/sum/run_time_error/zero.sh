#!/bin/sh
read a b; [ $b != 0 ] && echo sum $((a + b))
