#!/bin/bash
# Runs the main job and opens a real window from an installed copy, away from the checkout and
# with nothing on its PATH. Needs xvfb-run and xdotool.
#
#     packaging/smoke.sh FOLDER_WITH_THE_COMMANDS
set -euo pipefail
[ -n "${SMOKE_DISPLAY:-}" ] || SMOKE_DISPLAY=1 exec xvfb-run -a bash "$0" "$@"

commands=$(realpath "$1")
work=$(mktemp -d)
trap 'kill "${window:-}" 2>/dev/null || true; rm -rf "$work"' EXIT
cd "$work"
bare=(env -i HOME="$work" PATH=/nonexistent LANG=C.UTF-8 DISPLAY="$DISPLAY" XAUTHORITY="$XAUTHORITY")

awk 'BEGIN {
    print "x,y,kind"
    for (row = 0; row < 300; row++) print row % 3 * 5 + rand() "," row % 3 * 3 + rand() ",k" row % 3
}' > blobs.csv
"${bare[@]}" "$commands/tpc" run blobs.csv --truth kind --budget 30 --out result
grep -E '"ari": (1|0\.9)' result/report.json
for file in clusters.csv answers.csv z_factor.npy report.html project.tpc; do
    test -s "result/$file"
done
"${bare[@]}" "$commands/tpc" apply result/project.tpc blobs.csv --out applied.csv
test "$(wc -l < applied.csv)" -eq 301
"${bare[@]}" "$commands/tpc" compare blobs.csv --truth kind --budget 5 10 --seeds 2 --out compared
test "$(wc -l < compared/runs.csv)" -eq 5
test -s compared/compare.pdf

"${bare[@]}" "$commands/tpc-gui" blobs.csv &
window=$!
xdotool windowfocus "$(timeout 90 xdotool search --sync --onlyvisible --name blobs)"
# Pages import what they need late, so a missing module shows only when they are visited.
for page in 4 2 3 5 6 7 4; do
    xdotool key "ctrl+$page"
    sleep 2
done
kill -0 "$window"
if grep -r --include='*.log' '' .; then
    echo "The window logged the error above." >&2
    exit 1
fi
echo "The commands in $commands clustered a file and showed every page of the window."
