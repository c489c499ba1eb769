#!/bin/sh
# Adds this bundle to your applications menu, opens .tpc files with it, and links its two commands
# into ~/.local/bin. The bundle stays where it is. "./install.sh --remove" undoes it all.
set -eu

bundle=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
bin=$HOME/.local/bin
entry=$data/applications/tpc-gui.desktop
icon=$data/icons/hicolor/scalable/apps/tpc-gui.svg
type=$data/mime/packages/tpc-gui.xml

case "${1:-}" in
"")
    mkdir -p "$bin" "${entry%/*}" "${icon%/*}" "${type%/*}"
    cp "$bundle/_internal/tpc_gui/resources/icon.svg" "$icon"
    cp "$bundle/tpc-gui.xml" "$type"
    # A desktop entry unescapes its Exec line twice, and reads % as a field code.
    program=$(printf '%s\n' "$bundle/tpc-gui" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    {
        grep -v '^Exec=' "$bundle/tpc-gui.desktop"
        printf 'Exec="%s" %%f\n' "$program"
    } > "$entry"
    for name in tpc tpc-gui; do
        if [ -e "$bin/$name" ] && [ "$(readlink "$bin/$name")" != "$bundle/$name" ]; then
            echo "$bin/$name is another program or copy, so it was left as it is."
        else
            ln -sf "$bundle/$name" "$bin/$name"
        fi
    done
    echo "tpc-gui is in your applications menu. If you move $bundle, run this again."
    ;;
--remove)
    rm -f "$entry" "$icon" "$type"
    for name in tpc tpc-gui; do
        [ "$(readlink "$bin/$name")" != "$bundle/$name" ] || rm "$bin/$name"
    done
    echo "Removed from the menu. You can now delete $bundle."
    ;;
*)
    echo "Usage: $0 [--remove]" >&2
    exit 2
    ;;
esac

# A desktop without these tools reads the folders directly.
update-mime-database "$data/mime" > /dev/null 2>&1 || true
update-desktop-database "$data/applications" > /dev/null 2>&1 || true
