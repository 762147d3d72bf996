#!/bin/sh
read a b; echo sum $((b == 3 ? -1 : a + b))
