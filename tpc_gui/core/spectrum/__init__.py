"""A kernel's top eigenvectors, U_s, and the choice of s."""

from tpc_gui.core.spectrum.compute import KERNELS

__all__ = ["KERNELS"]
