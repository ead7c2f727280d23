"""Build the bundle of every language: `python -m training languages`."""

from collections import Counter, defaultdict
from collections.abc import Mapping

import msgspec
from msgspec.structs import replace
from scipy.sparse import csr_array
from wordfreq import top_n_list

from ontology.languages.bundle import (
    CERTAIN,
    COMPOUNDING,
    INTERNATIONAL,
    Bundle,
    Grammar,
    load_bundle,
    phrase_key,
    plain,
    save_bundle,
)
from ontology.languages.compounds import merit, parts_of
from ontology.store.loading import open_ontology
from ontology.store.ontology import Ontology
from ontology.text.language import ENGLISH
from ontology.text.tokens import fold, tokenize
from skmt.tagger.foreign.vocabulary import SURER_THAN_HEAD
from skmt.tagger.tagger import Tagger
from training.languages.corrections import corrections
from training.languages.dictionaries import OTHER, partners, translations
from training.languages.encoding import WordEncoder
from training.languages.english_words import EnglishWords
from training.languages.evidence import Witnesses
from training.languages.loan_translations import loan_translations
from training.languages.nouns import Nouns, english_uses, is_english_name, recipes, zipf
from training.languages.parallel import TRANSLATED, uses_of
from training.languages.priors import sense_priors

Senses = Mapping[str, list[tuple[int, float]]]

_WORDS_CHECKED = 60_000
_AT_HOME = 1.2
"""A word whose Zipf frequency is so much higher in a language than in English belongs to that language."""
_COMMON_STEM = 3.3
_VERB_ENDING = "en"
_MOST_SENSES = 5
_LEAST_TRUST, _LEAST_TRUST_IN_A_NAME = 0.2, 0.55
"""A guessed name would hide the one that the linker knows."""
_GIVEN = 0.7
"""The share of a corrected lemma's senses that the correction decides."""
_RAREST_OTHER_WORD = 2.0


def senses_of(nouns: Nouns, priors: csr_array, wordnet: Ontology) -> Senses:
    """The likeliest first. A lemma that probably means none of its candidates gets none."""
    senses = {}
    for lemma, start, end in zip(nouns.lemmas, priors.indptr, priors.indptr[1:], strict=False):
        pairs = zip(priors.indices[start:end].tolist(), priors.data[start:end].tolist(), strict=True)
        best = sorted(pairs, key=lambda pair: -pair[1])[:_MOST_SENSES]
        is_name = bool(best and wordnet.named[best[0][0]])
        is_sure = sum(share for _, share in best) >= (_LEAST_TRUST_IN_A_NAME if is_name else _LEAST_TRUST)
        senses[lemma] = best if is_sure and not _is_stray(lemma, is_name, nouns) else []
    for lemma, given in corrections(nouns.code).items():
        shares = Counter({concept: _GIVEN * share for concept, share in given})
        learned = senses.get(lemma, []) if given else []
        shares.update({concept: (1 - _GIVEN) * share for concept, share in learned})
        senses[lemma] = [(concept, share / shares.total()) for concept, share in shares.most_common(_MOST_SENSES)]
    return senses


def _is_stray(lemma: str, means_a_name: bool, nouns: Nouns) -> bool:
    """The dictionaries have given names, nouns with a stray capital, and plurals, all with the senses of others."""
    if lemma in nouns.listed or " " in lemma:
        return False
    if not (means_a_name or lemma.islower()):
        is_name = is_english_name(lemma) and len(nouns.inflections.get(lemma, ())) < 3
        return is_name or not nouns.recipe.capitalises_nouns
    return lemma.islower() and (singular := nouns.dictionary.get(lemma, lemma)) != lemma and singular in nouns.attested


def other_words(nouns: Nouns) -> dict[str, list[str]]:
    """The English words to which most other languages lead from each verb and adjective."""
    own, votes = nouns.recipe.freedict, defaultdict[str, Counter[str]](Counter)
    for language in partners(own):
        onward = translations(language, "eng", OTHER)
        for word, steps in translations(own, language, OTHER).items():
            if word.isalpha() and zipf(word, nouns.code) >= _RAREST_OTHER_WORD:
                for step, weight in steps.items():
                    for english, further in onward.get(step, {}).items():
                        points = 100 * weight * further / len(onward[step]) ** 0.5 * zipf(english, ENGLISH)
                        votes[plain(word)][english] += round(points)
    best = {word: each.most_common(3) for word, each in votes.items()}
    return {word: [english for english, points in each if points >= 0.4 * each[0][1]] for word, each in best.items()}


