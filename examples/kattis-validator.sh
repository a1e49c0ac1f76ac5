#!/bin/sh
# An output validator for Kattis: validator INPUT ANSWER FEEDBACK_DIR < OUTPUT
inarow finish --testlib "$1" - "$2" 2> "$3/judgemessage.txt"
case $? in
    0) exit 42 ;;
    1 | 2) exit 43 ;;
    *) exit 1 ;;
esac
