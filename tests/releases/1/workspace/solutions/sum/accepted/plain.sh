#!/bin/sh
read a b; echo sum $((a + b))
