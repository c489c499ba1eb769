"""The project file."""

from tpc_gui.storage.project.open import Project

__all__ = ["Project"]
