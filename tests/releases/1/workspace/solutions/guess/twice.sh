#!/bin/sh
read n; echo $((2 * n))
