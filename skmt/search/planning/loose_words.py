"""Keywords as they are compared by meaning. An encoder gives any string a vector, and some text is always near it."""

from ontology.text.language import ENGLISH, UNDETERMINED, detect_language
from skmt.search.index.terms import forms_of
from skmt.search.planning.local_names import is_local_word
from skmt.search.planning.near_words import is_known, respellings
from skmt.search.view import View


def comparable(view: View, keywords: str) -> str:
    """With their typos corrected. Empty if none is a word, as with a code or a name that nothing here has."""
    typed = keywords.split()
    meant = [each if _is_word(view, each) else next(iter(respellings(view, each)), "") for each in typed]
    return " ".join(each or own for each, own in zip(meant, typed, strict=True)) if any(meant) else ""


def _is_word(view: View, typed: str) -> bool:
    """One in another script gets the benefit of the doubt."""
    return (
        any(view.index.word_frequency(form) or is_known(view, form) for form in forms_of(typed))
        or detect_language(typed) not in (ENGLISH, UNDETERMINED)
        or is_local_word(view, typed)
    )
