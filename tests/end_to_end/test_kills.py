import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="Only there can the victims safely be forked")
def test_no_acknowledged_statement_is_lost_to_a_kill():
    # In a process of its own, since forking this one would copy other tests' threads and windows.
    command = [sys.executable, "-m", "tests.end_to_end.kills", "12"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "12 kills: every file opened, and no acknowledged statement was lost" in done.stdout
    for activity in ("migration", "pairs", "picks", "corrections", "imports", "batches"):
        assert f"{activity}: 2 kills" in done.stdout
