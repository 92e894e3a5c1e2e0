"""The two ways in which a step goes without a Coq proof."""


class Untranslatable(Exception):
    """The record has no faithful Coq statement, so its step can have no Coq proof."""


class Refused(Exception):
    """The run fails, for the reason given."""
