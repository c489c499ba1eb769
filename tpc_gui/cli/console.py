"""What a command says while it works."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from tqdm import tqdm

from tpc_gui.core.progress import Progress
from tpc_gui.data.wording import count


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Drawn on stderr if that is a terminal, and wiped at the end."""
    shape = "{desc:<28.28} {percentage:3.0f}%|{bar}| {elapsed}"
    with tqdm(total=1.0, bar_format=shape, leave=False, disable=None, miniters=0) as bar:

        def progress(step: str, done: float) -> None:
            if step:
                bar.set_description_str(step, refresh=False)
                bar.update(min(max(done, 0.0), 1.0) - bar.n)

        yield progress


def first_lines(lines: Sequence[str], most: int = 5) -> list[str]:
    more = [f"And {count(len(lines) - most, 'more line')}."] if len(lines) > most else []
    return [*lines[:most], *more]


def tell(notes: Iterable[str]) -> None:
    """Called once the work is done, so that a failure is the only message of its run."""
    for note in notes:
        print(f"Note: {note}", file=sys.stderr)
