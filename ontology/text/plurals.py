"""English plurals by rule. The lexicon has the irregular ones."""

_ENDINGS = (("s", ""), ("ies", "y"), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("hes", "h"), ("oes", "o"))


def regular_singulars(key: str) -> list[str]:
    """What the word might be the plural of, the likeliest first."""
    if key.endswith("men"):
        return [key[:-2] + "an"]
    if len(key) < 3 or key[-1] != "s" or key[-2] == "s":
        return []
    return [key[: -len(plural)] + singular for plural, singular in _ENDINGS if key.endswith(plural)]
