"""A person's replies, counted in words."""

from collections import Counter
from collections.abc import Iterable

from tpc_gui.core.answers import Answer
from tpc_gui.core.picks import NONE_OF_THESE, Reply, is_firm

KINDS = ("picked", "none of these", "same", "different", "not sure")


def tally(replies: Iterable[Reply]) -> str:
    counts = Counter(verdict(reply) for reply in replies if reply.origin != "correction")
    return "  ·  ".join(f"{counts[kind]:,} {kind}" for kind in KINDS if counts[kind])


def verdict(reply: Reply) -> str:
    if not is_firm(reply):
        return "not sure"
    if isinstance(reply, Answer):
        return "same" if reply.same else "different"
    return "none of these" if reply.choice == NONE_OF_THESE and reply.groups else "picked"
