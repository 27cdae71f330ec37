#!/bin/sh
# Adds rulelab to this user's programs and to the desktop's menu. It also runs without this.
set -eu
cd "$(dirname "$0")"
data=${XDG_DATA_HOME:-$HOME/.local/share}

put() {
    install -D -m "$1" "$2" "$3/$2"
    echo "Wrote $3/$2"
}
put 755 rulelab "$HOME/.local/bin"
put 644 rulelab.desktop "$data/applications"
put 644 rulelab.png "$data/icons/hicolor/256x256/apps"
echo "To remove rulelab, delete these three files."
