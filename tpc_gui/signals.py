"""The signals by which a person or the system asks a program to end."""

import signal


def stopping_signals() -> list[int]:
    """Those that this system has, less any that the program was started to ignore, as by nohup."""
    numbers = (getattr(signal, name, None) for name in ("SIGINT", "SIGTERM", "SIGHUP"))
    return [x for x in numbers if x and signal.getsignal(x) != signal.SIG_IGN]
