#!/bin/sh
cat divisor.in > divisor.out
