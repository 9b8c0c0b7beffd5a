"""The ways in which a question can go unanswered."""


class UserError(Exception):
    """The caller asked for something wrong. The message says what, in one line."""


class Interrupted(BaseException):
    """Raised at a checkpoint. Not an `Exception`, so that no handler of faults swallows it."""


class Cancelled(Interrupted):
    """Nobody wants the answer any more."""


class Superseded(Interrupted):
    """The workspace changed while the question was being answered."""


class NotYet(Interrupted):
    """Ask again once background work has gone further."""
