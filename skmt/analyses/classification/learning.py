"""Learns a classifier (Waltinger 4.3): each view is fitted alone, and cross-validation decides what each is worth."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from scipy.optimize import minimize
from sklearn.metrics import precision_recall_fscore_support

from ontology.arrays.types import Floats, Integers
from ontology.errors import SkmtError
from skmt.analyses.classification.fitting import importance, problem_of
from skmt.analyses.classification.model import ClassifierModel, softmax
from skmt.analyses.classification.records import Label, LabelScore, Scores
from skmt.analyses.classification.views import OPINION, VIEWS, Bags

_FOLDS, _FOLDS_OF_MANY, _MANY = 5, 3, 10_000
_MOST_GRADES = 5
"""Labels beyond this many are subjects rather than grades of opinion."""
_USUAL_VOTES = 4.0
_CAUTION = 1.5
"""How firmly the votes are held to equal shares, and the biases to 0, while the examples are few."""
_LEAST_VOTE = 0.02


def views_for(labels: Iterable[Label]) -> list[str]:
    few = len(set(labels)) <= _MOST_GRADES
    return [view for view in VIEWS if few or view not in OPINION]


def learn(
    bags: Bags, labels: Sequence[Label], on_progress: Callable[[float], object] = lambda share: None
) -> tuple[ClassifierModel, Scores]:
    """There are at least two labels, with two examples each."""
    names = sorted(set(labels), key=lambda label: (isinstance(label, str), label))
    numbers = np.fromiter(map({name: number for number, name in enumerate(names)}.__getitem__, labels), np.int64)
    folds = folds_of(numbers, _FOLDS if len(numbers) < _MANY else _FOLDS_OF_MANY)
    machines, held_out = {}, {}
    for step, (view, found) in enumerate(bags.items(), 1):
        if any(bag.values.any() for bag in found):
            problem, scores = problem_of(view, found, numbers), np.zeros((len(numbers), len(names)), np.float32)
            for fold in folds:
                scores[fold] = problem.held_out(np.flatnonzero(~fold), np.flatnonzero(fold))
            machines[view], held_out[view] = problem.fit(np.arange(len(numbers))), scores
        on_progress(step / len(bags))
    if not machines:
        raise SkmtError("The examples hold no words to learn from.")
    stacked = np.stack(list(held_out.values()), axis=2)  # (examples, labels, views)
    votes, bias = _fuse(stacked, numbers)
    heard = {view: float(vote) for view, vote in zip(machines, votes, strict=True) if vote >= _LEAST_VOTE * votes.max()}
    model = ClassifierModel(tuple(names), {view: machines[view] for view in heard}, heard, bias)
    plain = held_out.get("words", stacked[:, :, 0]).argmax(axis=1)
    return model, _scores(names, numbers, _fused_guesses(stacked, numbers, folds), plain, len(folds))


def folds_of(numbers: Integers, count: int) -> list[Integers]:
    """Masks that deal each label's examples out evenly."""
    order = np.lexsort((np.random.default_rng(0).random(len(numbers)), numbers))
    turns = np.argsort(order) % count
    return [turns == turn for turn in range(min(count, len(numbers)))]


def _fuse(stacked: Floats, numbers: Integers) -> tuple[Floats, Floats]:
    """The views' votes and the labels' biases that make the held-out scores the best probabilities."""
    _, labels, views = stacked.shape
    usual = np.append(np.full(views, _USUAL_VOTES / views), np.zeros(labels))
    firmness = np.append(np.full(views, _CAUTION), np.full(labels, 10 * _CAUTION))
    weights, rows = importance(numbers), np.arange(len(numbers))

    def loss(parameters: Floats) -> tuple[float, Floats]:
        errors = softmax(stacked @ parameters[:views].astype(np.float32) + parameters[views:])
        surprise = -weights @ np.log(errors[rows, numbers] + 1e-12)
        errors[rows, numbers] -= 1
        errors *= weights[:, None]
        slope = np.append(np.tensordot(errors, stacked, 2), errors.sum(axis=0))
        return surprise + firmness @ (parameters - usual) ** 2 / 2, slope + firmness * (parameters - usual)

    bounds = [(0, None)] * views + [(None, None)] * labels
    best = minimize(loss, usual, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-6}).x
    return best[:views], best[views:]


def _fused_guesses(stacked: Floats, numbers: Integers, folds: list[Integers]) -> Integers:
    guesses = np.empty_like(numbers)
    for fold in folds:
        votes, bias = _fuse(stacked[~fold], numbers[~fold])
        guesses[fold] = (stacked[fold] @ votes + bias).argmax(axis=1)
    return guesses


def _scores(names: Sequence[Label], numbers: Integers, guesses: Integers, plain: Integers, folds: int) -> Scores:
    precision, recall, f1, counts = precision_recall_fscore_support(numbers, guesses, zero_division=0)
    plain_f1 = precision_recall_fscore_support(numbers, plain, zero_division=0)[2]
    shares = np.column_stack([precision, recall, f1]).round(3).tolist()
    by_label = tuple(LabelScore(name, int(count), *row) for name, count, row in zip(names, counts, shares, strict=True))
    accuracy, macro_f1, words_f1 = (round(float(each.mean()), 3) for each in (guesses == numbers, f1, plain_f1))
    return Scores(len(numbers), folds, accuracy, macro_f1, words_f1, by_label)
