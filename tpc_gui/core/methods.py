"""The methods, by the names that settings use."""

from tpc_gui.core.guided.method import GuidedMethod
from tpc_gui.core.method import Method
from tpc_gui.core.paper.method import PaperMethod
from tpc_gui.core.settings import MethodName

METHODS: dict[MethodName, type[Method]] = {"guided": GuidedMethod, "paper": PaperMethod}
