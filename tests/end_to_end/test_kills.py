import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(not hasattr(os, "fork"), reason="The victims are forked")
def test_no_acknowledged_answer_is_lost_to_a_kill():
    # In a process of its own, since forking this one would copy other tests' threads and windows.
    command = [sys.executable, "-m", "tests.end_to_end.kills", "10"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "10 kills, no acknowledged answer lost" in done.stdout
