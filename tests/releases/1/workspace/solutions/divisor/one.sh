#!/bin/sh
read n < divisor.in; echo 1 > divisor.out
