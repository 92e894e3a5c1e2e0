"""The ways in which an evaluation can end without a number."""


class Undecided(Exception):
    """The balls are too wide to tell. More precision may help."""


class Undefined(Exception):
    """The expression certainly has no real value at the point."""


class Unsupported(Exception):
    """The record holds something that this package cannot evaluate anywhere."""