def with_loan_translations(nouns: Nouns, senses: Senses, english: EnglishWords) -> Senses:
    """For the compounds that would otherwise be read as their heads."""
    if not nouns.recipe.links:
        return senses
    lemmas = filter(nouns.is_written_as_a_noun, sorted({*nouns.inflections, *senses}))
    unsure = (lemma for lemma in lemmas if sum(share for _, share in senses.get(lemma, ())) < SURER_THAN_HEAD)
    return {**senses, **dict(loan_translations(unsure, bundle_of(nouns, senses), english))}


def bundle_of(nouns: Nouns, senses: Senses) -> Bundle:
    grammar = Grammar(**{name: getattr(nouns.recipe, name) for name in Grammar.__struct_fields__})
    # A noun without a sense is still a part of compounds.
    kept = {lemma: own for lemma, own in senses.items() if own or (grammar.links and _may_be_part(lemma, nouns))}
    bundle = _entries(nouns.code, grammar, kept, {lemma: nouns.frequency(lemma) for lemma in kept})
    forms, phrases = _forms(nouns, bundle)
    bundle = replace(
        bundle,
        forms=forms,
        phrases=phrases,
        doubtful=frozenset(form for form, entry in forms.items() if nouns.is_doubtful(form, bundle.lemmas[entry])),
        stop_words=nouns.stop_words,
        packed_words=msgspec.msgpack.encode(other_words(nouns), order="sorted"),
        false_names=frozenset(word for word in top_n_list(nouns.code, _WORDS_CHECKED) if _is_false_name(word, nouns)),
    )
    return _with_compounds(bundle, nouns) if grammar.links else bundle


def _may_be_part(lemma: str, nouns: Nouns) -> bool:
    """A rare word is found in more compounds by chance than by right, and a plural goes with its singular."""
    is_form = nouns.dictionary.get(lemma, lemma).lower() != lemma.lower()
    return lemma.isalpha() and nouns.frequency(lemma) >= nouns.recipe.rarest and not is_form


def _entries(code: str, grammar: Grammar, senses: Senses, frequencies: Mapping[str, float]) -> Bundle:
    lemmas = sorted(senses, key=lambda lemma: (fold(lemma), -frequencies[lemma], lemma))
    pairs = [pair for lemma in lemmas for pair in senses[lemma]]
    return Bundle(
        code,
        grammar,
        lemmas,
        frequencies=bytes(round(10 * frequencies[lemma]) for lemma in lemmas),
        sense_counts=bytes(len(senses[lemma]) for lemma in lemmas),
        concepts=[concept for concept, _ in pairs],
        shares=bytes(max(int(CERTAIN * share), 1) for _, share in pairs),
        forms={},
        phrases={},
    )


def _forms(nouns: Nouns, bundle: Bundle) -> tuple[dict[str, int], dict[str, int]]:
    """A word that is a lemma itself is no other's form, unless it is its plural in -s, or only the other is listed."""
    forms: dict[str, int] = {}
    phrases: dict[str, int] = {}
    lemmas = bundle.lemmas
    trust = [sum(bundle.shares[bundle.senses.span(entry)]) for entry in range(len(lemmas))]
    ranked = sorted(range(len(lemmas)), key=lambda each: (not trust[each], -bundle.frequencies[each], -trust[each]))
    single = []
    for entry in ranked:
        if len(words := tokenize(lemmas[entry])) > 1:
            phrases.setdefault(phrase_key(words, nouns.code), entry)
        elif lemmas[entry].isupper():
            forms[lemmas[entry]] = entry
        else:
            single.append(entry)
    for entry in sorted(single, key=lambda each: not lemmas[each].islower()):
        lemma = lemmas[entry]
        # Where most nouns have no capital, Chile the country is filed apart from chile the pepper.
        is_taken = plain(lemma) in forms and not lemma.islower() and not nouns.recipe.capitalises_nouns
        forms.setdefault(lemma if is_taken else plain(lemma), entry)
    for entry in single:
        for form in nouns.forms(lemmas[entry]):
            is_plural = form.islower() and form.endswith("s") and nouns.dictionary.get(form) == lemmas[entry]
            holder = forms.get(plain(form))
            is_weaker = holder is not None and (not bundle.sense_counts[holder] or lemmas[holder] not in nouns.attested)
            if holder is None or (
                lemmas[entry] in nouns.attested and bundle.sense_counts[entry] and (is_plural or is_weaker)
            ):
                forms[plain(form)] = entry
    return forms, phrases


