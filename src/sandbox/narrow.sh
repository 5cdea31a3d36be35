#!/bin/sh
# Stands in for bubblewrap. Where an agent asks to see every file, it gets only what the file
# `mounts` beside this script lists, a word on each line, after the path of the real bubblewrap.
exec 9<"${0%/*}/mounts"
IFS= read -r real <&9
stage=options
left=$#
while [ "$left" -gt 0 ]; do
    if [ "$stage" = options ] && [ "$1 ${2-} ${3-}" = "--ro-bind / /" ]; then
        stage=narrowed
        shift 3
        left=$((left - 3))
        while IFS= read -r word <&9; do set -- "$@" "$word"; done
        continue
    fi
    if [ "$1" = -- ] && [ "$stage" = narrowed ]; then
        # Codex starts its own program in the sandbox, and puts the tools that it bundles on PATH.
        program=$(readlink -f "$2")
        set -- "$@" --ro-bind-try "$program" "$program"
        folders=$PATH:
        while [ -n "$folders" ]; do
            folder=${folders%%:*} folders=${folders#*:}
            case ${folder##*/} in codex-*) set -- "$@" --ro-bind-try "$folder" "$folder" ;; esac
        done
        set -- "$@" --remount-ro /
    fi
    [ "$1" != -- ] || stage=arguments
    set -- "$@" "$1"
    shift
    left=$((left - 1))
done
exec "$real" "$@" 9<&-
