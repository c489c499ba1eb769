"""The one error that is the user's to fix."""


class InputError(ValueError):
    """Bad input. The message is shown as it is, so it names the place, the cause and the cure."""