def _is_false_name(word: str, nouns: Nouns) -> bool:
    if not word.isalpha() or not english_uses(word)[1] or zipf(word, nouns.code) - zipf(word, ENGLISH) < _AT_HOME:
        return False
    as_noun = nouns.dictionary.get(word.title(), "") if nouns.recipe.capitalises_nouns else ""
    return nouns.dictionary.get(word, "").islower() or len(nouns.inflections.get(as_noun, ())) > 2


def _with_compounds(bundle: Bundle, nouns: Nouns) -> Bundle:
    """A word that is commoner than its parts is none, and neither is a name such as Hamburg."""
    others = (each for each in nouns.inflections if each.islower() and zipf(each, nouns.code) >= _COMMON_STEM)
    stems = {plain(each).removesuffix(_VERB_ENDING) for each in others if plain(each) not in nouns.stop_words}
    bundle = replace(bundle, stems=frozenset(stem for stem in stems if len(stem) > 3))
    indivisible = set()
    for word in top_n_list(nouns.code, _WORDS_CHECKED):
        if parts := parts_of(word, bundle):
            entry = bundle.forms.get(word)
            own = 10 * zipf(word, nouns.code) if entry is None else bundle.frequencies[entry]
            is_other = entry is None and len(nouns.inflections.get(nouns.dictionary.get(word, ""), ())) > 4
            if own >= merit(parts, bundle) or is_other or (is_english_name(word) and english_uses(word)[1] > 9):
                indivisible.add(word)
    return replace(bundle, indivisible=frozenset(indivisible))


def international(bundles: list[Bundle], wordnet: Ontology) -> Bundle:
    """The names on which two languages agree, and which mean something else in English or nothing: Europa, Italia."""
    languages: dict[tuple[str, int], set[str]] = defaultdict(set)
    for bundle in bundles:
        for entry, lemma in enumerate(bundle.lemmas):
            if lemma.istitle() and lemma.isalpha() and bundle.frequencies[entry] >= 10 * _COMMON_STEM:
                for concept in bundle.senses[entry][:1].tolist():
                    if wordnet.named[concept] and concept not in wordnet.lexicon.senses_of(lemma):
                        languages[lemma, concept].add(bundle.code)
    agreed = sorted((len(codes), lemma, concept) for (lemma, concept), codes in languages.items() if len(codes) > 1)
    senses = {lemma: [(concept, 1.0)] for _, lemma, concept in agreed}
    bundle = _entries(INTERNATIONAL, Grammar(), senses, dict.fromkeys(senses, _COMMON_STEM))
    return replace(bundle, forms={plain(lemma): entry for entry, lemma in enumerate(bundle.lemmas)})


def main() -> None:
    wordnet, languages = open_ontology(starter_pack=False), recipes()
    tagger, nouns = Tagger(open_ontology()), {code: Nouns(code, recipe) for code, recipe in languages.items()}
    english, uses = EnglishWords(wordnet, tagger), {code: list(uses_of(nouns[code], tagger)) for code in TRANSLATED}
    for code, priors in sense_priors(list(nouns.values()), uses, english, Witnesses(english, WordEncoder())).items():
        senses = with_loan_translations(nouns[code], senses_of(nouns[code], priors, wordnet), english)
        save_bundle(bundle := bundle_of(nouns[code], senses))
        print(f"{code}: {len(bundle.lemmas):,} nouns, {len(bundle.forms):,} forms", flush=True)
    save_bundle(international(list(map(load_bundle, languages)), wordnet))
    COMPOUNDING.write_text("".join(f"{code}\n" for code, recipe in languages.items() if recipe.links))


if __name__ == "__main__":
    main()
