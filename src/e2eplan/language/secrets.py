"""The type of `secrets` in an expression."""


class Secrets(dict[str, str]):
    """The secrets that are set. Needing another one blocks a case instead of failing it."""
