"""The failures that are the input's doing, not the program's."""


class InputError(ValueError):
    """A file, a query or an option cannot be used. The message is one line that names the cause."""
