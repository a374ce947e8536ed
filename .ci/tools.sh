# How the scripts here install what they need.

# A download that fails once should not fail the run.
retry() { "$@" || { sleep 10 && "$@"; } || { sleep 60 && "$@"; }; }

# apt_tool PROGRAM PACKAGE...
apt_tool() {
    command -v "$1" >/dev/null && return
    retry apt-get update --quiet
    retry env DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet "${@:2}"
}

# needs FOLDER VERSION: succeeds, and empties the folder, unless that version is wholly installed.
needs() { [ "$(cat "$1/.version" 2>/dev/null)" != "$2" ] && rm -rf "$1"; }
installed() { echo "$2" >"$1/.version"; }
