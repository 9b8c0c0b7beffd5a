"""Plans a rename: the edits, which of them are uncertain, or why it must be refused."""


class Refusal(Exception):
    """The rename would break the code. The message says how."""
