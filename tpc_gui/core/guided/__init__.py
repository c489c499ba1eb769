"""The guided method: it chooses the questions, and learns the kernel from the answers."""

from tpc_gui.core.guided.choices import next_choices
from tpc_gui.core.guided.questions import next_question
from tpc_gui.core.guided.result import cluster
from tpc_gui.core.guided.state import State, fold, start

__all__ = ["State", "cluster", "fold", "next_choices", "next_question", "start"]
